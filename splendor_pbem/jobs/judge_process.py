"""The judge in a process of its own, so that the server stays small and a crash or a hang costs only one answer.

It is a plain subprocess, since the processes of a Celery pool are daemons, which `multiprocessing` allows no children.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from splendor_pbem.refusals import HostError

COMMAND = (sys.executable, "-m", "splendor_pbem.jobs.judge_service")
IDLE_SECONDS = 60.0
#: The first start after an install compiles the judge.
START_SECONDS = 300.0
#: After a start that failed, no other is tried for this long, so that each bot's turn does not wait for one.
PAUSE_SECONDS = 300.0


class JudgeFailed(HostError):
    """It crashed, hung or could not start. The next request gets a new process."""


class JudgeNotStarted(JudgeFailed):
    """No start is tried for `PAUSE_SECONDS`."""


class JudgeProcess:
    """Starts with the first request, and stops when there has been none for a while."""

    def __init__(self, niceness: int, longest_silence: float, command: Sequence[str] = COMMAND) -> None:
        self.longest_silence = longest_silence
        self._command = [*command, str(niceness)]
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._idle: threading.Timer | None = None
        self._paused_until = 0.0

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def ask(self, name: str, *arguments: object, report: Callable[[float], None] = lambda share: None) -> Any:
        """The answer of a function of `judge_service`. Raises JudgeFailed."""
        with self._lock:
            if self._idle:
                self._idle.cancel()
            try:
                process = self._process if self._process and self._process.poll() is None else self._start()
                kind, value = _exchange(process, (name, arguments), self.longest_silence)
                while kind == "progress":
                    report(value)
                    kind, value = _exchange(process, None, self.longest_silence)
            except BaseException:
                self._end()
                raise
            self._idle = _started_timer(IDLE_SECONDS, self.stop)
            return value

    def stop(self) -> None:
        """Waits for a request that is under way."""
        with self._lock:
            if self._idle:
                self._idle.cancel()
            self._end()

    def _start(self) -> subprocess.Popen[bytes]:
        self._end()
        if time.monotonic() < self._paused_until:
            raise JudgeNotStarted("The judge did not start a moment ago, and is not tried again yet.")
        # It must find the same package as this process did, and it needs no BLAS threads.
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
        try:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
            )
            _exchange(self._process, None, START_SECONDS)
        except (OSError, JudgeFailed) as fault:
            self._paused_until = time.monotonic() + PAUSE_SECONDS
            raise JudgeNotStarted(f"The judge did not start: {fault}") from None
        return self._process

    def _end(self) -> None:
        if self._process:
            # Leaving the block closes the pipes and reaps the process.
            with suppress(OSError), self._process as process:
                process.kill()
            self._process = None


def _exchange(process: subprocess.Popen[bytes], request: object, seconds: float) -> Any:
    """Send the request, if there is one, and read one message."""
    assert process.stdin
    assert process.stdout
    began, watchdog = time.monotonic(), _started_timer(seconds, process.kill)
    try:
        if request:
            pickle.dump(request, process.stdin)
            process.stdin.flush()
        return pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        has_hung = time.monotonic() - began >= seconds
        raise JudgeFailed(f"The judge was silent for {seconds:g} s." if has_hung else "The judge crashed.") from None
    finally:
        watchdog.cancel()


def _started_timer(seconds: float, action: Callable[[], None]) -> threading.Timer:
    timer = threading.Timer(seconds, action)
    timer.daemon = True
    timer.start()
    return timer
