"""The tables. A change here needs a migration: see docs/architecture.md."""

import secrets
from datetime import UTC, datetime, time
from typing import TYPE_CHECKING, Any, ClassVar

import sqlalchemy as sa
from sqlalchemy import ForeignKey
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column, relationship

if TYPE_CHECKING:
    from splendor_pbem.store.league_models import League


class UtcTime(sa.TypeDecorator[datetime]):
    """SQLite drops a zone without converting, and PostgreSQL answers in its own. So both store plain UTC."""

    impl = sa.DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        if value is not None and value.tzinfo is None:
            raise ValueError("A time without a zone can't be stored.")
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: sa.Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


def new_secret() -> str:
    return secrets.token_hex(16)


def _while_set(name: str, *columns: str) -> sa.Index:
    """An index of the few rows that have work waiting, so that finished ones cost a sweep nothing."""
    waiting = sa.text(f"{columns[-1]} IS NOT NULL")
    return sa.Index(name, *columns, sqlite_where=waiting, postgresql_where=waiting)


class Base(DeclarativeBase):
    metadata = sa.MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcTime,
        str: sa.Text,
        int: sa.BigInteger().with_variant(sa.Integer, "sqlite"),
        dict[str, Any]: sa.JSON(none_as_null=True),
    }


class Player(Base):
    __tablename__ = "players"
    __table_args__ = (
        _while_set("ix_players_probe_at", "probe_at"),
        _while_set("ix_players_recovers_at", "recovers_at"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    address: Mapped[str] = mapped_column(unique=True)
    #: The name that they chose. Until they do, each seat has the one that its organiser gave.
    name: Mapped[str | None]
    created_at: Mapped[datetime]
    #: Signs the links that stop this player's mail.
    secret: Mapped[str] = mapped_column(default=new_secret)
    #: Kept in the cookie of each browser that is signed in.
    session_secret: Mapped[str] = mapped_column(default=new_secret)
    #: The ids of cookies that were signed out, with spaces between.
    ended_sign_ins: Mapped[str] = mapped_column(server_default="")
    #: They have signed in or played, so the row is not forgotten.
    is_confirmed: Mapped[bool] = mapped_column(default=False, index=True)
    games_finished: Mapped[int] = mapped_column(default=0)
    #: Until they choose, hints are on for their first game.
    hints: Mapped[bool | None]
    refuses_invitations: Mapped[bool] = mapped_column(default=False)
    #: The table is told so.
    is_program: Mapped[bool] = mapped_column(server_default=sa.false())
    #: Here and on a game, it spares each move a query.
    has_channels: Mapped[bool] = mapped_column(server_default=sa.false())
    on_leaderboard: Mapped[bool] = mapped_column(server_default=sa.false(), index=True)
    #: None is the host's default.
    language: Mapped[str | None]
    zone: Mapped[str | None]
    quiet_from: Mapped[time | None]
    quiet_until: Mapped[time | None]
    holiday_until: Mapped[datetime | None]
    #: The days of holiday taken in `holiday_year`.
    holiday_days: Mapped[int] = mapped_column(default=0)
    holiday_year: Mapped[int] = mapped_column(default=0)
    #: The topics that they want no mail on, with spaces between.
    muted: Mapped[str] = mapped_column(default="")
    #: They want a receipt for every reply, and not only for their first few.
    all_receipts: Mapped[bool] = mapped_column(server_default=sa.false())
    receipts_sent: Mapped[int] = mapped_column(server_default="0")
    #: Replies in a row that were about no game, and were not understood.
    unclear_replies: Mapped[int] = mapped_column(server_default="0")
    #: If set, their games' mails come as one, at this time of day in their zone.
    daily_at: Mapped[time | None]
    unsubscribed_at: Mapped[datetime | None]
    #: Set while the address is refusing or unreachable.
    refusing_since: Mapped[datetime | None]
    #: Set while it is unreachable, and `probe_at` is then when one mail is tried.
    bounced_at: Mapped[datetime | None]
    probe_at: Mapped[datetime | None]
    #: When it counts as good again, unless a failure comes first.
    recovers_at: Mapped[datetime | None]
    #: By the host. The address gets no mail, and can't sign in.
    blocked_at: Mapped[datetime | None]


class Erasure(Base):
    """An erased account. Its id and the time when it was made find it in a backup, whatever its address was then."""

    __tablename__ = "erasures"

    player_id: Mapped[int] = mapped_column(primary_key=True)
    created_at: Mapped[datetime] = mapped_column(primary_key=True)
    #: Set only if one of the next three is, and until the address has a player's row again.
    address_hash: Mapped[str | None] = mapped_column(index=True)
    refuses_invitations: Mapped[bool]
    unsubscribed_at: Mapped[datetime | None]
    blocked_at: Mapped[datetime | None]


class Game(Base):
    __tablename__ = "games"
    __table_args__ = (_while_set("ix_games_due", "due_at"), _while_set("ix_games_bot_due", "bot_due_at"))

    id: Mapped[int] = mapped_column(primary_key=True)
    public_id: Mapped[str] = mapped_column(unique=True)
    name: Mapped[str]
    created_at: Mapped[datetime]
    organiser_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="SET NULL"), index=True)
    league_id: Mapped[int | None]
    has_channels: Mapped[bool] = mapped_column(server_default=sa.false())
    #: Signs its join link.
    secret: Mapped[str] = mapped_column(default=new_secret)
    #: The form or the rematch that made it, so that a double press makes one game.
    cause: Mapped[str | None]
    rematch_id: Mapped[str | None]
    #: For a what-if game: the game that it branches from, until that is removed, and after how many turns.
    parent_id: Mapped[str | None]
    parent_turns: Mapped[int | None]
    is_imported: Mapped[bool] = mapped_column(default=False)
    #: Counts what open pages should show and the log doesn't hold, such as talk and answers to invitations.
    changes: Mapped[int] = mapped_column(default=0)
    last_talk_turn: Mapped[int] = mapped_column(default=0)

    # What the deal will be made with.
    turn_seconds: Mapped[int | None]
    on_timeout: Mapped[str]
    draws_seats: Mapped[bool]
    allows_undo: Mapped[bool] = mapped_column(server_default=sa.true())
    set_deal: Mapped[dict[str, Any] | None]

    # When its clocks don't run.
    weekends_off: Mapped[bool] = mapped_column(server_default=sa.false())
    paused_until: Mapped[datetime | None]
    #: A pause that is offered: "until" when, and the "seats" that have agreed.
    pause_offer: Mapped[dict[str, Any] | None]

    # Derived from the events, as `check` proves.
    status: Mapped[str] = mapped_column(index=True)
    sequence: Mapped[int] = mapped_column(default=0)
    turn: Mapped[int] = mapped_column(default=0)
    undos: Mapped[int] = mapped_column(default=0, server_default="0")
    ended_at: Mapped[datetime | None]
    state: Mapped[str | None]
    state_version: Mapped[int] = mapped_column(default=0)
    due_at: Mapped[datetime | None]
    due_is_deadline: Mapped[bool] = mapped_column(default=False)
    #: Set while a bot is to move. Claiming the work pushes it ahead.
    bot_due_at: Mapped[datetime | None]

    organiser: Mapped[Player | None] = relationship()
    league: Mapped["League | None"] = relationship(primaryjoin="foreign(Game.league_id) == League.id", viewonly=True)
    seats: Mapped[list["Seat"]] = relationship(
        order_by="Seat.number", back_populates="game", cascade="all, delete-orphan"
    )


