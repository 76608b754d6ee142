"""What every kind of diagram uses."""
