"""The values that a trip is made of. They do no I/O."""
