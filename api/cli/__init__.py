"""The `tripagent` command."""
