"""A game between people, as its events leave it."""

from datetime import datetime, timedelta
from enum import StrEnum

from msgspec import Struct

from splendor_pbem.rules import Card, Move, Position, Result

STAND_IN = "medium"


class SeatState(Struct, frozen=True, omit_defaults=True):
    #: The bot's level, or None for a person.
    bot: str | None = None
    #: Turns missed in a row.
    missed: int = 0
    #: The stand-in keeps the seat until the player takes it back.
    away: bool = False
    #: "resigned" or "forfeited".
    left: str | None = None
    #: The turn time that the others put on this player, in a game with no clock.
    imposed_seconds: int | None = None

    @property
    def is_person(self) -> bool:
        return not (self.bot or self.left)

    @property
    def is_present(self) -> bool:
        return self.is_person and not self.away


class Stage(StrEnum):
    #: The turn mail has not left yet.
    TURN_QUEUED = "untold"
    RUNNING = "running"
    #: By a holiday.
    STOPPED = "stopped"
    #: The last call has not left yet.
    CALL_QUEUED = "called"
    WARNED = "warned"
    #: The stand-in is to move.
    OVERDUE = "overdue"


class ClockState(Struct, frozen=True, omit_defaults=True):
    """The clock of the current turn."""

    stage: Stage = Stage.TURN_QUEUED
    #: Counts the times that it was set or stopped, so that a notice from before can be told apart.
    setting: int = 0
    deadline: datetime | None = None
    remind_at: datetime | None = None
    last_call_at: datetime | None = None
    stopped_until: datetime | None = None
    #: While it is stopped, or waits for the turn mail that follows an undo.
    seconds_left: float = 0
    #: The last call reached the mail server.
    reached: bool = False
    #: A last call that could not be sent has had its second try, of which a turn has one.
    called_anew: bool = False
    nudged_by: tuple[int, ...] = ()


class Played(Struct, frozen=True, omit_defaults=True):
    """A turn, with what it takes to tell it later."""

    turn: int
    seat: int
    move: Move
    by: str
    at: datetime
    #: Where the bought or reserved card lay: "2B" or "R1".
    place: str | None = None
    #: The card that took its place in the market.
    refill: Card | None = None
    #: The card that was reserved from a deck.
    drawn: Card | None = None
    got_gold: bool = False

    @property
    def card(self) -> Card | None:
        """The card that was bought or reserved."""
        return self.move.buy or self.move.reserve or self.drawn


class Ending(Struct, frozen=True):
    how: str
    result: Result | None
    at: datetime


class Table(Struct, frozen=True, omit_defaults=True):
    position: Position
    seats: tuple[SeatState, ...]
    turn_seconds: int | None
    on_timeout: str
    set_deal: bool
    #: When the current turn began.
    opened_at: datetime
    #: The latest turn of each seat, oldest first.
    recent: tuple[Played, ...] = ()
    clock: ClockState = ClockState()
    paused: bool = False
    #: The seats that would end the game unscored.
    end_votes: tuple[int, ...] = ()
    ending: Ending | None = None
    #: The name of the rules that its events are read by.
    ruleset: str = "base"
    allows_undo: bool = True
    #: How many undos there have been, and the turn of the last.
    undos: int = 0
    undone_turn: int = 0

    @property
    def turn(self) -> int:
        return self.position.turn

    @property
    def mover(self) -> int:
        return self.position.mover

    @property
    def status(self) -> str:
        return "over" if self.ending else "paused" if self.paused else "running"

    @property
    def left_seats(self) -> list[int]:
        """Those that resigned or forfeited."""
        return [number for number, seat in enumerate(self.seats) if seat.left]

    @property
    def bot_to_move(self) -> str | None:
        """The level of the bot that should play this turn, if one should."""
        seat = self.seats[self.mover]
        if self.status != "running" or (seat.is_present and self.clock.stage != Stage.OVERDUE):
            return None
        return seat.bot or STAND_IN

    @property
    def waits_for(self) -> int | None:
        """The seat of the person who may play this turn. A late move stands until the stand-in's is in."""
        return self.mover if self.status == "running" and self.seats[self.mover].is_present else None

    @property
    def forfeits(self) -> bool:
        """Whoever runs out of time leaves the game. A clock that the others imposed never does that."""
        return self.on_timeout == "forfeit" and bool(self.turn_seconds)

    @property
    def allowance(self) -> timedelta | None:
        """The time that a person has for this turn, if it has a clock."""
        seconds = self.turn_seconds or self.seats[self.mover].imposed_seconds
        return timedelta(seconds=seconds) if seconds and self.waits_for is not None else None

    @property
    def due_at(self) -> datetime | None:
        """When the clock next needs a look."""
        clock = self.clock
        times = {
            Stage.RUNNING: clock.remind_at or clock.last_call_at,
            Stage.WARNED: clock.deadline,
            Stage.STOPPED: clock.stopped_until,
        }
        return times.get(clock.stage) if self.allowance else None