class Seat(Base):
    __tablename__ = "seats"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    number: Mapped[int]
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id"), index=True)
    bot: Mapped[str | None]
    #: Empty for a bot, an open seat and an erased player.
    name: Mapped[str]
    #: Signs this seat's keys.
    secret: Mapped[str] = mapped_column(default=new_secret)
    #: "accepted", "invited", "declined", "lapsed" or "open".
    answer: Mapped[str]
    invited_at: Mapped[datetime | None]
    was_reminded: Mapped[bool] = mapped_column(default=False)
    #: The organiser typed the address, and so may be shown it.
    shows_address: Mapped[bool]
    #: It was taken by the shared link, so it is open again if its player declines.
    came_by_link: Mapped[bool] = mapped_column(default=False, server_default=sa.false())
    notes: Mapped[str] = mapped_column(default="")
    #: For the seat's next turn. One that could not be played stays for that turn, with the reason.
    plan: Mapped[dict[str, Any] | None]
    #: Its player is signed in and has the board in view, as far as we know, until then.
    watched_until: Mapped[datetime | None]
    #: How many unclear replies were answered during `answers_turn`.
    answers: Mapped[int] = mapped_column(default=0)
    answers_turn: Mapped[int] = mapped_column(default=0)
    #: Copied from the game's result, for lists.
    place: Mapped[int | None]
    points: Mapped[int | None]

    game: Mapped[Game] = relationship(back_populates="seats")
    player: Mapped[Player | None] = relationship(lazy="joined")


class StoredEvent(Base):
    __tablename__ = "events"

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    sequence: Mapped[int] = mapped_column(primary_key=True)
    kind: Mapped[str]
    version: Mapped[int]
    at: Mapped[datetime]
    data: Mapped[str]


