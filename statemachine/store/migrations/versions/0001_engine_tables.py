"""The journal, snapshots, tasks and idempotency keys."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.DateTime(timezone=True)


def upgrade() -> None:
    op.create_table(
        "journal",
        sa.Column("instance_id", sa.String, primary_key=True),
        sa.Column("seq", sa.Integer, primary_key=True),
        sa.Column("at", TIME, nullable=False),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
        sa.Column("guards", sa.String),
    )
    op.create_table(
        "instances",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("seq", sa.Integer, nullable=False),
        sa.Column("entered", sa.Integer, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("has_incident", sa.Boolean, nullable=False),
        sa.Column("kept", sa.String, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("data", sa.Text, nullable=False),
    )
    op.create_index("instances_by_state", "instances", ["state", "id"])
    op.create_index("instances_by_status", "instances", ["status", "id"])
    op.create_index(
        "instances_with_incident",
        "instances",
        ["id"],
        sqlite_where=sa.text("has_incident = 1"),
        postgresql_where=sa.text("has_incident"),
    )
    op.create_table(
        "tasks",
        sa.Column("instance_id", sa.String, primary_key=True),
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("step", sa.String, nullable=False),
        sa.Column("entered", sa.Integer, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("since", TIME, nullable=False),
        sa.Column("due_at", TIME),
        sa.Column("job", sa.String),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("error", sa.Text),
        sa.Column("about", sa.String),
        sa.Column("note", sa.Text),
        sa.Column("subject", sa.Text),
    )
    unclaimed = sa.text("job IS NULL")
    op.create_index(
        "tasks_by_due_time", "tasks", ["due_at"], sqlite_where=unclaimed, postgresql_where=unclaimed
    )
    op.create_table(
        "start_keys",
        sa.Column("key", sa.String, primary_key=True),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("instance_id", sa.String, nullable=False),
    )
    op.create_index("ix_start_keys_instance_id", "start_keys", ["instance_id"])
