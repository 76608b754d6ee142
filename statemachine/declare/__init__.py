"""The words in which a process is declared, and the checks that it must pass."""
