"""Applying events. They are facts and are never judged, so a later fix to the rules can't break an old game."""

import sys
from collections.abc import Iterable, Iterator
from datetime import datetime

from msgspec.structs import replace

from splendor_pbem.rules import Result, move_from_json
from splendor_pbem.table import events
from splendor_pbem.table.events import Event, Moved, Started
from splendor_pbem.table.rulesets import RULESETS, stored_deal
from splendor_pbem.table.state import ClockState, Ending, Played, SeatState, Stage, Table

Log = Iterable[tuple[Event, datetime]]


def evolve(table: Table | None, event: Event, at: datetime) -> Table:
    if isinstance(event, Started):
        position = RULESETS[event.ruleset].start(stored_deal(event.deal))
        seats = tuple(SeatState(bot) for bot in event.bots)
        # msgspec leaves a default out of the snapshot only if it is the very same string.
        ruleset = sys.intern(event.ruleset)
        table = Table(position, seats, event.turn_seconds, event.on_timeout, event.set_deal, at)
        return replace(table, ruleset=ruleset, allows_undo=event.allows_undo)
    if table is None:
        raise ValueError(f"A log starts with 'started', not with {event.kind!r}.")
    match event:
        case Moved():
            return _after_move(table, event, at)
        case events.Ended():
            points, cards = zip(*((hand.points, len(hand.cards)) for hand in table.position.hands), strict=True)
            result = Result(points, cards, event.places) if event.places else None
            return replace(table, ending=Ending(event.how, result, at), clock=ClockState())
        case events.SeatTakenOver():
            clock = ClockState() if event.seat == table.mover else table.clock
            return replace(_with_seat(table, event.seat, away=True), clock=clock)
        case events.SeatReclaimed():
            # The wait for this player starts now, however long ago the turn began.
            opened_at = at if event.seat == table.mover else table.opened_at
            return replace(_with_seat(table, event.seat, away=False, missed=0), opened_at=opened_at)
        case events.Left():
            clock = ClockState() if event.seat == table.mover else table.clock
            votes = tuple(seat for seat in table.end_votes if seat != event.seat)
            return replace(_with_seat(table, event.seat, left=event.why, away=False), clock=clock, end_votes=votes)
        case events.ClockImposed():
            return _with_seat(table, event.seat, imposed_seconds=event.seconds)
        case events.EndVoted():
            others = tuple(seat for seat in table.end_votes if seat != event.seat)
            return replace(table, end_votes=(*others, event.seat) if event.agrees else others)
        case events.Paused() | events.Resumed():
            return replace(table, paused=isinstance(event, events.Paused))
    return replace(table, clock=_clock_after(table.clock, event))


def evolve_all(table: Table, happened: Iterable[Event], at: datetime) -> Table:
    for event in happened:
        table = evolve(table, event, at)
    return table


def replay_events(log: Log) -> Iterator[tuple[Event, Table]]:
    """Each event with the table after it. An undo needs the past, so only this can apply one."""
    table = None
    moved_from: dict[int, tuple[Table, datetime]] = {}
    for event, at in log:
        if table and isinstance(event, Moved):
            moved_from[table.turn] = table, at
        if table and isinstance(event, events.Undone):
            table = _after_undo(table, *moved_from[event.turn], at)
        else:
            table = evolve(table, event, at)
        yield event, table


def rebuild(log: Log) -> Table:
    *_, (_, table) = replay_events(log)
    return table


def _after_move(table: Table, event: Moved, at: datetime) -> Table:
    before, move = table.position, move_from_json(event.move)
    after, card = RULESETS[table.ruleset].apply(before, move), move.buy or move.reserve
    played = Played(
        turn=before.turn,
        seat=event.seat,
        move=move,
        by=event.by,
        at=at,
        place=before.place_of(card) if card else None,
        refill=after.market[before.market.index(card)] if card and card in before.market else None,
        drawn=after.hands[event.seat].reserved[-1] if move.reserve_deck else None,
        got_gold=after.bank.gold - move.returned.gold < before.bank.gold,
    )
    if event.by == "stand-in":
        table = _with_seat(table, event.seat, missed=table.seats[event.seat].missed + 1)
    elif event.by != "bot":
        table = _with_seat(table, event.seat, missed=0, imposed_seconds=None)
        if event.seat not in table.end_votes:
            # Playing on turns down an offer to end the game.
            table = replace(table, end_votes=())
    recent = (*table.recent, played)[-len(table.seats) :]
    return replace(table, position=after, opened_at=at, recent=recent, clock=ClockState())


def _after_undo(table: Table, earlier: Table, moved_at: datetime, at: datetime) -> Table:
    """The board is as it was, and so is the time that the mover had left."""
    was, seat = earlier.clock, earlier.seats[earlier.mover]
    left = max(1.0, (was.deadline - moved_at).total_seconds()) if was.deadline else was.seconds_left
    return replace(
        _with_seat(table, earlier.mover, missed=seat.missed, imposed_seconds=seat.imposed_seconds),
        position=earlier.position,
        recent=earlier.recent,
        opened_at=at,
        clock=ClockState(setting=was.setting, seconds_left=left, nudged_by=was.nudged_by),
        undos=table.undos + 1,
        undone_turn=earlier.turn,
    )


def _with_seat(table: Table, number: int, **changes: object) -> Table:
    seats = table.seats
    return replace(table, seats=(*seats[:number], replace(seats[number], **changes), *seats[number + 1 :]))


def _clock_after(clock: ClockState, event: Event) -> ClockState:
    reset = ClockState(setting=clock.setting + 1, nudged_by=clock.nudged_by, called_anew=clock.called_anew)
    match event:
        case events.ClockSet():
            times = {"deadline": event.deadline, "remind_at": event.remind_at, "last_call_at": event.last_call_at}
            return replace(
                reset, stage=Stage.RUNNING, called_anew=clock.called_anew or event.why == "reachable", **times
            )
        case events.ClockStopped():
            return replace(reset, stage=Stage.STOPPED, stopped_until=event.until, seconds_left=event.seconds_left)
        case events.Reminded():
            return replace(clock, remind_at=None)
        case events.LastCalled():
            return replace(clock, stage=Stage.CALL_QUEUED)
        case events.Warned():
            return replace(clock, stage=Stage.WARNED, deadline=event.deadline, reached=event.reached)
        case events.MailUndelivered():
            return reset if event.mail == "turn" else replace(clock, stage=Stage.CALL_QUEUED)
        case events.TimedOut():
            return replace(clock, stage=Stage.OVERDUE)
        case events.Nudged():
            return replace(clock, nudged_by=(*clock.nudged_by, event.by))
    raise ValueError(f"Nothing applies a {event.kind!r} event.")
