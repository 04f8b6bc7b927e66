"""Undoing one piece of a transaction's work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Unavailable, logged_failure
from splendor_pbem.store.database import database_faults_explained


@contextmanager
def isolated(session: Session, work: str, put_off: Callable[[Exception], object] | None = None) -> Iterator[None]:
    """For the work on one row of many. A fault undoes only that work, and is handed to `put_off`."""
    with logged_failure(work):
        try:
            with database_faults_explained(), session.begin_nested():
                yield
        except Unavailable:
            raise
        except Exception as fault:
            if put_off:
                put_off(fault)
            raise


def succeeds(session: Session, work: Callable[[], None]) -> bool:
    """For the work on many rows at once. If it fails it is undone, and the caller can try each row `isolated`."""
    try:
        with database_faults_explained(), session.begin_nested():
            work()
    except Unavailable:
        raise
    except Exception:
        return False
    return True
