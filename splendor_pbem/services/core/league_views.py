"""A league as one viewer may see it. Anyone with its link sees names, and nobody but the organiser an address."""

from datetime import datetime, timedelta
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from splendor_pbem.board.deadlines import clock_rule
from splendor_pbem.i18n import Text, _
from splendor_pbem.leagues.standings import Standing
from splendor_pbem.services.core.keys import Key, Purpose
from splendor_pbem.services.core.league_members import can_answer, member_of
from splendor_pbem.services.core.league_setup import LeagueSetup, setup_of
from splendor_pbem.store.league_models import League, LeagueMember
from splendor_pbem.store.models import Player

_FORMER_PLAYER, _OPEN_PLACE = _("Former player"), _("Open seat")
_LISTED_FOR = timedelta(days=730)


class Entry(NamedTuple):
    id: int
    name: Text
    #: As `LeagueMember.answer`.
    state: str
    slot: int | None
    address: str | None


class LeagueView(Struct, frozen=True):
    id: str
    setup: LeagueSetup
    status: str
    version: str
    organiser: str | None
    clock: Text
    rounds: int
    rounds_ended: int
    members: tuple[Entry, ...]
    #: Best first.
    standings: tuple[tuple[Standing, Entry], ...]
    next_season_id: str | None
    own: Entry | None
    #: The key to the viewer's invitation, while it can be answered.
    answer_key: str | None
    is_organiser: bool
    join_key: str | None

    @property
    def name(self) -> Text:
        name, season = self.setup.name, self.setup.season
        return _("%(league)s, season %(season)s", league=name, season=season) if season > 1 else name

    @property
    def round(self) -> int:
        """The earliest that is being played, or else the last that was."""
        return max(1, min(self.rounds, self.rounds_ended + (self.status == "running")))

    @property
    def own_standing(self) -> Standing | None:
        return next((row for row, entry in self.standings if entry is self.own), None)


def league_view(
    session: Session, league: League, player_id: int | None, *, signed_in: bool = False, for_host: bool = False
) -> LeagueView:
    is_organiser, setup = signed_in and player_id is not None and player_id == league.organiser_id, setup_of(league)
    member = LeagueMember
    query = select(
        member.id, member.name, member.answer, member.slot, member.shows_address, Player.name, Player.address
    )
    own, entries = member_of(session, league, player_id) if player_id else None, {}
    rows = session.execute(query.outerjoin(Player).where(member.league_id == league.id).order_by(member.id))
    for id_, given, answer, slot, was_typed, chosen, address in rows:
        if answer in ("accepted", "withdrawn"):
            name: Text = chosen or given
        else:
            # A name that they chose would tell that this address has an account, and a replacement is not public yet.
            name = given if slot is None or is_organiser or (own and own.id == id_) else _OPEN_PLACE
        shown = address if for_host or (is_organiser and was_typed) else None
        entries[id_] = Entry(id_, name or _FORMER_PLAYER, answer, slot, shown)
    by_slot = {entry.slot: entry for entry in entries.values()}
    has_link = is_organiser and setup.has_link and league.status == "inviting"
    return LeagueView(
        id=league.public_id,
        setup=setup,
        status=league.status,
        version=f"{league.status}.{league.changes}",
        organiser=league.organiser.name if league.organiser else None,
        clock=clock_rule(setup.turn_seconds, setup.on_timeout, weekends_off=setup.weekends_off),
        rounds=league.rounds,
        rounds_ended=league.rounds_ended,
        members=tuple(entries.values()),
        standings=tuple((row, by_slot[row.slot]) for row in msgspec.json.decode(league.standings, type=list[Standing])),
        next_season_id=league.next_season_id,
        own=entries[own.id] if own else None,
        answer_key=Key(Purpose.MEMBER, own.id).signed(own.secret) if own and can_answer(own) else None,
        is_organiser=is_organiser,
        join_key=Key(Purpose.JOIN_LEAGUE, league.id).signed(league.secret) if has_link else None,
    )


def is_own_league(player_id: int) -> ColumnElement[bool]:
    is_in = (LeagueMember.player_id == player_id) & LeagueMember.answer.in_(("invited", "accepted"))
    return League.id.in_(
        select(LeagueMember.league_id).where(is_in).union(select(League.id).filter_by(organiser_id=player_id))
    )


def leagues_of(session: Session, player_id: int, now: datetime) -> tuple[LeagueView, ...]:
    """Those that the player is in or organises, newest first. One that is over is listed until its next season."""
    query = select(League).where(
        is_own_league(player_id), League.status != "cancelled", League.next_season_id.is_(None)
    )
    query = query.where((League.status != "over") | (League.created_at > now - _LISTED_FOR))
    found = session.scalars(query.order_by(League.id.desc()).limit(20)).all()
    return tuple(league_view(session, league, player_id, signed_in=True) for league in found)
