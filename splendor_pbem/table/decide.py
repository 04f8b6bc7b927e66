"""From a command to its events, with all that follows from them."""

from collections.abc import Collection
from datetime import datetime
from typing import Protocol

from splendor_pbem.refusals import Stale
from splendor_pbem.rules import Deal, Position
from splendor_pbem.rules.records import MAX_TURNS, RULESET, deal_to_json
from splendor_pbem.table.events import Ended, Event, Paused, Resumed, Started
from splendor_pbem.table.evolve import evolve_all
from splendor_pbem.table.state import Table


class Command(Protocol):
    def events(self, table: Table, now: datetime) -> list[Event]: ...


def decide(table: Table, command: Command, now: datetime) -> list[Event]:
    """Raises a Refusal if the command can't be carried out."""
    if table.ending:
        raise Stale("game_ended")
    events = command.events(table, now)
    return events + _consequences(evolve_all(table, events, now))


def start(
    deal: Deal,
    bots: tuple[str | None, ...],
    turn_seconds: int | None,
    on_timeout: str,
    *,
    set_deal: bool = False,
    allows_undo: bool = True,
) -> Started:
    return Started(RULESET, deal_to_json(deal), bots, turn_seconds, on_timeout, set_deal, allows_undo)


def scored_end(position: Position, left: Collection[int]) -> Ended | None:
    """How the game has ended by the rules, if it has. `left` holds the seats that resigned or forfeited."""
    if position.over:
        return Ended("goal" if position.goal_reached else "passes", position.result(left).places)
    return Ended("abandoned", position.result(left).places) if len(left) == len(position.hands) - 1 else None


def _consequences(table: Table) -> list[Event]:
    if table.ending:
        return []
    if end := scored_end(table.position, table.left_seats):
        return [end]
    people = {number for number, seat in enumerate(table.seats) if seat.is_person}
    if table.turn > MAX_TURNS or (people and people <= set(table.end_votes)):
        return [Ended("unscored")]
    everyone_is_away = bool(people) and not any(seat.is_present for seat in table.seats)
    if everyone_is_away != table.paused:
        return [Paused() if everyone_is_away else Resumed()]
    return []
