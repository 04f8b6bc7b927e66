"""Connections, alike on SQLite and PostgreSQL."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Flask
from flask_sqlalchemy import SQLAlchemy
from sqlalchemy import URL, Connection, event
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DatabaseError, DBAPIError, InterfaceError, OperationalError, TimeoutError
from sqlalchemy.orm import Session

from splendor_pbem.refusals import HostError, Unavailable
from splendor_pbem.settings import Settings
from splendor_pbem.store.models import Base
from splendor_pbem.text import shortened

db = SQLAlchemy(metadata=Base.metadata, session_options={"expire_on_commit": False})

HOW_TO_FIX_DAMAGE = "Stop the server, move that file aside with any -wal and -shm beside it, and restore a backup."
# PostgreSQL's codes for a fault of its own, such as a failed write, and for being read-only, as after a failover.
_SERVER_TROUBLE = ("XX", "25006")


def attach_database(app: Flask, settings: Settings, connections: int | None = None) -> None:
    """`connections` is the most that this process may hold to PostgreSQL."""
    options: dict[str, Any] = {"hide_parameters": True, "pool_size": 8, "max_overflow": 8, "pool_use_lifo": True}
    if settings.sqlite_file:
        app.config["SQLALCHEMY_DATABASE_URI"] = URL.create("sqlite", database=str(settings.sqlite_file))
    else:
        app.config["SQLALCHEMY_DATABASE_URI"] = settings.database_url
        # Behind PgBouncer each transaction may get another session, which lacks what was prepared in the last.
        options |= {"pool_pre_ping": True, "connect_args": {"connect_timeout": 5, "prepare_threshold": None}}
        if connections:
            options |= {"pool_size": connections, "max_overflow": 0}
    app.config["SQLALCHEMY_ENGINE_OPTIONS"] = options
    try:
        db.init_app(app)
    except (ArgumentError, ValueError):
        raise HostError("DATABASE_URL: it must look like postgres://user:password@host:5432/name") from None
    if settings.sqlite_file:
        with app.app_context():
            event.listen(db.engine, "connect", _prepare_sqlite)
            event.listen(db.engine, "begin", _begin_sqlite)


def attach_job_signal(app: Flask, wake: Callable[[str], None]) -> None:
    """`wake` is told the name of a job that has new work. It must return at once, and the signal may be lost."""
    app.extensions["wake_job"] = wake


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None
    for setting in ("busy_timeout=20000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {setting}")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if connection.get_execution_options().get("writes") else "BEGIN")


def is_sqlite() -> bool:
    return db.engine.dialect.name == "sqlite"


def upsert(model: type[Base]) -> postgresql.Insert | sqlite.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(model) if is_sqlite() else postgresql.insert(model)


def _unusable(fault: Exception) -> Unavailable:
    cause = shortened(str(fault.orig if isinstance(fault, DBAPIError) else fault), 200)
    return Unavailable(f"The database can't be used just now: {cause}")


@contextmanager
def database_faults_explained() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError, TimeoutError, sqlite3.OperationalError) as fault:
        raise _unusable(fault) from fault
    except DatabaseError as fault:
        if fault.connection_invalidated or (getattr(fault.orig, "sqlstate", None) or "").startswith(_SERVER_TROUBLE):
            raise _unusable(fault) from fault
        if getattr(fault.orig, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            file = db.engine.url.database
            raise Unavailable(f"{file} is damaged, or no database ({fault.orig}). {HOW_TO_FIX_DAMAGE}") from fault
        raise


def wake_after_commit(session: Session, job: str) -> None:
    session.info["jobs"].add(job)
