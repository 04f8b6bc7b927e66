"""The one gate for hidden things. A view is built from what may be seen, so a new field starts hidden."""

from datetime import datetime, timedelta

from msgspec import Struct

from splendor_pbem.rules import GOAL, Position
from splendor_pbem.rules.cards import BACKS
from splendor_pbem.table.evolve import Log, replay_events
from splendor_pbem.table.rulesets import RULESETS
from splendor_pbem.table.state import ClockState, Ending, Played, SeatState, Table
from splendor_pbem.table.undo import undoable_turn


class View(Struct, frozen=True):
    #: Whose view it is. None is a spectator's.
    seat: int | None
    position: Position
    seats: tuple[SeatState, ...]
    recent: tuple[Played, ...]
    status: str
    ending: Ending | None
    waits_for: int | None
    opened_at: datetime
    turn_seconds: int | None
    on_timeout: str
    set_deal: bool
    clock: ClockState
    allowance: timedelta | None
    end_votes: tuple[int, ...]
    goal: int
    forfeits: bool
    #: The turn whose move this seat could take back now.
    undoable_turn: int | None

    @property
    def left_seats(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.left]


def view(table: Table, seat: int | None, *, game_over: bool = False) -> View:
    """What `seat` may see. Once a game is over nothing is hidden: `game_over` says so of an earlier table."""
    is_open = game_over or table.ending is not None
    return View(
        seat=seat,
        position=table.position if is_open else table.position.seen_by(seat),
        seats=table.seats,
        recent=table.recent if is_open else tuple(_seen_by(seat, played) for played in table.recent),
        status=table.status,
        ending=table.ending,
        waits_for=table.waits_for,
        opened_at=table.opened_at,
        turn_seconds=table.turn_seconds,
        on_timeout=table.on_timeout,
        set_deal=table.set_deal,
        clock=table.clock,
        allowance=table.allowance,
        end_votes=table.end_votes,
        goal=RULESETS[table.ruleset].goal if is_open else GOAL,
        forfeits=table.forfeits,
        undoable_turn=None if seat is None else undoable_turn(table, seat),
    )


def tables_by_turn(log: Log) -> list[Table]:
    """The table after 0, 1, 2... turns, each as it stood just before the next move."""
    tables: list[Table] = []
    for _, table in replay_events(log):
        tables[table.turn - 1 :] = [table]
    return tables


def history(tables: list[Table], seat: int | None) -> tuple[Played, ...]:
    """Every turn so far, as `seat` may know it."""
    is_open = tables[-1].ending is not None
    return tuple(table.recent[-1] if is_open else _seen_by(seat, table.recent[-1]) for table in tables[1:])


def _seen_by(seat: int | None, played: Played) -> Played:
    return Played(
        turn=played.turn,
        seat=played.seat,
        move=played.move,
        by=played.by,
        at=played.at,
        place=played.place,
        refill=played.refill,
        drawn=BACKS[played.drawn.level] if played.drawn and played.seat != seat else played.drawn,
        got_gold=played.got_gold,
    )
