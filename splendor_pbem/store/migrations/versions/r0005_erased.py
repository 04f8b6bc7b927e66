"""What is remembered of erased accounts, and what-if games whose first game was removed."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "erasures",
        sa.Column("player_id", WHOLE, nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("address_hash", sa.Text(), nullable=True),
        sa.Column("refuses_invitations", sa.Boolean(), nullable=False),
        sa.Column("unsubscribed_at", sa.DateTime(), nullable=True),
        sa.Column("blocked_at", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("player_id", "created_at", name="pk_erasures"),
    )
    op.create_index("ix_erasures_address_hash", "erasures", ["address_hash"])
    op.execute(
        "UPDATE games SET parent_id = NULL WHERE parent_id IS NOT NULL"
        " AND NOT EXISTS (SELECT 1 FROM games AS parent WHERE parent.public_id = games.parent_id)"
    )
