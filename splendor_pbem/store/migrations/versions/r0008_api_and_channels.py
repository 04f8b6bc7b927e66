"""Personal tokens, and notices on other channels."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def _table(name: str, owner: str, owners: str, indexed: str | None, *columns: sa.schema.SchemaItem) -> None:
    key = sa.ForeignKey(f"{owners}.id", name=f"fk_{name}_{owner}", ondelete="CASCADE")
    first = (sa.Column("id", WHOLE, nullable=False), sa.Column(owner, WHOLE, key, nullable=False))
    op.create_table(
        name, *first, *columns, sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{name}")), sqlite_autoincrement=True
    )
    for column in filter(None, (owner, indexed)):
        op.create_index(op.f(f"ix_{name}_{column}"), name, [column])


def upgrade() -> None:
    _table(
        "api_tokens",
        *("player_id", "players", None),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "digest")),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("used_at", sa.DateTime()),
        sa.UniqueConstraint("digest", name=op.f("uq_api_tokens_digest")),
    )
    _table(
        "channels",
        *("player_id", "players", "scope"),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("scope", "url", "secret")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("posts_moves", "is_off")),
        sa.Column("last_outcome", sa.Text()),
        sa.Column("failures", WHOLE, nullable=False),
        sa.Column("failing_since", sa.DateTime()),
    )
    _table(
        "channel_notices",
        *("channel_id", "channels", "due_at"),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("event", "about", "token")),
        *(sa.Column(name, WHOLE, nullable=False) for name in ("number", "attempts")),
        sa.Column("due_at", sa.DateTime(), nullable=False),
    )
    for table, column in (("players", "is_program"), ("players", "has_channels"), ("games", "has_channels")):
        op.add_column(table, sa.Column(column, sa.Boolean(), nullable=False, server_default=sa.false()))
