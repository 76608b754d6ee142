"""Maps a process to BPMN elements. docs/diagrams.md has the table."""
