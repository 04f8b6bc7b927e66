"""The jobs. Each does one piece of what is due and says whether to call it again, and may run twice at once."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, cast

from splendor_pbem import bots
from splendor_pbem.jobs.judge_process import PAUSE_SECONDS, JudgeFailed, JudgeNotStarted, JudgeProcess
from splendor_pbem.mail.outgoing.sender import MailSender
from splendor_pbem.notify.sender import send_notices
from splendor_pbem.refusals import Stale, Unavailable, logged_failure
from splendor_pbem.rules import Move
from splendor_pbem.services.admin import daily_backups, housekeeping, troubles
from splendor_pbem.services.delivery import addresses
from splendor_pbem.services.history import reviews
from splendor_pbem.services.leagues.sweep import sweep_leagues
from splendor_pbem.services.play import clocks, moves
from splendor_pbem.settings import Settings
from splendor_pbem.wall_clock import TimeSource, utc_now

if TYPE_CHECKING:
    from splendor_pbem.mail.incoming.watcher import MailboxWatcher

logger = logging.getLogger(__name__)

_PROGRESS_STEP = 0.05
_LISTEN_SECONDS = 1
_UPKEEP_EVERY = timedelta(minutes=5)


class Job(NamedTuple):
    step: Callable[[], bool]
    #: How many may run at once in one runner. Each job has its own share, so none queues behind another.
    concurrency: int = 1
    #: What the job keeps open between steps. A runner gives such a job to `run_while_connected`.
    connection: "MailboxWatcher | None" = None


class Jobs:
    def __init__(self, settings: Settings, clock: TimeSource = utc_now) -> None:
        self.settings, self.clock, self.sender = settings, clock, MailSender(settings, clock)
        # Two, so that no move waits for a review. On a busy machine a review yields to all else, and may be slow.
        self.master = JudgeProcess(niceness=2, longest_silence=25)
        self.reviewer = JudgeProcess(niceness=6, longest_silence=120)
        #: Run by whichever process serves the pages, since it is the proof that players could move.
        self.of_site = {"heartbeat": Job(self.heartbeat)}
        #: These names are also those of Celery's tasks and queues, so they must not change.
        self.of_worker = {
            "sweep": Job(self.sweep),
            "bots": Job(self.play_bot),
            "reviews": Job(self.review_game),
            # A second and a third sender step in while the first waits on a slow recipient.
            "mail": Job(self.sender.send_next, concurrency=3),
        }
        if settings.channels:
            self.of_worker["channels"] = Job(partial(send_notices, settings, clock), concurrency=2)
        if settings.backup_folder or settings.admins:
            self.of_worker["upkeep"] = Job(self.keep_up)
        self._kept_up_at: datetime | None = None
        if settings.imap_url:
            # Imported late, so that a site with no mailbox is spared its memory.
            from splendor_pbem.mail.incoming.watcher import MailboxWatcher

            watcher = MailboxWatcher(settings, clock)
            self.of_worker["inbox"] = Job(watcher.step, connection=watcher)

    def heartbeat(self) -> bool:
        clocks.record_site_heartbeat(self.settings.sweep_interval, self.clock())
        return False

    def sweep(self) -> bool:
        watchers = ("site", "inbox") if self.settings.imap_url else ("site",)
        has_more = addresses.check_addresses(self.clock()) | clocks.sweep(self.clock(), watchers)
        has_more |= sweep_leagues(self.clock())
        return has_more or housekeeping.delete_old_rows(self.clock())

    def keep_up(self) -> bool:
        """Alerts and the daily backup."""
        now = self.clock()
        if self._kept_up_at is None or abs(now - self._kept_up_at) >= _UPKEEP_EVERY:
            self._kept_up_at = now
            if self.settings.admins:
                troubles.alert_admins(self.settings.admin_addresses, now)
            if folder := self.settings.backup_folder:
                with logged_failure("The backup"):
                    daily_backups.back_up_if_due(self.settings, folder, now)
        return False

    def play_bot(self) -> bool:
        if (game_id := moves.claim_bot_turn(self.clock())) is None:
            return False
        with logged_failure(f"The bot's turn in game {game_id}"), suppress(Stale):
            if turn := moves.bot_turn(game_id):
                moves.play_bot_turn(turn, self._choose(turn), self.clock())
        return True

    def _choose(self, turn: moves.BotTurn) -> Move:
        if turn.level != "master":
            return bots.choose(turn.level, turn.position, turn.seed)
        try:
            return cast(Move, self.master.ask("choose", turn.level, turn.position, turn.seed))
        except JudgeFailed as fault:
            logger.warning("The hard bot moves for the master in game %s: %s", turn.game_id, fault)
            return bots.choose("hard", turn.position, turn.seed)

    def review_game(self) -> bool:
        game_id, reported = reviews.claim(self.clock()), 0.0
        if game_id is None:
            self.reviewer.stop()
            return False

        def report(share: float) -> None:
            nonlocal reported
            if share - reported >= _PROGRESS_STEP:
                reported = share
                reviews.report_progress(game_id, share, self.clock())

        with logged_failure(f"The review of game {game_id}"):
            try:
                made = self.reviewer.ask("review", reviews.game_to_review(game_id), report=report)
            except JudgeNotStarted:
                reviews.postpone(game_id, self.clock() + timedelta(seconds=PAUSE_SECONDS))
                raise
            reviews.save_review(game_id, made)
        return True


def run_until_done(name: str, job: Job, may_go_on: Callable[[], bool]) -> bool:
    """Run the job until nothing is left. True if it was cut short with more to do."""
    try:
        while job.step():
            if not may_go_on():
                return True
    except Unavailable as fault:
        logger.warning("The %s job waits: %s", name, fault)
    except Exception:
        logger.exception("The %s job failed", name)
    return False


def run_while_connected(name: str, job: Job, stopping: threading.Event, sweep_seconds: float) -> None:
    """Run the job, and go on without a signal for as long as it has its connection, which no other process can use."""
    while not stopping.is_set():
        run_until_done(name, job, lambda: not stopping.is_set())
        if not (job.connection and job.connection.is_open):
            break
        stopping.wait(min(sweep_seconds, _LISTEN_SECONDS))
    if job.connection:
        job.connection.close()
