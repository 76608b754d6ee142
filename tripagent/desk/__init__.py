"""What callers can do with a trip, and see of it."""
