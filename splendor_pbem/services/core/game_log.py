"""The one way in which a game changes: its events, its row and its notifications commit together."""

from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.rules import Replay, record_to_json
from splendor_pbem.rules.records import Json
from splendor_pbem.services.core import notify, results
from splendor_pbem.services.core.seats import names_at, plan_of
from splendor_pbem.store import log
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.models import Game
from splendor_pbem.table import codec
from splendor_pbem.table.commands import Play
from splendor_pbem.table.decide import Command, decide
from splendor_pbem.table.events import Event
from splendor_pbem.table.evolve import evolve_all, rebuild
from splendor_pbem.table.plans import outcome
from splendor_pbem.table.records import replay_of
from splendor_pbem.table.state import Stage, Table


def load_events(session: Session, game: Game, only: Collection[str] = ()) -> list[tuple[Event, datetime]]:
    return [(codec.decode_event(kind, version, data), at) for kind, version, data, at in log.read(session, game, only)]


def load_table(session: Session, game: Game) -> Table:
    if game.state and game.state_version == codec.TABLE_VERSION:
        return codec.decode_table(game.state)
    return rebuild(load_events(session, game))


def load_replay(session: Session, game: Game) -> Replay:
    return replay_of(load_events(session, game), game.name, tuple(map(str, names_at(game))))


def load_record_json(session: Session, game: Game) -> Json:
    record, _, result = load_replay(session, game)
    return record_to_json(record, result) | {"ruleset": load_table(session, game).ruleset}


def run_command(session: Session, game: Game, command: Command, now: datetime) -> Table:
    """Carry out a command on a locked game."""
    table = load_table(session, game)
    return record_events(session, game, table, decide(table, command, now), now)


def record_events(session: Session, game: Game, before: Table | None, events: list[Event], now: datetime) -> Table:
    """Append the events, and those of any plan whose turn they bring. Gives the table after them."""
    table = evolve_all(before, events, now) if before else rebuild((event, now) for event in events)
    while planned := _follow_plan(game, table, now):
        events, table = events + planned, evolve_all(table, planned, now)
    if events:
        save(session, game, events, table, now)
        notify.queue_for_events(session, game, before, events, table, now)
    return table


def save(session: Session, game: Game, events: Sequence[Event], table: Table, now: datetime) -> None:
    """Append events that lead to `table`, and tell nobody."""
    log.append(session, game, [(event.kind, event.version, codec.encode(event)) for event in events], now)
    for column, value in derived_columns(table).items():
        setattr(game, column, value)
    if table.ending:
        results.record_result(session, game, table, now)
    game.bot_due_at = now if table.bot_to_move else None
    if table.bot_to_move:
        wake_after_commit(session, "bots")


def _follow_plan(game: Game, table: Table, now: datetime) -> list[Event]:
    seat = game.seats[table.mover]
    plan = plan_of(seat, table.turn)
    if plan is None or plan.dropped or (plan.turn, seat.number) != (table.turn, table.waits_for):
        return []
    found = outcome(plan, table)
    if isinstance(found, str):
        seat.plan = msgspec.to_builtins(msgspec.structs.replace(plan, dropped=found))
        return []
    seat.plan = None
    return decide(table, Play(seat.number, table.turn, found, by="plan"), now)


def derived_columns(table: Table) -> dict[str, Any]:
    return {
        "status": table.status,
        "turn": table.turn,
        "undos": table.undos,
        "due_at": table.due_at,
        "due_is_deadline": table.clock.stage == Stage.WARNED,
        "state": codec.encode(table),
        "state_version": codec.TABLE_VERSION,
    }
