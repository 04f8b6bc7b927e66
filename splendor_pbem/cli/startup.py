"""What every entry point that touches the database starts with."""

import ctypes
import gc
import os
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from flask import Flask

from splendor_pbem.refusals import HostError
from splendor_pbem.resources import TEMPLATES
from splendor_pbem.settings import Settings, load_settings
from splendor_pbem.store import schema
from splendor_pbem.store.database import attach_database, attach_job_signal

if TYPE_CHECKING:
    from splendor_pbem.jobs.broker import JobSignal

#: The most connections to PostgreSQL that a Celery worker holds.
WORKER_CONNECTIONS = 8
_M_ARENA_MAX = -8


def bare_app(settings: Settings, connections: int | None = None) -> Flask:
    """An app with a database and no pages."""
    app = Flask("splendor_pbem", template_folder=TEMPLATES, static_folder=None)
    attach_database(app, settings, connections)
    return app


def web_connections(settings: Settings) -> int:
    """How many connections to PostgreSQL one of gunicorn's processes may hold.

    Small plans allow 20. Two machines of two processes take 16, or 8 beside a worker's 8.
    """
    given = os.environ.get("WEB_DATABASE_CONNECTIONS", "").strip() or ("2" if settings.redis_url else "4")
    if not given.isdecimal() or not int(given):
        raise HostError("WEB_DATABASE_CONNECTIONS: it must be a whole number, 1 or more.")
    return int(given)


def tune_interpreter() -> None:
    """For a process that runs for long, once it has loaded."""
    # A bot thinks on a thread. At the usual 5 ms, a request would wait that long after each query.
    sys.setswitchinterval(0.0005)
    # What is loaded by now stays, so no collection need look at it. At the usual 700, each request would cause some.
    gc.freeze()
    gc.set_threshold(5000)


def share_one_heap() -> None:
    """Before any thread starts. Each would keep a heap as large as it ever needed, though one runs at a time."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


@contextmanager
def installation(*, create: bool = False) -> Iterator[Settings]:
    """Open the host's database for one command. With `create`, a missing one is made."""
    settings = load_settings()
    app, woken = bare_app(settings), set[str]()
    attach_job_signal(app, woken.add)
    with app.app_context():
        if create and schema.revision(settings) is None:
            schema.migrate(settings)
        schema.require_current(settings)
        yield settings
    # With no Redis, the server finds the new work at its next sweep.
    if woken and settings.redis_url:
        signal = redis_job_signal(settings)
        for job in woken:
            signal.wake(job)
        signal.flush()


def redis_job_signal(settings: Settings) -> "JobSignal":
    # Celery is slow to load, and most commands wake no job.
    from splendor_pbem.jobs.broker import JobSignal, make_celery

    return JobSignal(make_celery(settings))


@contextmanager
def exit_on_host_error() -> Iterator[None]:
    """For the modules that gunicorn and Celery load, which would otherwise show a traceback."""
    try:
        yield
    except (HostError, OSError) as error:
        sys.exit(f"Error: {error}")
