"""Create the tables that are queried. Upgrading each trip to version 2 fills them."""

import sqlalchemy as sa
from alembic import op

revision = "records_0002"
down_revision = "ledger_0001"

TIME = sa.DateTime(timezone=True)
AMOUNT = sa.Numeric(20, 4)


def upgrade() -> None:
    op.create_table(
        "trips",
        sa.Column("instance_id", sa.String, primary_key=True),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("status", sa.String, nullable=False),
        sa.Column("stuck_at", sa.String),
        sa.Column("error", sa.Text),
        sa.Column("changed_at", TIME, nullable=False),
        sa.Column("email", sa.String, nullable=False),
        sa.Column("demo", sa.Boolean, nullable=False),
        sa.Column("origin", sa.String),
        sa.Column("destination", sa.String, nullable=False),
        sa.Column("depart_on", sa.Date, nullable=False),
        sa.Column("return_on", sa.Date),
        sa.Column("adults", sa.Integer, nullable=False),
        sa.Column("children", sa.Integer, nullable=False),
        sa.Column("total", AMOUNT),
        sa.Column("currency", sa.String, nullable=False),
    )
    op.create_index("trips_by_state", "trips", ["state", "instance_id"])
    op.create_table(
        "mails",
        sa.Column("instance_id", sa.String, primary_key=True),
        sa.Column("message_id", sa.String, primary_key=True),
        sa.Column("written_at", TIME, nullable=False),
        sa.Column("position", sa.Integer, nullable=False),
        sa.Column("to", sa.String, nullable=False),
        sa.Column("for_operator", sa.Boolean, nullable=False),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("html", sa.Text, nullable=False),
        sa.Column("calendar", sa.Text),
        sa.Column("delivery", sa.String),
    )
    op.create_table(
        "holdings",
        sa.Column("instance_id", sa.String, primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("part", sa.String, nullable=False),
        sa.Column("supplier", sa.String),
        sa.Column("supplier_id", sa.Text),
        sa.Column("reference", sa.Text, nullable=False),
        sa.Column("price", AMOUNT, nullable=False),
        sa.Column("currency", sa.String, nullable=False),
    )
    unknown = sa.text("supplier IS NULL")
    op.create_index(
        "holdings_without_supplier",
        "holdings",
        ["instance_id"],
        sqlite_where=unknown,
        postgresql_where=unknown,
    )
