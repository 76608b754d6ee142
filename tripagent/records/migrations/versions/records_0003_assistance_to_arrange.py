"""Say what has become of a trip's assistance. No earlier trip asked for any."""

import sqlalchemy as sa
from alembic import op

revision = "records_0003"
down_revision = "records_0002"


def upgrade() -> None:
    op.add_column("trips", sa.Column("assistance", sa.String))
    is_open = sa.text("assistance = 'open'")
    op.create_index(
        "trips_with_open_assistance",
        "trips",
        ["instance_id"],
        sqlite_where=is_open,
        postgresql_where=is_open,
    )
