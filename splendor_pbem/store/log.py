"""The event log: appended to, and never changed."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import Row, insert, select
from sqlalchemy.orm import Session

from splendor_pbem.store.models import Game, StoredEvent

_APPEND = insert(StoredEvent)


def append(session: Session, game: Game, events: Sequence[tuple[str, int, str]], at: datetime) -> None:
    """Add events, each a kind, a version and its data, to a locked game."""
    rows = [
        {"game_id": game.id, "sequence": sequence, "kind": kind, "version": version, "at": at, "data": data}
        for sequence, (kind, version, data) in enumerate(events, game.sequence + 1)
    ]
    session.connection().execute(_APPEND, rows)
    game.sequence += len(rows)


def read(session: Session, game: Game, only: Collection[str] = ()) -> Sequence[Row[str, int, str, datetime]]:
    """The whole log, or `only` the events of some kinds."""
    columns = select(StoredEvent.kind, StoredEvent.version, StoredEvent.data, StoredEvent.at)
    if only:
        columns = columns.where(StoredEvent.kind.in_(only))
    return session.execute(columns.where(StoredEvent.game_id == game.id).order_by(StoredEvent.sequence)).all()
