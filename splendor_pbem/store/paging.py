"""Lists a page at a time, by id, so that a row which is added meanwhile shifts nothing."""

from collections.abc import Sequence
from typing import TypeVar

from sqlalchemy import Select
from sqlalchemy.orm import InstrumentedAttribute, Session

_Row = TypeVar("_Row")


def page(
    session: Session, query: Select[_Row], key: InstrumentedAttribute[int], after: int, limit: int
) -> tuple[Sequence[_Row], int | None]:
    """Also the `after` of the next page, if there is one."""
    rows = session.scalars(query.where(key > after).order_by(key).limit(limit + 1)).all()
    return rows[:limit], getattr(rows[limit - 1], key.key) if len(rows) > limit else None
