"""Celery's settings. Redis carries only signals that a job has work, so nothing is lost with it."""

import logging
import os
import ssl
import threading

from celery import Celery
from kombu.transport.redis import Channel

from splendor_pbem.settings import Settings

logger = logging.getLogger(__name__)

#: A worker drops a signal that is older, so it doesn't run each of those that piled up while it was away.
SIGNAL_SECONDS = 60


def make_celery(settings: Settings) -> Celery:
    # A signal is not worth putting back. A worker that tries to, having just lost Redis, crashes in kombu 5.7.
    Channel.do_restore = Channel.ack_emulation = False
    celery = Celery("splendor_pbem", broker=settings.redis_url)
    celery.conf.update(
        task_ignore_result=True,
        task_publish_retry=False,
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        broker_transport_options={"max_retries": 0, "socket_timeout": 5, "socket_connect_timeout": 5},
        worker_enable_remote_control=False,
        # No limit, since a pool of threads that has reached one takes no signal for up to a second.
        worker_prefetch_multiplier=0,
        beat_scheduler="celery.beat:Scheduler",
    )
    if (url := settings.redis_url or "").startswith("rediss:") and "ssl_cert_reqs" not in url:
        celery.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
    return celery


class JobSignal:
    """Wakes a job's worker. It sends from a thread of its own, because a frozen Redis makes a sender wait."""

    def __init__(self, celery: Celery) -> None:
        self.celery = celery
        self._reset()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._reset)

    def _reset(self) -> None:
        self._waiting: set[str] = set()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    def wake(self, job: str) -> None:
        with self._lock:
            self._waiting.add(job)
            if self._thread is None:
                self._thread = threading.Thread(target=self._send_all, name="job-signal", daemon=True)
                self._thread.start()

    def flush(self, seconds: float = 1) -> None:
        """Give the last signal a moment, before a short-lived process ends."""
        if thread := self._thread:
            thread.join(seconds)

    def _send_all(self) -> None:
        while True:
            with self._lock:
                if not self._waiting:
                    self._thread = None
                    return
                job = self._waiting.pop()
            try:
                self.celery.send_task(job, queue=job, expires=SIGNAL_SECONDS)
            except Exception as fault:
                logger.warning("Redis can't be reached, so the %s job waits for the next sweep: %s", job, fault)
