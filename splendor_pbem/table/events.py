"""The facts of a game, as they are stored. They hold seat numbers and no typed text.

A stored event never changes. To change a shape, raise the class's `version` and add to `codec.UPGRADES`.
"""

from datetime import datetime
from typing import Any, ClassVar

from msgspec import Struct


class Event(Struct, frozen=True, omit_defaults=True):
    kind: ClassVar[str]
    version: ClassVar[int] = 1


class Started(Event, frozen=True):
    kind = "started"
    ruleset: str
    #: As in a record: players, decks and nobles.
    deal: dict[str, Any]
    #: For each seat, its bot's level, or None for a person.
    bots: tuple[str | None, ...]
    turn_seconds: int | None
    on_timeout: str
    #: The deal was chosen and not shuffled, so somebody may know it.
    set_deal: bool = False
    allows_undo: bool = True


class Moved(Event, frozen=True):
    kind = "moved"
    seat: int
    #: As in a record, with every choice written out.
    move: dict[str, Any]
    by: str


class Undone(Event, frozen=True):
    """The move of this turn is taken back, with any that bots have made since."""

    kind = "undone"
    seat: int
    turn: int


class Ended(Event, frozen=True):
    kind = "ended"
    #: "goal", "passes", "abandoned" (one seat is left), or with no score "unscored" or "host".
    how: str
    #: Each seat's place, from 1. Empty when unscored.
    places: tuple[int, ...] = ()


class ClockSet(Event, frozen=True):
    kind = "clock-set"
    deadline: datetime
    last_call_at: datetime
    #: "told", "more-time", "holiday-over", "quiet-hours", "outage" or "reachable" (mail reaches the player again).
    why: str
    remind_at: datetime | None = None
    #: The seat that gave more time.
    by: int | None = None


class ClockStopped(Event, frozen=True):
    kind = "clock-stopped"
    until: datetime
    seconds_left: float


class ClockImposed(Event, frozen=True):
    kind = "clock-imposed"
    seat: int
    seconds: int
    #: None is the game's league.
    by: int | None


class Reminded(Event, frozen=True):
    kind = "reminded"


class LastCalled(Event, frozen=True):
    """The last call is in the outbox. Nothing more happens until it has left."""

    kind = "last-called"


class Warned(Event, frozen=True):
    kind = "warned"
    deadline: datetime
    #: False if the last call could not be sent, because mail to the player is stopped or bounces.
    reached: bool


class MailUndelivered(Event, frozen=True):
    """A mail that the clock counted on was refused after all, or is from before a restore. It will be sent again."""

    kind = "unheard"
    #: "turn" or "last-call".
    mail: str


class TimedOut(Event, frozen=True):
    kind = "timed-out"
    seat: int


class Nudged(Event, frozen=True):
    kind = "nudged"
    by: int


class SeatTakenOver(Event, frozen=True):
    kind = "seat-taken-over"
    seat: int


class SeatReclaimed(Event, frozen=True):
    kind = "seat-reclaimed"
    seat: int


class Left(Event, frozen=True):
    kind = "left"
    seat: int
    #: "resigned" or "forfeited".
    why: str


class EndVoted(Event, frozen=True):
    kind = "end-voted"
    seat: int
    agrees: bool


class Paused(Event, frozen=True):
    kind = "paused"


class Resumed(Event, frozen=True):
    kind = "woken"
