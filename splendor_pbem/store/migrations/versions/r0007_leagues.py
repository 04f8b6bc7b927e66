"""Leagues, the leaderboard, weekends off, pauses by agreement, and what became of each reply."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0005"

WHOLE = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
JSON = sa.JSON(none_as_null=True)


def _table(name: str, *columns: sa.Column, indexed: tuple[str, ...] = ()) -> None:  # type: ignore[type-arg]
    key = sa.PrimaryKeyConstraint("id", name=op.f(f"pk_{name}"))
    op.create_table(name, sa.Column("id", WHOLE, nullable=False), *columns, key)
    for column in indexed:
        op.create_index(op.f(f"ix_{name}_{column}"), name, [column])


def _league(table: str) -> sa.Column[int]:
    return sa.Column("league_id", WHOLE, sa.ForeignKey("leagues.id", name=f"fk_{table}_league_id"), nullable=False)


def _player(table: str, column: str) -> sa.Column[int]:
    return sa.Column(column, WHOLE, sa.ForeignKey("players.id", name=f"fk_{table}_{column}", ondelete="SET NULL"))


def upgrade() -> None:
    _table(
        "leagues",
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("public_id", "secret", "status", "standings")),
        *(sa.Column(name, WHOLE, nullable=False) for name in ("rounds", "rounds_ended", "changes")),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("setup", JSON, nullable=False),
        sa.Column("next_season_id", sa.Text()),
        _player("leagues", "organiser_id"),
        sa.UniqueConstraint("public_id", name=op.f("uq_leagues_public_id")),  # type: ignore[arg-type]
        indexed=("organiser_id",),
    )
    _table(
        "league_members",
        _league("league_members"),
        _player("league_members", "player_id"),
        sa.Column("slot", WHOLE),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "secret", "answer")),
        *(sa.Column(name, sa.Boolean(), nullable=False) for name in ("was_reminded", "shows_address")),
        sa.Column("invited_at", sa.DateTime(), nullable=False),
        indexed=("league_id", "player_id"),
    )
    _table(
        "fixtures",
        _league("fixtures"),
        sa.Column("round", WHOLE, nullable=False),
        sa.Column("slots", sa.JSON(), nullable=False),
        sa.Column("game_id", sa.Text()),
        *(sa.Column(name, JSON) for name in ("seated", "outcome")),
    )
    op.create_index("ix_fixtures_round", "fixtures", ["league_id", "round"])
    due_at = sa.Column("due_at", sa.DateTime(), nullable=False)
    _table("league_checks", _league("league_checks"), due_at, indexed=("league_id", "due_at"))
    op.add_column("games", sa.Column("league_id", WHOLE))
    op.add_column("games", sa.Column("weekends_off", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("games", sa.Column("paused_until", sa.DateTime()))
    op.add_column("games", sa.Column("pause_offer", JSON))
    op.add_column("players", sa.Column("on_leaderboard", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_index(op.f("ix_players_on_leaderboard"), "players", ["on_leaderboard"])
    op.add_column("inbound", sa.Column("player_id", WHOLE))
    op.create_index(op.f("ix_inbound_player_id"), "inbound", ["player_id"])
    for column in ("sender", "outcome"):
        op.add_column("inbound", sa.Column(column, sa.Text()))
