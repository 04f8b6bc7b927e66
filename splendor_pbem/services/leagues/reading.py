"""Looking at a league: its standings, its schedule and its cross table."""

from collections import defaultdict
from itertools import permutations

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from splendor_pbem.i18n import Text
from splendor_pbem.leagues.standings import Outcome
from splendor_pbem.refusals import NotFound
from splendor_pbem.services.core.league_members import find_league
from splendor_pbem.services.core.league_views import Entry, LeagueView, is_own_league, league_view
from splendor_pbem.services.core.seats import name_of
from splendor_pbem.store.league_models import Fixture, League
from splendor_pbem.store.models import Game
from splendor_pbem.store.paging import page
from splendor_pbem.store.transactions import reading


class Pairing(Struct, frozen=True):
    id: int
    round: int
    #: In seat order.
    members: tuple[Entry, ...]
    game_id: str | None
    outcome: Outcome | None
    #: By slot, of those who sit in its game.
    names: dict[int, Text] = {}


def view_of(league_id: str, player_id: int | None) -> LeagueView:
    with reading() as session:
        return league_view(session, find_league(session, league_id), player_id, signed_in=True)


def version_of(league_id: str) -> str:
    with reading() as session:
        league = find_league(session, league_id)
        return f"{league.status}.{league.changes}"


def round_of(league_id: str, player_id: int | None, number: int) -> tuple[LeagueView, list[Pairing]]:
    with reading() as session:
        league = find_league(session, league_id)
        if not 1 <= number <= league.rounds:
            raise NotFound("no_such_round")
        view = league_view(session, league, player_id, signed_in=True)
        pairings = _pairings(session, league, view, Fixture.round == number)
        played = select(Fixture.id, Fixture.seated, Game).join(Game, Game.public_id == Fixture.game_id)
        played = played.where(Fixture.league_id == league.id, Fixture.round == number).options(selectinload(Game.seats))
        # Whoever played a table stays on it, also once they have been replaced.
        names = {
            id_: dict(zip(seated or (), map(name_of, game.seats), strict=True))
            for id_, seated, game in session.execute(played)
        }
        return view, [replace(each, names=names.get(each.id, {})) for each in pairings]


def whole_league(league_id: str) -> tuple[LeagueView, list[Pairing]]:
    """For the host, so with addresses."""
    with reading() as session:
        view = league_view(session, league := find_league(session, league_id), None, for_host=True)
        return view, _pairings(session, league, view)


def page_of_leagues(player_id: int, after: int, limit: int) -> tuple[list[LeagueView], int | None]:
    with reading() as session:
        leagues, last = page(session, select(League).where(is_own_league(player_id)), League.id, after, limit)
        return [league_view(session, each, player_id) for each in leagues], last


def all_leagues() -> list[LeagueView]:
    with reading() as session:
        return [league_view(session, each, None) for each in session.scalars(select(League).order_by(League.id)).all()]


def cross_table(
    league_id: str, player_id: int | None
) -> tuple[LeagueView, dict[tuple[int, int], list[tuple[float, str | None]]]]:
    """For two slots, what the first earned at each table that they shared, and its game."""
    with reading() as session:
        view = league_view(session, league := find_league(session, league_id), player_id, signed_in=True)
        cells = defaultdict(list)
        for each in _pairings(session, league, view, Fixture.outcome.is_not(None)):
            earned = zip(each.members, each.outcome.points if each.outcome else (), strict=True)
            for (one, points), (other, _) in permutations(earned, 2):
                cells[one.slot or 0, other.slot or 0].append((points, each.game_id))
        return view, dict(cells)


def _pairings(session: Session, league: League, view: LeagueView, *conditions: ColumnElement[bool]) -> list[Pairing]:
    by_slot = {entry.slot: entry for entry in view.members}
    query = select(Fixture.id, Fixture.round, Fixture.slots, Fixture.game_id, Fixture.outcome)
    rows = session.execute(query.where(Fixture.league_id == league.id, *conditions).order_by(Fixture.round, Fixture.id))
    return [
        Pairing(id_, round_, tuple(by_slot[slot] for slot in slots), game, msgspec.convert(outcome, Outcome | None))
        for id_, round_, slots, game, outcome in rows
    ]
