"""What is wrong just now, and the one mail that tells the host once it has been wrong for an hour."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from splendor_pbem.i18n import CodedMessage, coded
from splendor_pbem.services.core import notify, players
from splendor_pbem.services.core.keys import masked
from splendor_pbem.services.core.notifications import Alert
from splendor_pbem.services.core.stored_messages import message_to_json
from splendor_pbem.store import backoffs, outbox
from splendor_pbem.store.database import upsert
from splendor_pbem.store.markers import last_heartbeat
from splendor_pbem.store.models import Backoff, Heartbeat
from splendor_pbem.store.transactions import reading, writing

_ALERT_AFTER = timedelta(hours=1)
_LATE = timedelta(minutes=10)
_SEEN = "trouble:"


def troubles(now: datetime) -> list[CodedMessage]:
    with reading() as session:
        return _troubles(session, now)


def alert_admins(addresses: list[str], now: datetime) -> None:
    with writing() as session:
        found = {_SEEN + each.code: each for each in _troubles(session, now)}
        session.execute(delete(Heartbeat).where(Heartbeat.name.startswith(_SEEN), Heartbeat.name.not_in(found)))
        for name, trouble in found.items():
            session.execute(upsert(Heartbeat).values(name=name, at=now).on_conflict_do_nothing())
            if (since := last_heartbeat(session, name)) and now - since >= _ALERT_AFTER:
                for address in addresses:
                    admin = players.find_or_add_player(session, address, now)
                    admin.is_confirmed = True
                    mail = Alert(message_to_json(trouble), since)
                    notify.queue_notification(session, admin.id, mail, f"{name}:{since}", now)


def _troubles(session: Session, now: datetime) -> list[CodedMessage]:
    failing = backoffs.find(session, backoffs.SERVER, "inbox", "backup")
    found = [coded(f"failing_{name}", cause=masked(each.error or "")) for name, each in sorted(failing.items())]
    if backoffs.SERVER not in failing and (stuck := session.scalar(select(func.count()).where(outbox.is_stuck(now)))):
        found.append(coded("trouble_stuck_mail", num=stuck))
    skipped = select(Backoff.name).where(Backoff.name.startswith(backoffs.SKIPPED), Backoff.until > now - _LATE)
    if names := session.scalars(skipped.order_by(Backoff.name).limit(5)).all():
        found.append(coded("trouble_skipped", names=", ".join(name.removeprefix(backoffs.SKIPPED) for name in names)))
    if (swept_at := last_heartbeat(session, "sweep")) and now - swept_at > _LATE:
        found.append(coded("trouble_no_sweep"))
    return found
