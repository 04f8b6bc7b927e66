"""Loading and locking a game together with its seats and their players. Every turn does it five times."""

from collections.abc import Collection

from sqlalchemy import ColumnElement, bindparam, select
from sqlalchemy.orm import Session, joinedload

from splendor_pbem.store.database import is_sqlite
from splendor_pbem.store.models import Game, Seat


class _Lookup:
    """Its queries are built once, since building one takes longer than running it."""

    def __init__(self, condition: ColumnElement[bool]) -> None:
        self._lock = select(Game.id).where(condition).order_by(Game.id).with_for_update(key_share=True)
        self._load = select(Game).where(condition).options(joinedload(Game.seats))
        self._reload = self._load.execution_options(populate_existing=True)

    def games(self, session: Session, key: object, *, lock: bool) -> list[Game]:
        # SQLite's writer already holds the whole database. On PostgreSQL, a query that waits for a lock would join
        # the seats as they were before it waited.
        if lock and not is_sqlite():
            session.flush()
            session.connection().execute(self._lock, {"key": key})
        rows = session.scalars(self._reload if lock else self._load, {"key": key})
        return list(rows.unique())


_BY_ID = _Lookup(Game.id == bindparam("key"))
_BY_IDS = _Lookup(Game.id.in_(bindparam("key", expanding=True)))
_BY_PUBLIC_ID = _Lookup(Game.public_id == bindparam("key"))
_BY_SEAT = _Lookup(Game.id == select(Seat.game_id).filter_by(id=bindparam("key")).correlate(None).scalar_subquery())


def by_id(session: Session, game_id: int) -> Game | None:
    return next(iter(_BY_ID.games(session, game_id, lock=False)), None)


def by_public_id(session: Session, public_id: str, *, lock: bool) -> Game | None:
    return next(iter(_BY_PUBLIC_ID.games(session, public_id, lock=lock)), None)


def by_seat(session: Session, seat_id: int, *, lock: bool) -> Game | None:
    return next(iter(_BY_SEAT.games(session, seat_id, lock=lock)), None)


def lock_game(session: Session, game_id: int) -> Game:
    """Every write starts with a lock."""
    [game] = _BY_ID.games(session, game_id, lock=True)
    return game


def lock_games(session: Session, game_ids: Collection[int | None]) -> dict[int | None, Game]:
    """Those that exist, by id."""
    return {game.id: game for game in _BY_IDS.games(session, list(game_ids), lock=True)} if game_ids else {}
