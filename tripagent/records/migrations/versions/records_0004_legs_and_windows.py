"""List a trip's legs, and its last day to leave on. No earlier trip had either."""

import sqlalchemy as sa
from alembic import op

revision = "records_0004"
down_revision = "records_0003"


def upgrade() -> None:
    op.add_column("trips", sa.Column("legs", sa.String))
    op.add_column("trips", sa.Column("depart_until", sa.Date))
