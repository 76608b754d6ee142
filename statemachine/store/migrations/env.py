"""Run by Alembic, inside the transaction that `migrate` has opened."""

from alembic import context

context.configure(**context.config.attributes)
context.run_migrations()
