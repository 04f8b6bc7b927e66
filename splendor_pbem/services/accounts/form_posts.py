"""Remembering which forms have been sent, and what they were answered."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, update

from splendor_pbem.store.database import upsert
from splendor_pbem.store.models import FormPost
from splendor_pbem.store.transactions import reading, writing


def claim(digest: str, now: datetime) -> bool:
    """True for the one request that may act."""
    with writing() as session:
        insert = upsert(FormPost).values(digest=digest, at=now).on_conflict_do_nothing()
        return session.scalar(insert.returning(FormPost.digest)) is not None


def answer_to(digest: str) -> dict[str, Any] | None:
    with reading() as session:
        return post.answer if (post := session.get(FormPost, digest)) else None


def record_answer(digest: str, answer: dict[str, Any]) -> None:
    with writing() as session:
        session.execute(update(FormPost).filter_by(digest=digest).values(answer=answer))


def release(digest: str) -> None:
    """It changed nothing, so it may be sent again."""
    with writing() as session:
        session.execute(delete(FormPost).filter_by(digest=digest))
