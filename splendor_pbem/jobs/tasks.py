"""The jobs as Celery tasks. Each has a queue of its own name, and takes no arguments: the database says what is due."""

import fcntl
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from celery import Celery, signals
from flask import Flask
from kombu import Queue

from splendor_pbem.jobs.broker import SIGNAL_SECONDS
from splendor_pbem.jobs.definitions import Job, run_until_done, run_while_connected

# After this long a task hands over to a new one, so that a worker can stop.
_TASK_SECONDS = 10
_HANG_UP_SECONDS = 3


class _Slots:
    """Limits how many of a worker's threads run one job, or of its processes if the host chooses such a pool."""

    def __init__(self, count: int) -> None:
        self._thread_locks = [threading.Lock() for _ in range(count)]
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - shared with every process that the worker forks

    @contextmanager
    def hold(self) -> Iterator[bool]:
        """Holds a slot, or gives False if all are taken."""
        for slot, thread_lock in enumerate(self._thread_locks):
            with ExitStack() as held:
                if not thread_lock.acquire(blocking=False):
                    continue
                held.callback(thread_lock.release)
                try:
                    # This lock ends with a process, even a killed one.
                    fcntl.lockf(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, slot)
                except OSError:
                    continue
                held.callback(fcntl.lockf, self._file, fcntl.LOCK_UN, 1, slot)
                yield True
                return
        yield False


def add_tasks(
    celery: Celery, app: Flask, jobs: dict[str, Job], sweep_seconds: float, wake: Callable[[str], None]
) -> None:
    for name, job in jobs.items():
        run = _connected_task(app, name, job, sweep_seconds) if job.connection else _task(app, name, job, wake)
        celery.task(name=name, shared=False)(run)
    celery.conf.update(
        task_queues=[Queue(name, routing_key=name) for name in jobs],
        task_default_queue="sweep",
        # Jobs mostly wait, and a process for each would take several times the memory.
        worker_pool="threads",
        # One thread more than the jobs need is always free to take the next signal.
        worker_concurrency=sum(job.concurrency for job in jobs.values()) + 1,
        beat_schedule={
            name: {"task": name, "schedule": sweep_seconds, "options": {"queue": name, "expires": SIGNAL_SECONDS}}
            for name in jobs
        },
    )


def _task(app: Flask, name: str, job: Job, wake: Callable[[str], None]) -> Callable[[], None]:
    slots, signalled = _Slots(job.concurrency), threading.Event()

    def run() -> None:
        end = time.monotonic() + _TASK_SECONDS
        signalled.set()
        with slots.hold() as is_free, app.app_context():
            if not is_free:
                return
            signalled.clear()
            has_more = run_until_done(name, job, lambda: time.monotonic() < end)
        # A signal that found no slot may have come after this thread's last look.
        if has_more or signalled.is_set():
            wake(name)

    return run


def _connected_task(app: Flask, name: str, job: Job, sweep_seconds: float) -> Callable[[], None]:
    """The next task may go to any process. So a task only starts a thread, which stays if it gets the connection."""
    stopping, starting = threading.Event(), threading.Lock()
    thread: threading.Thread | None = None

    def serve() -> None:
        with app.app_context():
            run_while_connected(name, job, stopping, sweep_seconds)

    def run() -> None:
        nonlocal thread
        with starting:
            if not (thread and thread.is_alive()):
                thread = threading.Thread(target=serve, name=name, daemon=True)
                thread.start()

    def stop(**_: object) -> None:
        stopping.set()
        if thread:
            thread.join(_HANG_UP_SECONDS)

    # The first is for a pool of processes.
    for signal in (signals.worker_process_shutdown, signals.worker_shutdown):
        signal.connect(stop, weak=False)
    return run
