"""Undo, questions that are answered by reply, and the choices that make for fewer mails."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("games", sa.Column("allows_undo", sa.Boolean(), nullable=False, server_default=sa.true()))
    op.add_column("games", sa.Column("undos", WHOLE, nullable=False, server_default="0"))
    op.add_column("seats", sa.Column("watched_until", sa.DateTime(), nullable=True))
    op.add_column("tickets", sa.Column("details", sa.JSON(none_as_null=True), nullable=True))
    op.add_column("outbox", sa.Column("digest_token", sa.Text(), nullable=True))
    op.add_column("players", sa.Column("daily_at", sa.Time(), nullable=True))
    op.add_column("players", sa.Column("all_receipts", sa.Boolean(), nullable=False, server_default=sa.false()))
    for column in ("receipts_sent", "unclear_replies"):
        op.add_column("players", sa.Column(column, WHOLE, nullable=False, server_default="0"))
    # Whoever turned other mails off and left receipts on has chosen them.
    op.execute("UPDATE players SET all_receipts = true WHERE muted <> '' AND muted NOT LIKE '%receipts%'")
