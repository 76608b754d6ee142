"""The tables that are queried. The journal decides; these only show, and can be made afresh."""
