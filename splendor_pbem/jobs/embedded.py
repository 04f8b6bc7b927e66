"""Running jobs on threads of the web process."""

import queue
import threading
import time
from contextlib import suppress

from flask import Flask

from splendor_pbem.jobs.definitions import Job, run_while_connected


class ThreadRunner:
    def __init__(self, app: Flask, jobs: dict[str, Job], sweep_seconds: float) -> None:
        self.app, self.jobs, self.sweep_seconds = app, jobs, sweep_seconds
        self._stopping = threading.Event()
        self._signals: dict[str, queue.Queue[None]] = {name: queue.Queue(maxsize=1) for name in jobs}
        self._threads = [
            threading.Thread(target=self._serve, args=(name,), name=name, daemon=True)
            for name, job in jobs.items()
            for _ in range(job.concurrency)
        ]

    def start(self) -> None:
        for thread in (*self._threads, threading.Thread(target=self._tick, name="ticker", daemon=True)):
            thread.start()

    def wake(self, job: str) -> None:
        # A job that the host has turned off has no thread.
        with suppress(queue.Full, KeyError):
            self._signals[job].put_nowait(None)

    def stop(self, seconds: float = 10) -> None:
        """Let each thread finish its step. What is cut off is done again when its lease ends."""
        self._stopping.set()
        for job in self._signals:
            self.wake(job)
        give_up_at = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, give_up_at - time.monotonic()))

    def _is_running(self) -> bool:
        return not self._stopping.is_set()

    def _tick(self) -> None:
        while self._is_running():
            for job in self._signals:
                self.wake(job)
            self._stopping.wait(self.sweep_seconds)

    def _serve(self, name: str) -> None:
        with self.app.app_context():
            while self._is_running():
                self._signals[name].get()
                run_while_connected(name, self.jobs[name], self._stopping, self.sweep_seconds)
        # Wake the next thread of this job, so that it stops too.
        self.wake(name)
