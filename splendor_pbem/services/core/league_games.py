"""One table of a league: making its game, keeping that from standing still, and scoring it."""

from collections import Counter
from datetime import datetime, timedelta

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.leagues.standings import MOST_STAND_IN_MOVES, MOST_STAND_IN_SHARE, Outcome, points_for
from splendor_pbem.services.core import game_log, new_games
from splendor_pbem.services.core.league_members import is_playing
from splendor_pbem.services.core.league_setup import setup_of
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.services.core.setup import Entrant, Setup
from splendor_pbem.store import game_rows
from splendor_pbem.store.league_models import Fixture, League, LeagueMember
from splendor_pbem.store.models import Game
from splendor_pbem.table.commands import SILENCE_BEFORE_CLOCK, EndByHost, ImposeClockByLeague, Resign
from splendor_pbem.table.decide import Command
from splendor_pbem.table.events import Moved, Started, Undone
from splendor_pbem.table.records import replay_of
from splendor_pbem.table.state import Table

#: A game that everyone has left to the stand-in is ended after this long.
DESERTED_FOR = timedelta(days=7)


def open_table(session: Session, league: League, fixture: Fixture, members: list[LeagueMember], now: datetime) -> bool:
    """True if it made a game. A table waits for a replacement's answer, and one with nobody to play is settled."""
    if len(members) > 1 and any(member.answer == "invited" for member in members):
        return False
    playing, setup = list(filter(is_playing, members)), setup_of(league)
    if len(playing) < 2:
        places = [1 if member in playing or member.answer == "invited" else None for member in members]
        settle(fixture, Outcome("bye" if len(members) == 1 else "walkover", points_for(places)))
        return False
    entrants = tuple(Entrant(member.name, member.player.address) for member in playing if member.player)
    name = f"{setup.name} #{fixture.round}"
    game = new_games.add_game(
        session,
        Setup(
            entrants,
            name,
            setup.turn_seconds,
            setup.on_timeout,
            allows_undo=setup.allows_undo,
            weekends_off=setup.weekends_off,
        ),
        now,
    )
    game.league_id, fixture.game_id = league.id, game.public_id
    fixture.seated = [slot for slot, member in zip(fixture.slots, members, strict=True) if member in playing]
    new_games.deal_out(session, game, now)
    return True


def follow_games(session: Session, tables: list[tuple[Fixture, list[LeagueMember]]], now: datetime) -> None:
    """Does what is due in each game, and scores those that are over."""
    games = [(find_game(session, fixture.game_id or ""), fixture, members) for fixture, members in tables]
    due = [(game, members) for game, _, members in games if _what_is_due(session, game, members, now)]
    # All of them first, since ending one locks its players.
    game_rows.lock_games(session, {game.id for game, _ in due})
    for game, members in due:
        game = game_rows.lock_game(session, game.id)
        while command := _what_is_due(session, game, members, now):
            game_log.run_command(session, game, command, now)
    for game, fixture, _ in games:
        if game.status == "over":
            settle(fixture, outcome_of(session, fixture, game))


def end_game(session: Session, fixture: Fixture, now: datetime) -> None:
    game = find_game(session, fixture.game_id or "", lock=True)
    if game.status != "over":
        game_log.run_command(session, game, EndByHost(), now)
    settle(fixture, outcome_of(session, fixture, game))


def settle(fixture: Fixture, outcome: Outcome) -> None:
    fixture.outcome = msgspec.to_builtins(outcome)


def outcome_of(session: Session, fixture: Fixture, game: Game) -> Outcome:
    table, seat_of = game_log.load_table(session, game), {slot: seat for seat, slot in enumerate(fixture.seated or ())}
    if table.ending is None or table.ending.how == "host":
        return Outcome("void", (0,) * len(fixture.slots))
    absent, result = _absent_seats(session, game, table), table.ending.result
    present = {slot: seat for slot, seat in seat_of.items() if seat not in absent}
    places = [None if slot not in present else result.places[present[slot]] if result else 1 for slot in fixture.slots]
    return Outcome(
        "played" if result else "agreed",
        points_for(places),
        scores=tuple(result.points[seat_of[slot]] if slot in seat_of else 0 for slot in fixture.slots)
        if result
        else (),
        absent=tuple(slot for slot in fixture.slots if slot not in present),
    )


def _absent_seats(session: Session, game: Game, table: Table) -> set[int]:
    """Those that left, or that the stand-in holds, or played too much of."""
    events = game_log.load_events(session, game, only=(Started.kind, Moved.kind, Undone.kind))
    turns = replay_of(events, "", ()).record.turns
    made, missed = Counter(turn.seat for turn in turns), Counter(turn.seat for turn in turns if turn.by == "stand-in")
    return {
        number
        for number, seat in enumerate(table.seats)
        if not seat.is_present or missed[number] > max(MOST_STAND_IN_MOVES, MOST_STAND_IN_SHARE * made[number])
    }


def _what_is_due(session: Session, game: Game, members: list[LeagueMember], now: datetime) -> Command | None:
    table, players = game_log.load_table(session, game), {each.player_id for each in members if is_playing(each)}
    if table.ending:
        return None
    for seat in game.seats:
        if seat.player_id not in players and not table.seats[seat.number].left:
            return Resign(seat.number)
    waited = now - max(table.opened_at, game.paused_until or table.opened_at)
    if table.paused:
        return EndByHost() if waited >= DESERTED_FOR else None
    has_no_clock = table.waits_for is not None and not table.allowance
    return ImposeClockByLeague() if has_no_clock and waited >= SILENCE_BEFORE_CLOCK else None
