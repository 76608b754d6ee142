"""Whole trips through the HTTP API, with fakes of both live suppliers on loopback."""
