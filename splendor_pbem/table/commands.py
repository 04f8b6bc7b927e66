"""What people and bots may do at a table. Each command gives its own events, or raises a Refusal."""

from datetime import datetime, timedelta

from msgspec import Struct

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import Move, checked, move_to_json
from splendor_pbem.table import events
from splendor_pbem.table.events import Event
from splendor_pbem.table.state import Table

MISSES_BEFORE_TAKEOVER = 3
SILENCE_BEFORE_CLOCK = timedelta(weeks=1)
IMPOSED_TURN_TIME = timedelta(days=2)


def require_turn(table: Table, seat: int, turn: int) -> None:
    if table.ending:
        raise Stale("game_ended")
    if 0 < turn < table.turn:
        raise Stale("turn_played", turn=turn)
    if seat != table.waits_for:
        raise Stale("not_your_turn")
    if turn != table.turn:
        raise Stale("turn_differs", turn=table.turn)


def require_playing(table: Table, seat: int) -> None:
    if table.seats[seat].left:
        raise Refusal("seat_left")


def require_waiting(table: Table, seat: int) -> int:
    """Refuse unless the seat is waiting for another person. Gives that person's seat."""
    require_playing(table, seat)
    if table.waits_for is None or table.waits_for == seat:
        raise Stale("not_waiting")
    return table.waits_for


class Play(Struct, frozen=True):
    """A person's move. It names its turn, so that it can't land on a later one."""

    seat: int
    turn: int
    move: Move
    by: str = "player"

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_turn(table, self.seat, self.turn)
        return [events.Moved(self.seat, move_to_json(checked(table.position, self.move)), self.by)]


class BotPlay(Struct, frozen=True):
    """A bot's move, for its own seat or as a stand-in. A person's move, return or undo makes it stale."""

    turn: int
    move: Move
    undos: int = 0

    def events(self, table: Table, now: datetime) -> list[Event]:
        if (self.turn, self.undos) != (table.turn, table.undos) or not table.bot_to_move:
            raise Stale("not_bots_turn")
        seat = table.seats[table.mover]
        by = "stand-in" if seat.is_person else "bot"
        happened: list[Event] = [events.Moved(table.mover, move_to_json(checked(table.position, self.move)), by)]
        if seat.is_present and seat.missed + 1 >= MISSES_BEFORE_TAKEOVER:
            happened.append(events.SeatTakenOver(table.mover))
        return happened


class Reclaim(Struct, frozen=True):
    """Take one's seat back from the stand-in, which also wakes a paused game."""

    seat: int

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_playing(table, self.seat)
        return [events.SeatReclaimed(self.seat)] if table.seats[self.seat].away else []


class Resign(Struct, frozen=True):
    seat: int

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_playing(table, self.seat)
        return [events.Left(self.seat, "resigned")]


class Nudge(Struct, frozen=True):
    seat: int
    mover_is_on_holiday: bool = False
    would_be_mailed: bool = True

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_waiting(table, self.seat)
        if self.mover_is_on_holiday:
            raise Refusal("on_holiday")
        if not self.would_be_mailed:
            raise Refusal("nudge_not_mailed")
        if self.seat in table.clock.nudged_by:
            raise Refusal("already_nudged")
        return [events.Nudged(self.seat)]


class ImposeClock(Struct, frozen=True):
    """Where no clock runs, start one on a silent player. It stays on them until they move."""

    seat: int

    def events(self, table: Table, now: datetime) -> list[Event]:
        mover = require_waiting(table, self.seat)
        if table.allowance:
            raise Refusal("clock_exists")
        if now - table.opened_at < SILENCE_BEFORE_CLOCK:
            raise Refusal("clock_too_soon")
        return [events.ClockImposed(mover, int(IMPOSED_TURN_TIME.total_seconds()), by=self.seat)]


class ImposeClockByLeague(Struct, frozen=True):
    """The same, since other tables wait for this one."""

    def events(self, table: Table, now: datetime) -> list[Event]:
        return [events.ClockImposed(table.mover, int(IMPOSED_TURN_TIME.total_seconds()), by=None)]


class VoteToEnd(Struct, frozen=True):
    """Offer, or agree, to end the game unscored. It ends when every person has."""

    seat: int
    agrees: bool = True

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_playing(table, self.seat)
        return [events.EndVoted(self.seat, self.agrees)] if self.agrees != (self.seat in table.end_votes) else []


class EndByHost(Struct, frozen=True):
    def events(self, table: Table, now: datetime) -> list[Event]:
        return [events.Ended("host")]


class HandToStandIn(Struct, frozen=True):
    seat: int

    def events(self, table: Table, now: datetime) -> list[Event]:
        return [events.SeatTakenOver(self.seat)] if table.seats[self.seat].is_present else []
