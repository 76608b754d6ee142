"""What happens to an instance, as pure functions: no SQL and no asyncio."""
