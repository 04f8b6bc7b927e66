"""Waits that all senders share, by name: for the mail server, and for recipients who are slow."""

from datetime import datetime

from sqlalchemy import bindparam, delete, select, update
from sqlalchemy.orm import Session

from splendor_pbem.store.database import upsert
from splendor_pbem.store.models import Backoff

SERVER = "server"
#: Followed by the game or league that the sweep has had to put off.
SKIPPED = "skipped:"
# Built once, since they run for every mail.
_NAMED = select(Backoff).where(Backoff.name.in_(bindparam("names"))).execution_options(populate_existing=True)
_ANY = select(select(Backoff.name).exists())
_SERVER_WAIT = select(Backoff.until).filter_by(name=SERVER).with_for_update()


def find(session: Session, *names: str) -> dict[str, Backoff]:
    return {each.name: each for each in session.scalars(_NAMED, {"names": names})}


def any_exist(session: Session) -> bool:
    """Usually none does, which spares each mail two other queries."""
    return bool(session.connection().scalar(_ANY))


def server_wait(session: Session) -> datetime | None:
    """When the mail server may be tried again, if it has failed. Locked, so that only one sender does."""
    return session.scalar(_SERVER_WAIT)


def any_under(session: Session, prefix: str) -> bool:
    return session.scalar(select(Backoff).where(Backoff.name.startswith(prefix, autoescape=True)).limit(1)) is not None


def put(session: Session, name: str, until: datetime, now: datetime, error: str | None = None) -> None:
    insert = upsert(Backoff).values(name=name, since=now, until=until, error=error)
    session.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"until": until, "error": error}))


def take(session: Session, name: str, until: datetime, now: datetime) -> bool:
    """Start a new wait, for one caller only, if the last one is over."""
    insert = upsert(Backoff).values(name=name, since=now, until=until)
    taken = insert.on_conflict_do_update(index_elements=["name"], set_={"until": until}, where=Backoff.until <= now)
    return session.execute(taken.returning(Backoff.name)).first() is not None


def clear(session: Session, *names: str) -> None:
    session.execute(delete(Backoff).where(Backoff.name.in_(names)))


def end_all(session: Session, now: datetime) -> None:
    """Everything may be tried now, and is still known to have failed."""
    session.execute(update(Backoff).values(since=now, until=now))
