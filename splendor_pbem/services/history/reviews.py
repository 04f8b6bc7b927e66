"""Reviews of finished games. A game between people gets one as it ends, and any other when somebody asks."""

from datetime import datetime, timedelta

import msgspec
from msgspec import Struct
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden
from splendor_pbem.review.report import Review
from splendor_pbem.rules import Replay
from splendor_pbem.services.core import game_log, limits
from splendor_pbem.services.core.seats import find_started_game
from splendor_pbem.store import game_rows
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.models import Game, StoredReview
from splendor_pbem.store.transactions import reading, writing

LEASE = timedelta(minutes=1)
MOST_ATTEMPTS = 3


class ReviewStatus(Struct, frozen=True):
    #: From 0 to 1, or None if nobody has asked for a review.
    progress: float | None = None
    review: Review | None = None
    failed: bool = False


def review_status(game_id: str) -> ReviewStatus:
    with reading() as session:
        row = session.get(StoredReview, _finished_game(session, game_id).id)
        if row is None:
            return ReviewStatus()
        review = msgspec.json.decode(row.result, type=Review) if row.result else None
        return ReviewStatus(row.progress, review, failed=not (row.result or row.due_at))


def reviewed_game(game_id: str) -> Replay:
    with reading() as session:
        return game_log.load_replay(session, _finished_game(session, game_id))


def request_review(game_id: str, client: str, now: datetime) -> None:
    """Does nothing if the review is made or on its way."""
    with writing() as session:
        game = game_rows.lock_game(session, _finished_game(session, game_id).id)
        row = session.get(StoredReview, game.id) or StoredReview(game_id=game.id)
        if not (row.result or row.due_at):
            limits.spend(session, limits.REVIEWS, client, now)
            row.due_at, row.attempts, row.progress = now, 0, 0
            session.add(row)
            wake_after_commit(session, "reviews")


def claim(now: datetime) -> int | None:
    """Lease a review that is due, and give its game's id. One that has failed too often is given up."""
    with writing() as session:
        query = select(StoredReview).where(StoredReview.due_at <= now).order_by(StoredReview.due_at).limit(1)
        while row := session.scalar(query.with_for_update(skip_locked=True)):
            row.attempts += 1
            row.due_at = now + LEASE if row.attempts <= MOST_ATTEMPTS else None
            if row.due_at:
                return row.game_id
        return None


def game_to_review(game_id: int) -> Replay:
    with reading() as session:
        return game_log.load_replay(session, session.get_one(Game, game_id))


def report_progress(game_id: int, share: float, now: datetime) -> None:
    """This renews the lease."""
    _update(game_id, progress=share, due_at=now + LEASE)


def postpone(game_id: int, until: datetime) -> None:
    _update(game_id, due_at=until)


def save_review(game_id: int, review: Review) -> None:
    _update(game_id, progress=1, due_at=None, result=msgspec.json.encode(review).decode())


def _update(game_id: int, **values: object) -> None:
    with writing() as session:
        session.execute(update(StoredReview).filter_by(game_id=game_id, result=None).values(values))


def _finished_game(session: Session, game_id: str) -> Game:
    game = find_started_game(session, game_id)
    if game.status != "over":
        raise Forbidden("review_before_end")
    return game
