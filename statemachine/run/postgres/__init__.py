"""Running on PostgreSQL, where several processes share Procrastinate's queue."""
