"""Real `tripagent` processes, killed and frozen while travellers book: `python -m tests.crash`."""
