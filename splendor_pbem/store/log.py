"""The event log: appended to, and never changed."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import Row, bindparam, insert, select
from sqlalchemy.orm import Session

from splendor_pbem.store.models import Game, StoredEvent

# Built once, since every turn mail runs it.
_LOCKED_GAMES = (
    select(Game).where(Game.id.in_(bindparam("ids", expanding=True))).order_by(Game.id).with_for_update(key_share=True)
).execution_options(populate_existing=True)


def lock_game(session: Session, game_id: int) -> Game:
    """Every write starts here. SQLite's writer already holds the whole database."""
    session.flush()
    query = select(Game).where(Game.id == game_id).with_for_update(key_share=True)
    return session.scalars(query.execution_options(populate_existing=True)).one()


def lock_games(session: Session, game_ids: Collection[int | None]) -> dict[int | None, Game]:
    """Those that exist, by id. It is for the start of a transaction."""
    if not game_ids:
        return {}
    return {game.id: game for game in session.scalars(_LOCKED_GAMES, {"ids": list(game_ids)})}


def append(session: Session, game: Game, events: Sequence[tuple[str, int, str]], at: datetime) -> None:
    """Add events, each a kind, a version and its data, to a locked game."""
    rows = [
        {"game_id": game.id, "sequence": sequence, "kind": kind, "version": version, "at": at, "data": data}
        for sequence, (kind, version, data) in enumerate(events, game.sequence + 1)
    ]
    session.connection().execute(insert(StoredEvent), rows)
    game.sequence += len(rows)


def read(session: Session, game: Game, only: Collection[str] = ()) -> Sequence[Row[str, int, str, datetime]]:
    """The whole log, or `only` the events of some kinds."""
    columns = select(StoredEvent.kind, StoredEvent.version, StoredEvent.data, StoredEvent.at)
    if only:
        columns = columns.where(StoredEvent.kind.in_(only))
    return session.execute(columns.where(StoredEvent.game_id == game.id).order_by(StoredEvent.sequence)).all()
