"""waitress, run so that idle and slow connections can't keep a player out."""

import sys
import time
from typing import Any
from wsgiref.types import WSGIApplication

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import BaseWSGIServer, create_server

from splendor_pbem.web.webhook import LARGEST_REQUEST

_MOST_CONNECTIONS = 500
# A socket, and a file each for a large request and a large answer.
_FILES_PER_CONNECTION = 3
# For the database, mail and logs.
_OTHER_FILES = 100
# A new connection has this long to send its request, however full the server is.
_GRACE_SECONDS = 0.25
# A client that sends at least this many bytes a second is not keeping us waiting.
_FAIR_RATE = 10_000


class _Channel(HTTPChannel):
    """A connection that knows since when it has kept us waiting."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        self.waiting_since = time.monotonic()
        super().__init__(*arguments, **options)

    def received(self, data: bytes) -> bool:
        self.waiting_since = min(time.monotonic(), self.waiting_since + len(data) / _FAIR_RATE)
        return super().received(data)

    def writable(self) -> bool:
        # While a thread is sending its answer, waitress's loop would spin and keep the interpreter from that thread.
        if not self.outbuf_lock.acquire(blocking=False):
            return False
        try:
            return super().writable()
        finally:
            self.outbuf_lock.release()

    def service(self) -> None:
        # A client that sends many requests at once and reads no answer would hold a thread for ever.
        with self.requests_lock:  # type: ignore[attr-defined]
            if len(self.requests) > 1:
                self.requests[0].headers["CONNECTION"] = "close"  # type: ignore[index]
        self.waiting_since = time.monotonic()
        super().service()
        self.waiting_since = time.monotonic()

    @property
    def is_stalled(self) -> bool:
        return not self.requests and time.monotonic() - self.waiting_since > _GRACE_SECONDS


class HttpServer:
    """Only a whole request gets a thread. When the server is full, the longest stalled connection is closed."""

    def __init__(self, app: WSGIApplication, **options: Any) -> None:
        self._sockets: dict[int, Any] = {}
        self._limit = _connection_limit()
        create_server(
            app,
            self._sockets,
            # The trial mailbox must see a proxy's headers in order to refuse it.
            clear_untrusted_proxy_headers=False,
            max_request_body_size=LARGEST_REQUEST,
            connection_limit=self._limit,
            **options,
        )
        self._listeners = [each for each in self._sockets.values() if isinstance(each, BaseWSGIServer)]
        for listener in self._listeners:
            listener.channel_class = _Channel

    def step(self) -> None:
        """Handle what is ready, or wait a moment. Call it in a loop."""
        if len(self._sockets) >= self._limit and (stalled := [each for each in self._channels() if each.is_stalled]):
            min(stalled, key=lambda each: each.waiting_since).handle_close()
        wasyncore.loop(_GRACE_SECONDS, use_poll=True, map=self._sockets, count=1)

    def finish(self, seconds: float) -> None:
        """Take no more connections, and give open requests this long."""
        for listener in self._listeners:
            listener.accepting = False
        give_up_at = time.monotonic() + seconds
        while time.monotonic() < give_up_at and any(
            each.total_outbufs_len or not each.is_stalled for each in self._channels()
        ):
            self.step()

    def _channels(self) -> list[_Channel]:
        return [each for each in self._sockets.values() if isinstance(each, _Channel)]


def _connection_limit() -> int:
    """As many as the limit on open files has room for, once that is raised as far as we need and may."""
    if sys.platform == "win32":
        return _MOST_CONNECTIONS
    import resource

    needed = _MOST_CONNECTIONS * _FILES_PER_CONNECTION + _OTHER_FILES
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = needed if hard == resource.RLIM_INFINITY else min(needed, hard)
    if soft != resource.RLIM_INFINITY and soft < files:
        resource.setrlimit(resource.RLIMIT_NOFILE, (files, hard))
    return max(10, (files - _OTHER_FILES) // _FILES_PER_CONNECTION)
