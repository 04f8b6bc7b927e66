"""The queue of mail to send. A row commits with its cause, and stays due until it has an outcome."""

import secrets
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import ColumnElement, Executable, bindparam, func, select, update
from sqlalchemy.orm import Session, aliased

from splendor_pbem.store.backoffs import SERVER
from splendor_pbem.store.database import is_sqlite, upsert, wake_after_commit
from splendor_pbem.store.models import Backoff, OutboxRow, Seat
from splendor_pbem.text import shortened

_DIGEST_LOCK = 0x53504C47
#: The outcome of what was sent before a player's address changed. A report on it says nothing of the new one.
TO_OLD_ADDRESS = "readdressed"
SERVER_ERROR = select(Backoff.error).filter_by(name=SERVER).scalar_subquery()
_LATE = timedelta(minutes=1)
_YOUNG = timedelta(minutes=10)
_LONGEST_PAUSE, _LONGEST_PAUSE_WHEN_REFUSED = timedelta(minutes=15), timedelta(hours=2)


def _is_leased(row: type[OutboxRow]) -> ColumnElement[bool]:
    return (row.attempts > 0) & (row.due_at > bindparam("now")) & row.error.is_(None)


# These run for every mail, and building a query takes longer than running it.
_IS_URGENT = OutboxRow.priority < bindparam("digest_priority")
# With all the priorities named, the index is entered once for each, and mail held for later is never read.
_DUE = (
    select(OutboxRow.id)
    .where(OutboxRow.priority.in_(bindparam("priorities", expanding=True)), OutboxRow.due_at <= bindparam("now"))
    .order_by(OutboxRow.priority, OutboxRow.due_at)
    .limit(1)
    .with_for_update(skip_locked=True)
)
_DUE_QUERIES = _DUE, _DUE.where(_IS_URGENT)
_OTHER = aliased(OutboxRow)
# A row that is held for quiet hours has a `queued_at` ahead.
_LEASED_COUNT = select(func.count()).where(
    _OTHER.player_id == OutboxRow.player_id,
    _OTHER.outcome.is_(None),
    _OTHER.queued_at <= bindparam("now"),
    _OTHER.priority < bindparam("digest_priority"),
    _is_leased(_OTHER),
)
_WITH_LEASED_COUNT = select(OutboxRow, _LEASED_COUNT.scalar_subquery()).filter_by(id=bindparam("id"))
_DIGEST_ROWS = (
    select(OutboxRow.id)
    .filter_by(player_id=bindparam("player_id"), priority=bindparam("priority"), outcome=None)
    .where(OutboxRow.id != bindparam("id"), ~_is_leased(OutboxRow))
    .order_by(OutboxRow.id)
    .limit(bindparam("limit"))
    .with_for_update(skip_locked=True)
)
_LOCKED_ROWS = (
    select(OutboxRow).where(OutboxRow.id.in_(bindparam("ids", expanding=True))).order_by(OutboxRow.id).with_for_update()
)


@cache
def _add_statement(dialect: str) -> Executable:
    unique = ["cause", "kind", "player_id"]
    return upsert(OutboxRow).on_conflict_do_nothing(index_elements=unique).returning(OutboxRow.id)


def add(session: Session, due_at: datetime, **columns: object) -> bool:
    """False if the same cause has already queued this kind for this player."""
    row = columns | {"token": secrets.token_hex(12), "owed_since": due_at, "due_at": due_at, "attempts": 0}
    wake_after_commit(session, "mail")
    connection = session.connection()
    return connection.execute(_add_statement(connection.dialect.name), row).first() is not None


def least_tried(session: Session, now: datetime, busy: Collection[int]) -> int | None:
    """For trying a server that has failed. Each due row has its turn, in case the fault lay with one recipient."""
    query = select(OutboxRow.id).where(OutboxRow.due_at <= now, OutboxRow.player_id.not_in(busy))
    query = query.order_by(OutboxRow.attempts, OutboxRow.priority, OutboxRow.id)
    return session.scalar(query.limit(1).with_for_update(skip_locked=True))


def next_due(
    session: Session, now: datetime, priorities: Sequence[int], digest_priority: int, busy: Collection[int]
) -> int | None:
    """The id of the most urgent row that no other sender holds, and is not for a `busy` player. Locked.

    Rows of the priority `digest_priority` and later are claimed by one sender at a time, so that a digest is whole.
    """
    given = {"now": now, "priorities": priorities, "digest_priority": digest_priority}
    query, urgent_query = (each.where(OutboxRow.player_id.not_in(busy)) if busy else each for each in _DUE_QUERIES)
    connection = session.connection()
    if not is_sqlite():
        if urgent := connection.scalar(urgent_query, given):
            return urgent
        connection.execute(select(func.pg_advisory_xact_lock(_DIGEST_LOCK)))
    return connection.scalar(query, given)


