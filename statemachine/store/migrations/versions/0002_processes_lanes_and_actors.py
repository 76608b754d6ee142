"""Whose an instance is, the lane of a task, and who acted.

The name of the process is not known here. Rows get an empty one, until a runner adopts them.
"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("journal", sa.Column("actor", sa.String))
    for table in ("instances", "tasks"):
        op.add_column(table, sa.Column("process", sa.String, nullable=False, server_default=""))
    op.add_column(
        "instances", sa.Column("process_version", sa.Integer, nullable=False, server_default="1")
    )
    op.add_column("tasks", sa.Column("lane", sa.String, nullable=False, server_default=""))

    for name, columns in (
        ("instances_by_state", ["state", "id", "process", "process_version"]),
        ("instances_by_status", ["status", "id", "process"]),
    ):
        op.drop_index(name)
        op.create_index(name, "instances", columns)
    unclaimed = sa.text("job IS NULL")
    op.drop_index("tasks_by_due_time")
    op.create_index(
        "tasks_by_due_time",
        "tasks",
        ["process", "lane", "due_at"],
        sqlite_where=unclaimed,
        postgresql_where=unclaimed,
    )
    _scope_start_keys()


def _scope_start_keys() -> None:
    """SQLite cannot change a primary key, so the table is made anew."""
    op.drop_index("ix_start_keys_instance_id")
    op.rename_table("start_keys", "unscoped_keys")
    op.create_table(
        "start_keys",
        sa.Column("key", sa.String),
        sa.Column("process", sa.String),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("instance_id", sa.String, nullable=False),
        sa.PrimaryKeyConstraint("key", "process", name="start_keys_of_a_process"),
    )
    op.execute("INSERT INTO start_keys SELECT key, '', fingerprint, instance_id FROM unscoped_keys")
    op.drop_table("unscoped_keys")
    op.create_index("ix_start_keys_instance_id", "start_keys", ["instance_id"])
