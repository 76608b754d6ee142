"""Create the ledger of the demo and catalog suppliers."""

import sqlalchemy as sa
from alembic import op

revision = "ledger_0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "ledger_bookings",
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("reference", sa.String, nullable=False),
        sa.Column("charges", sa.String, nullable=False),
        sa.Column("holds", sa.String, nullable=False),
        sa.Column("released", sa.Boolean, nullable=False),
    )
    op.create_table(
        "ledger_stock",
        sa.Column("item", sa.String, primary_key=True),
        sa.Column("day", sa.Integer, primary_key=True),
        sa.Column("sold", sa.Integer, nullable=False),
    )