class OutboxRow(Base):
    """Says which mail is queued for whom. Its text is composed when it is sent."""

    __tablename__ = "outbox"
    __table_args__ = (
        sa.UniqueConstraint("cause", "kind", "player_id"),
        _while_set("ix_outbox_due", "priority", "due_at"),
        sa.Index(None, "player_id", "outcome"),
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    cause: Mapped[str]
    kind: Mapped[str]
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"))
    game_id: Mapped[int | None] = mapped_column(ForeignKey("games.id"))
    turn: Mapped[int | None]
    details: Mapped[dict[str, Any]]
    #: Lower goes first.
    priority: Mapped[int]
    #: The unchanging part of its Message-ID.
    token: Mapped[str] = mapped_column(unique=True)
    #: If it was last sent in a digest, the token in that mail's Message-ID.
    digest_token: Mapped[str | None]
    #: From when it may be sent, which is later than its cause if it is held for quiet hours or a digest.
    queued_at: Mapped[datetime] = mapped_column("owed_since")
    #: When to try it. A sender's lease pushes this ahead, and it is empty once there is an outcome.
    due_at: Mapped[datetime | None]
    attempts: Mapped[int]
    outcome: Mapped[str | None]
    error: Mapped[str | None]
    #: When its recipient's side first refused it.
    failed_since: Mapped[datetime | None]
    #: How often the server took all of it and gave no answer.
    unconfirmed_copies: Mapped[int] = mapped_column(server_default="0")


class Backoff(Base):
    """A wait that all senders share."""

    __tablename__ = "backoffs"

    name: Mapped[str] = mapped_column(primary_key=True)
    since: Mapped[datetime]
    until: Mapped[datetime]
    error: Mapped[str | None]


class Ticket(Base):
    """What works once: a sign-in link, the link that confirms a new address, or the answer to a question."""

    __tablename__ = "tickets"
    # The outbox names tickets by id, so an id must never be used twice.
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    secret: Mapped[str] = mapped_column(default=new_secret)
    leads_to: Mapped[str] = mapped_column(default="/")
    new_address: Mapped[str | None]
    #: A question, as services/core/questions.py stores it.
    action: Mapped[str | None] = mapped_column("deed")
    about: Mapped[str | None]
    details: Mapped[dict[str, Any] | None]
    expires_at: Mapped[datetime]
    is_used: Mapped[bool] = mapped_column(default=False)


class Alias(Base):
    """Another address whose replies play for a player."""

    __tablename__ = "aliases"

    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), primary_key=True)
    address: Mapped[str] = mapped_column(primary_key=True)


class Inbound(Base):
    """A mail that has been dealt with. One that could not be read keeps its start and the reason."""

    __tablename__ = "inbound"

    id: Mapped[int] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(unique=True)
    at: Mapped[datetime] = mapped_column(index=True)
    reason: Mapped[str | None]
    raw: Mapped[bytes | None]
    #: For a player's reply: whose key it had, its From address, and what we made of it.
    player_id: Mapped[int | None] = mapped_column(index=True)
    sender: Mapped[str | None]
    outcome: Mapped[str | None]


class FormPost(Base):
    """A form that has been sent, so that sending it again does nothing more."""

    __tablename__ = "form_posts"

    #: Of the form's id, its address and all its fields.
    digest: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime] = mapped_column(index=True)
    #: None while it is being handled, and empty once it is forgotten.
    answer: Mapped[dict[str, Any] | None]


class Bookmark(Base):
    """How far a mailbox has been read."""

    __tablename__ = "bookmarks"

    name: Mapped[str] = mapped_column(primary_key=True)
    position: Mapped[int]


class RefreshToken(Base):
    """The newest OAuth refresh token. Some providers hand out a new one with each use, and let the old ones expire."""

    __tablename__ = "refresh_tokens"

    #: A hash of the token in the settings that it descends from.
    origin: Mapped[str] = mapped_column(primary_key=True)
    token: Mapped[str]


class Remark(Base):
    __tablename__ = "remarks"

    id: Mapped[int] = mapped_column(primary_key=True)
    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), index=True)
    seat: Mapped[int]
    turn: Mapped[int]
    at: Mapped[datetime]
    text: Mapped[str]


class Rating(Base):
    """A player's skill after a game."""

    __tablename__ = "ratings"

    id: Mapped[int] = mapped_column(primary_key=True)
    player_id: Mapped[int] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    at: Mapped[datetime]
    mu: Mapped[float]
    sigma: Mapped[float]


class StoredReview(Base):
    """A finished game's review: asked for, being made, or made."""

    __tablename__ = "reviews"
    __table_args__ = (_while_set("ix_reviews_due", "due_at"),)

    game_id: Mapped[int] = mapped_column(ForeignKey("games.id"), primary_key=True)
    #: The reviewer's lease pushes this ahead, and it is empty once the review is made or given up.
    due_at: Mapped[datetime | None]
    attempts: Mapped[int] = mapped_column(default=0)
    progress: Mapped[float] = mapped_column(default=0)
    result: Mapped[str | None]


class RateCount(Base):
    """How often something limited has been done in one window of time."""

    __tablename__ = "tallies"

    key: Mapped[str] = mapped_column(primary_key=True)
    ends_at: Mapped[datetime] = mapped_column(primary_key=True)
    count: Mapped[int]


class TrialMail(Base):
    """What the built-in mailbox page shows."""

    __tablename__ = "trial_mails"

    id: Mapped[int] = mapped_column(primary_key=True)
    at: Mapped[datetime]
    address: Mapped[str]
    subject: Mapped[str]
    outbox_id: Mapped[int] = mapped_column(ForeignKey("outbox.id", ondelete="CASCADE"), index=True)
    raw: Mapped[bytes]


class Heartbeat(Base):
    """When a recurring job last finished."""

    __tablename__ = "heartbeats"

    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]


class Outage(Base):
    """A time when nobody could move, because the site or its database was down."""

    __tablename__ = "outages"

    ended_at: Mapped[datetime] = mapped_column(primary_key=True)
    began_at: Mapped[datetime]
