"""Where offers come from, and where they are bought."""