def digest_rows(session: Session, row: OutboxRow, now: datetime, limit: int) -> list[int]:
    """The ids of the player's other mails of this priority, due or not, which no sender holds. Locked."""
    given = {"id": row.id, "player_id": row.player_id, "priority": row.priority, "now": now, "limit": limit}
    return list(session.connection().scalars(_DIGEST_ROWS, given))


def with_leased_count(session: Session, row_id: int, now: datetime, digest_priority: int) -> tuple[OutboxRow, int]:
    """The row, and how many mails to its player are being sent, apart from a digest."""
    given = {"id": row_id, "now": now, "digest_priority": digest_priority}
    row, count = session.execute(_WITH_LEASED_COUNT, given).one()
    return row, count


def lock_rows(session: Session, ids: Sequence[int]) -> Sequence[OutboxRow]:
    return session.scalars(_LOCKED_ROWS, {"ids": ids}).all()


def hold(row: OutboxRow, until: datetime) -> None:
    row.due_at = row.queued_at = until


def reschedule(session: Session, player_id: int, priority: int, due_at: datetime) -> None:
    """The player's mails of that priority that no sender has tried."""
    untried = update(OutboxRow).filter_by(player_id=player_id, priority=priority, outcome=None, attempts=0)
    session.execute(untried.values(due_at=due_at, queued_at=due_at))
    wake_after_commit(session, "mail")


def lease_time(row: OutboxRow, now: datetime) -> timedelta:
    # A young mail is tried again within a minute of a crash. An old one may be waiting on a very slow server.
    return timedelta(seconds=50 if now - row.queued_at < _YOUNG else 300)


def lease(row: OutboxRow, now: datetime) -> float:
    """Hold the row for one attempt, and give the seconds that the attempt may take: less than the lease."""
    if row.failed_since and row.due_at and now - row.due_at > _YOUNG:
        # Time in which we didn't try doesn't count against the recipient.
        row.failed_since += now - row.due_at
    row.due_at = now + lease_time(row, now)
    row.attempts, row.error = row.attempts + 1, None
    return lease_time(row, now).total_seconds() - 10


def next_try(since: datetime, now: datetime, attempts: int = 5, longest: timedelta = _LONGEST_PAUSE) -> datetime:
    if now - since < _YOUNG:
        return now + timedelta(seconds=min(30, 2 ** min(attempts, 5)))
    return now + min((now - since) / 10, longest)


def put_off(row: OutboxRow, error: str, now: datetime, *, is_refusal: bool = False) -> None:
    longest = _LONGEST_PAUSE_WHEN_REFUSED if is_refusal else _LONGEST_PAUSE
    row.due_at, row.error = next_try(row.failed_since or row.queued_at, now, row.attempts, longest), error


def put_off_broken(session: Session, row_id: int, now: datetime, fault: Exception) -> None:
    """By id, since the row itself may be what can't be read."""
    due_at = next_try(session.scalars(select(OutboxRow.queued_at).filter_by(id=row_id)).one(), now)
    error = shortened(f"It can't be prepared: {fault!r}", 300)
    session.execute(update(OutboxRow).filter_by(id=row_id, outcome=None).values(due_at=due_at, error=error))


def finish(row: OutboxRow, outcome: str, error: str | None = None) -> None:
    row.due_at, row.outcome, row.error = None, outcome, error


def drop_unsent(session: Session, game_id: int, from_turn: int, kinds: Collection[str]) -> set[tuple[int, str]]:
    """Gives the player and the kind of each dropped mail that no sender had tried."""
    players = select(Seat.player_id).filter_by(game_id=game_id)
    query = update(OutboxRow).filter_by(game_id=game_id, outcome=None).values(due_at=None, outcome="dropped")
    query = query.where(OutboxRow.player_id.in_(players), OutboxRow.turn >= from_turn, OutboxRow.kind.in_(kinds))
    dropped = session.execute(query.returning(OutboxRow.player_id, OutboxRow.kind, OutboxRow.attempts))
    return {(player_id, kind) for player_id, kind, attempts in dropped if not attempts}


def oldest_unsent(session: Session) -> datetime | None:
    return session.scalar(select(func.min(OutboxRow.queued_at)).where(OutboxRow.due_at.is_not(None)))


def is_stuck(now: datetime) -> ColumnElement[bool]:
    """It has failed and will be tried again, or it waits for the server, or no sender has come for it."""
    is_waiting = (OutboxRow.due_at < now - _LATE) | ((OutboxRow.due_at <= now) & SERVER_ERROR.is_not(None))
    return OutboxRow.due_at.is_not(None) & (OutboxRow.error.is_not(None) | is_waiting)
