"""Small rows that jobs leave for each other: when one last ran, and which incoming mails have been handled."""

from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from splendor_pbem.store.database import upsert
from splendor_pbem.store.models import Heartbeat, Inbound


def record_heartbeat(session: Session, name: str, now: datetime) -> None:
    insert = upsert(Heartbeat).values(name=name, at=now)
    session.execute(insert.on_conflict_do_update(index_elements=["name"], set_={"at": now}))


def last_heartbeat(session: Session, name: str) -> datetime | None:
    return session.scalar(select(Heartbeat.at).where(Heartbeat.name == name))


def take_turn(session: Session, name: str, every: timedelta, now: datetime) -> bool:
    """True for one caller in each period. The first period begins with the first call."""
    session.execute(upsert(Heartbeat).values(name=name, at=now).on_conflict_do_nothing())
    # A time far ahead was written by a system clock that has since been put right.
    is_over = (Heartbeat.at <= now - every) | (Heartbeat.at > now + every)
    taken = update(Heartbeat).filter_by(name=name).where(is_over).values(at=now)
    return session.scalar(taken.returning(Heartbeat.name)) is not None


def is_overdue(heartbeat: datetime, every_seconds: float, now: datetime) -> bool:
    """Whether so long has passed since a heartbeat that its process must have been down."""
    return now - heartbeat > timedelta(seconds=3 * every_seconds + 2)


def is_first_arrival(session: Session, identity: str, now: datetime, **columns: object) -> bool:
    """Call it in the transaction that acts on the mail, so that it acts exactly once."""
    insert = upsert(Inbound).values(digest=identity_hash(identity), at=now, **columns).on_conflict_do_nothing()
    return session.execute(insert.returning(Inbound.id)).first() is not None


def record_outcome(session: Session, identity: str, player_id: int, sender: str, outcome: str) -> None:
    """What became of a player's mail, for the host. It holds none of their words."""
    arrival = update(Inbound).filter_by(digest=identity_hash(identity))
    session.execute(arrival.values(player_id=player_id, sender=sender[:254], outcome=outcome))


def identity_hash(identity: str) -> str:
    return sha256(identity.encode(errors="replace")).hexdigest()[:40]
