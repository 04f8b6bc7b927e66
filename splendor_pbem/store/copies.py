"""Whole copies of the database. A copy is always one SQLite file, whichever database it came from."""

import os
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, NullPool, create_engine, delete, func, insert, select, text
from sqlalchemy.exc import DatabaseError, OperationalError

from splendor_pbem.refusals import HostError
from splendor_pbem.store.models import Base

#: Told the share of the work that is done, from 0 to 1.
ReportProgress = Callable[[float], None]

_ROWS_AT_ONCE = 2000
_PAGES_AT_ONCE = 5000
_LOCK_ATTEMPTS = 400


@contextmanager
def temporary_file_beside(target: Path) -> Iterator[Path]:
    """An empty file that only its owner can read, gone afterwards unless it has been renamed."""
    try:
        with tempfile.TemporaryDirectory(prefix=".splendor-", dir=target.parent) as folder:
            (draft := Path(folder, "draft.db")).touch(mode=0o600)
            yield draft
    except OSError as fault:
        raise HostError(f"Can't write in {target.parent}: {fault.strerror}.") from None


@contextmanager
def atomic_file(target: Path) -> Iterator[Path]:
    """A file to fill, which becomes `target` once it is complete and on the disk."""
    with temporary_file_beside(target) as draft:
        try:
            yield draft
        except (sqlite3.Error, DatabaseError) as fault:
            raise HostError(f"{target} could not be made: {getattr(fault, 'orig', fault)}.") from None
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)


def copy_file(source: Path, target: Path, report: ReportProgress = lambda share: None) -> None:
    """One moment of a SQLite file, while others go on writing to it."""
    with closing(_read_only(source)) as original, closing(sqlite3.connect(target)) as copy:
        # Without an open transaction, each write by another process would start the copy over.
        original.execute("BEGIN")
        original.execute("SELECT count(*) FROM sqlite_master")
        original.backup(copy, pages=_PAGES_AT_ONCE, progress=lambda _, left, whole: report(1 - left / (whole or 1)))
        copy.execute("PRAGMA journal_mode=DELETE")


def is_intact(file: Path) -> bool:
    with closing(_read_only(file)) as connection:
        try:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
        except sqlite3.DatabaseError:
            return False


def _read_only(file: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=ro", uri=True, timeout=20)


@contextmanager
def sqlite_connection(file: Path) -> Iterator[Connection]:
    with create_engine(URL.create("sqlite", database=str(file)), poolclass=NullPool).begin() as connection:
        yield connection


def copy_tables(source: Connection, target: Connection, report: ReportProgress) -> None:
    """Replace every row of `target`, within its transaction. Both have the current schema."""
    tables, is_postgresql = Base.metadata.sorted_tables, target.dialect.name == "postgresql"
    keep_writers_out(target)
    for table in reversed(tables):
        target.execute(delete(table))
    done, whole = 0, sum(source.scalars(select(func.count()).select_from(table)).one() for table in tables)
    for table in tables:
        for rows in source.execute(select(table).execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(insert(table), [dict(row) for row in rows])
            done += len(rows)
            report(done / whole)
        if is_postgresql and (serial := table.autoincrement_column) is not None:
            sequence = func.pg_get_serial_sequence(table.name, serial.name)
            # Never lower, since a sequence is not rolled back if the restore is cut off.
            target.execute(select(func.setval(sequence, func.greatest(func.max(serial), func.nextval(sequence)))))


def keep_writers_out(connection: Connection) -> None:
    """Writers take tables in any order. Giving way long before PostgreSQL looks for a deadlock avoids one."""
    if connection.dialect.name != "postgresql":
        return
    for _ in range(_LOCK_ATTEMPTS):
        with suppress(OperationalError), connection.begin_nested():
            connection.execute(text("SET LOCAL lock_timeout = '50ms'"))
            connection.execute(text(f"LOCK TABLE {', '.join(Base.metadata.tables)} IN EXCLUSIVE MODE"))
            connection.execute(text("SET LOCAL lock_timeout = DEFAULT"))
            return
    raise HostError("The database is too busy, so nothing was changed. Stop the server and the workers, and try again.")
