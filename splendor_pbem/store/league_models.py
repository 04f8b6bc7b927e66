"""The tables of leagues."""

from datetime import datetime
from typing import Any

import sqlalchemy as sa
from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from splendor_pbem.store.models import Base, Player, new_secret


class League(Base):
    __tablename__ = "leagues"

    id: Mapped[int] = mapped_column(primary_key=True)
    public_id: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]
    organiser_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="SET NULL"), index=True)
    #: Signs its join link.
    secret: Mapped[str] = mapped_column(default=new_secret)
    #: A `LeagueSetup`, as the organiser chose it.
    setup: Mapped[dict[str, Any]]
    #: "inviting", "running", "over" or "cancelled".
    status: Mapped[str] = mapped_column(default="inviting")
    rounds: Mapped[int] = mapped_column(default=0)
    rounds_ended: Mapped[int] = mapped_column(default=0)
    #: Derived from its fixtures whenever one ends, so that a page need not read them all.
    standings: Mapped[str] = mapped_column(default="[]")
    changes: Mapped[int] = mapped_column(default=0)
    next_season_id: Mapped[str | None]

    organiser: Mapped[Player | None] = relationship()
    members: Mapped[list["LeagueMember"]] = relationship(order_by="LeagueMember.id", back_populates="league")


class LeagueMember(Base):
    __tablename__ = "league_members"

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"), index=True)
    player_id: Mapped[int | None] = mapped_column(ForeignKey("players.id", ondelete="SET NULL"), index=True)
    #: Their number in the schedule, once there is one.
    slot: Mapped[int | None]
    #: As the organiser gave it.
    name: Mapped[str]
    secret: Mapped[str] = mapped_column(default=new_secret)
    #: "invited", "accepted", "declined", "lapsed" or "withdrawn".
    answer: Mapped[str]
    invited_at: Mapped[datetime]
    was_reminded: Mapped[bool] = mapped_column(default=False)
    #: The organiser typed the address, and so may be shown it.
    shows_address: Mapped[bool]

    league: Mapped[League] = relationship(back_populates="members")
    player: Mapped[Player | None] = relationship(lazy="joined")


class Fixture(Base):
    """One table of one round."""

    __tablename__ = "fixtures"
    __table_args__ = (sa.Index("ix_fixtures_round", "league_id", "round"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"))
    #: From 1.
    round: Mapped[int]
    #: In seat order.
    slots: Mapped[list[int]] = mapped_column(sa.JSON)
    #: The game's public id, and those of the slots that sit in it.
    game_id: Mapped[str | None]
    seated: Mapped[list[int] | None] = mapped_column(sa.JSON(none_as_null=True))
    outcome: Mapped[dict[str, Any] | None]


class LeagueCheck(Base):
    """When the sweep is to look at a league. Adding one takes no lock, so the end of a game never waits for it."""

    __tablename__ = "league_checks"

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = mapped_column(ForeignKey("leagues.id"), index=True)
    due_at: Mapped[datetime] = mapped_column(index=True)
