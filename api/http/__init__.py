"""The REST API: who may call, what they send, and what they get."""
