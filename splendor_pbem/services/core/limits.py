"""Rate limits, kept in the database so that they hold across processes. None ever applies to a move."""

import math
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy.orm import Session

from splendor_pbem.board.times import Span
from splendor_pbem.refusals import TooOften
from splendor_pbem.store.database import upsert
from splendor_pbem.store.models import RateCount

_HOUR, _DAY = timedelta(hours=1), timedelta(days=1)


class Limit(NamedTuple):
    most: int
    window: timedelta
    #: The refusal's code.
    code: str


SIGN_INS_TO_ADDRESS = Limit(5, timedelta(minutes=15), "too_many_sign_ins_to_address")
# Lower than the next, so that one client can't use up an address's daily limit.
SIGN_INS_FROM_CLIENT_TO_ADDRESS = Limit(10, _DAY, "too_many_sign_ins_from_client_to_address")
SIGN_INS_TO_ADDRESS_DAILY = Limit(30, _DAY, "too_many_sign_ins_to_address_daily")
SIGN_INS_FROM_CLIENT = Limit(30, _HOUR, "too_many_sign_ins_from_client")
INVITES_FROM_PLAYER = Limit(30, _DAY, "too_many_invites_from_player")
INVITES_FROM_CLIENT = Limit(60, _DAY, "too_many_invites_from_client")
INVITES_FROM_PLAYER_TO_ADDRESS = Limit(6, _DAY, "too_many_invites_from_player_to_address")
INVITES_TO_ADDRESS = Limit(15, _DAY, "too_many_invites_to_address")
NEW_GAMES = Limit(40, _DAY, "too_many_new_games")
ADDRESS_CHANGES = Limit(5, _DAY, "too_many_address_changes")
OLD_ADDRESS_GUESSES = Limit(5, _DAY, "too_many_guesses")
PAUSE_OFFERS = Limit(5, _DAY, "too_many_pause_offers")
CHANNEL_TESTS = Limit(20, _HOUR, "too_many_channel_tests")
FRESH_LINKS = Limit(10, _DAY, "too_many_fresh_links")
UPLOADS = Limit(100, _DAY, "too_many_uploads")
REVIEWS = Limit(30, _HOUR, "too_many_reviews")
REMARKS = Limit(60, _HOUR, "too_many_remarks")
LAST_WORDS = Limit(10, _DAY, "too_many_last_words")


def spend(session: Session, limit: Limit, who: object, now: datetime) -> None:
    """Count one more, or refuse. The count is undone with the transaction."""
    if count(session, f"{limit.code}:{who}", limit.window, now) > limit.most:
        seconds = math.ceil((_end_of(limit.window, now) - now).total_seconds())
        raise TooOften(limit.code, seconds=seconds, wait=Span(60 * math.ceil(seconds / 60)))


def count(session: Session, what: str, window: timedelta, now: datetime) -> int:
    """How often it has been done in this window, with this time."""
    key = sha256(what.encode()).hexdigest()[:32]
    insert = upsert(RateCount).values(key=key, ends_at=_end_of(window, now), count=1)
    counting = insert.on_conflict_do_update(index_elements=["key", "ends_at"], set_={"count": RateCount.count + 1})
    return session.scalars(counting.returning(RateCount.count)).one()


def _end_of(window: timedelta, now: datetime) -> datetime:
    length = window.total_seconds()
    return datetime.fromtimestamp((now.timestamp() // length + 1) * length, UTC)
