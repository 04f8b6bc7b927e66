"""Plays many games at once through SMTP while the product's processes and servers are killed, then checks the results.

Run it as `python -m benchmarks.faults embedded` or `large`, on Linux. It exits 1 on any violation. The seed fixes the
deals, the players' behaviour and the faults, but not which work a kill interrupts.

Players move by link, by reply and through the API, answer questions about unclear replies, and take moves back. A
league runs beside their games. Some addresses are dead or refuse mail, which a report says some seconds later; some are
greylisted, and one hangs. The verdict counts an outage only if the site was certainly down for longer than
3 x SWEEP_SECONDS + 2 s, since the product notices no shorter one. Each round has such an outage, aimed at a deadline.
"""

import argparse
import signal
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import count
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.fault_run import invariants
from benchmarks.fault_run.client import Client, move_on
from benchmarks.fault_run.database import FEWEST_GAMES, Database, Progress
from benchmarks.fault_run.fairness import HELD_UP_SECONDS, longest_unnoticed_outage
from benchmarks.fault_run.installation import SIZES, TIMEOUT_SECONDS, Installation
from benchmarks.fault_run.players import LEAGUE, Players
from benchmarks.fault_run.provider import Provider
from benchmarks.fault_run.results import API, DISK_FULL, LINK, Fault, RunResult
from benchmarks.fault_run.scheduler import Scheduler
from benchmarks.fault_run.seeded_faults import SEEDED_FAULTS
from tests.support.programs import wait_for

#: Longer than any lease. If nothing changes for so long, nothing will.
STALL_SECONDS = 360
HANG, OUTAGE = "a hanging recipient", "an outage at a deadline"


class Profile(NamedTuple):
    games: int
    #: Each pair is a range to draw from.
    turn_seconds: tuple[int, int]
    up_seconds: tuple[float, float]
    down_seconds: tuple[float, float]
    report_seconds: tuple[float, float]
    sweep_seconds: float
    retry_seconds: float
    hang_seconds: float
    #: The share of its turn mails and last calls that a refusing address fails, after the first of each.
    refused_share: float
    #: Each fault happens once, leases are ended early, and then the players let their clocks run out.
    is_short: bool
    seeded_fault: str | None = None

    @property
    def league_rounds(self) -> int:
        """Enough to outlast the first faults, and few enough to end about when the other games do."""
        return min(max(4, self.games // 4), 12)


FULL = Profile(
    games=200,
    turn_seconds=(12, 24),
    up_seconds=(0, 10),
    down_seconds=(0, 8),
    report_seconds=(1, 5),
    sweep_seconds=1,
    retry_seconds=2,
    hang_seconds=25,
    refused_share=0.15,
    is_short=False,
)
SHORT = Profile(
    games=FEWEST_GAMES,
    turn_seconds=(1, 2),
    up_seconds=(0, 0.3),
    down_seconds=(0, 0.5),
    report_seconds=(0, 0.2),
    sweep_seconds=0.2,
    retry_seconds=0.1,
    hang_seconds=HELD_UP_SECONDS + 1,
    refused_share=0,
    is_short=True,
)


class Run:
    def __init__(self, site: Installation, profile: Profile, seed: int, report: Callable[[str], None]) -> None:
        self.site, self.profile, self.report, self.chance = site, profile, report, Random(seed)
        self.database = Database(site.product.env)
        self.faults: list[Fault] = []
        self.outages: list[tuple[float, float]] = []
        self.disk_full, self.next_retry_at = (0.0, 0.0), 0.0
        scenarios = self.database.create_games(profile.games, profile.turn_seconds, self.chance)
        scenarios[LEAGUE] = self.database.create_league(profile.league_rounds, profile.turn_seconds[1], self.chance)
        tokens = self.database.create_tokens({address for each in scenarios.values() for address in each.behaviours})
        self.scheduler = Scheduler()
        self.provider = Provider(
            site.product.url,
            self.scheduler,
            Random(seed),
            retry_seconds=profile.retry_seconds,
            report_seconds=profile.report_seconds,
            refused_share=profile.refused_share,
        )
        self.client = Client(site.product.url, tokens, self.scheduler, self.provider, profile.retry_seconds)
        self.players = Players(site.spool, scenarios, self.client)

    def play(self) -> RunResult:
        with closing(self.players):
            self.site.spool.hang_wanted.touch()
            for part in self.site.parts:
                self.site.start(part)
            self.site.wait_until_up()
            wait_for(lambda: self.players.saved_mail, "the first mail", TIMEOUT_SECONDS)
            for targets in self._schedule():
                self._inject(targets)
                if self.profile.is_short and targets != [HANG]:
                    self.database.end_leases()
                self.report(f"{' and '.join(targets)}: {self._progress()}")
            self.players.stop_timed_games = self.profile.is_short
            unsent = self._wait(
                lambda left: not (left.running or left.leagues_running or left.unsent_mails)
            ).unsent_mails
        return RunResult(
            games=self.database.games(),
            mails=self.players.mails,
            requests=self.client.requests,
            faults=self.faults,
            disk_full=self.disk_full,
            logs=self.site.logs(),
            unsent_mails=unsent,
            check_failure=self._check(),
            crashes=self.site.crashes,
            outages=self.outages,
            sweep_seconds=self.profile.sweep_seconds,
            reports=self.provider.reports,
            delays=self.site.spool.delays(),
            league=self.database.league(),
        )

    def _schedule(self) -> Iterator[list[str]]:
        """Rounds in which each part is killed, alone or with others, until nine games in ten have ended."""
        before = None
        for number in count():
            parts = self.chance.sample(self.site.parts, len(self.site.parts))
            if self.profile.is_short:
                # The outage kills it.
                parts.remove(self.site.site_parts[0])
            groups: list[list[str]] = []
            while parts:
                together = self.chance.choice([1, 1, 2, 3])
                groups, parts = [*groups, parts[:together]], parts[together:]
            if number == 0:
                groups.insert(self.chance.randint(0, len(groups)), [DISK_FULL])
            if number % 3 == 0:
                yield [HANG]
            yield from ([OUTAGE], *groups)
            progress = self._progress()
            if self.profile.is_short or progress.running <= self.profile.games / 10 or progress == before:
                return
            before = progress

    def _inject(self, targets: list[str]) -> None:
        if targets == [HANG]:
            self._hang()
        elif targets == [OUTAGE]:
            self._kill_site_before_deadline()
        else:
            self._wait_for_moves()
            if targets == [DISK_FULL]:
                self._fill_disk()
            else:
                self._kill(targets, self.chance.uniform(*self.profile.down_seconds))

    def _wait_for_moves(self) -> None:
        """Wait for more moves, so that the next fault interrupts active games even on a slow machine."""
        enough = self._progress().events + 3 * self.profile.games
        self._wait(lambda progress: progress.events >= enough or progress.running <= max(1, self.profile.games / 10))
        time.sleep(self.chance.uniform(*self.profile.up_seconds))
        self.site.restart_crashed()
        self._retry_refused_mail()

    def _hang(self) -> None:
        """Nothing is killed or retried meanwhile, so that nothing else can be what holds mail up."""
        spool, give_up_at = self.site.spool, time.monotonic() + FULL.hang_seconds
        spool.hang_wanted.touch()
        while not spool.hang_begun.exists() and time.monotonic() < give_up_at:
            time.sleep(0.05)
        if spool.hang_begun.exists():
            time.sleep(self.profile.hang_seconds)
        spool.hang_wanted.unlink()
        spool.hang_begun.unlink(missing_ok=True)

    def _kill_site_before_deadline(self) -> None:
        """Keep the site down past the deadline of a player who will not move, and for long enough to be noticed."""
        seconds, give_up_at = longest_unnoticed_outage(self.profile.sweep_seconds) + 0.3, time.monotonic() + 60
        while time.monotonic() < give_up_at:
            self._progress()
            due = [at for turn, at in self.database.deadlines().items() if turn in self.players.ignored_last_calls]
            if ahead := [at for at in due if 0.1 < at - time.time() < seconds]:
                self._kill([self.site.site_parts[0]], seconds)
                # On a busy machine the kill can come too late.
                if self.outages[-1][0] < max(ahead):
                    return
            time.sleep(self.profile.sweep_seconds / 4)

    def _kill(self, targets: list[str], seconds: float) -> None:
        began = time.time()
        for part in targets:
            self.site.kill(part)
        down, up = time.time(), None
        for part in targets:
            time.sleep(seconds / len(targets))
            if part in self.site.site_parts:
                up = time.time()
            self.site.start(part)
        if up:
            self.outages.append((down, up))
        self.site.wait_until_up()
        self.faults += [Fault(part.partition("-")[0], began, time.time()) for part in targets]

    def _fill_disk(self) -> None:
        """Simulate a full disk, and send the saved move so that there is always a write to refuse."""
        assert self.players.saved_mail
        mail, links = self.players.saved_mail
        move = move_on(wait_for(lambda: self.client.open(mail, links[0]), "a move's page", TIMEOUT_SECONDS), mail)
        began = time.time()
        self.site.set_disk_full(is_full=True)
        full_since = time.time()
        self.client.press_once(move)
        # It is retried from here on, so every run has a retry through the API.
        self.client.play(move, API)
        time.sleep(self.profile.down_seconds[1])
        self.disk_full = full_since, time.time()
        self.outages.append(self.disk_full)
        self.site.set_disk_full(is_full=False)
        self.site.wait_until_up()
        self.faults.append(Fault(DISK_FULL, began, time.time()))
        self.client.play(move, LINK)

    def _progress(self) -> Progress:
        self.scheduler.raise_failures()
        return self.database.progress()

    def _wait(self, is_reached: Callable[[Progress], bool]) -> Progress:
        """Wait until the condition holds or progress stalls. The final checks report a stall."""
        progress, since = self._progress(), time.monotonic()
        while not is_reached(progress) and time.monotonic() - since < STALL_SECONDS:
            time.sleep(self.profile.sweep_seconds)
            self.site.restart_crashed()
            self._retry_refused_mail()
            if (latest := self._progress()) != progress:
                progress, since = latest, time.monotonic()
        return progress

    def _retry_refused_mail(self) -> None:
        """As a host would, since a mail that a report refused waits for half an hour."""
        if time.monotonic() >= self.next_retry_at and self.database.has_refused_mail():
            self.site.product.run("retry")
            self.next_retry_at = time.monotonic() + self.profile.turn_seconds[0]

    def _check(self) -> str | None:
        try:
            self.site.product.run("check")
        except AssertionError as failure:
            return str(failure)
        return None


def run(size: str, profile: Profile, seed: int, folder: Path, report: Callable[[str], None] = print) -> RunResult:
    with closing(SIZES[size](folder, profile.sweep_seconds, profile.seeded_fault)) as site:
        return Run(site, profile, seed, report).play()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the short run that the tests use")
    parser.add_argument("--games", type=int, help=f"{FULL.games}, or {SHORT.games} with --short")
    parser.add_argument(
        "--seeded-fault", choices=SEEDED_FAULTS, help="run a copy of the package with this bug, which must be found"
    )
    options = parser.parse_args()
    if options.games is not None and options.games < FEWEST_GAMES:
        parser.error(f"--games must be {FEWEST_GAMES} or more, so that every kind of address has a seat")
    # Clean up the child processes on SIGTERM too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    profile = SHORT if options.short else FULL
    profile = profile._replace(games=options.games or profile.games, seeded_fault=options.seeded_fault)
    folder, began = Path(tempfile.mkdtemp(prefix="splendor-faults-")), time.monotonic()

    def report(message: str) -> None:
        print(f"{time.monotonic() - began:5.0f} s  {message}", file=sys.stderr)

    report(f"Logs and mails are kept in {folder}")
    result = run(options.size, profile, options.seed, folder, report)
    report("Done")
    for name, found in invariants.counts(result).items():
        print(f"{name}: {_format_counts(found) if isinstance(found, Counter) else found}")
    print(f"outages count if longer than: {longest_unnoticed_outage(result.sweep_seconds):.1f} s")
    violations = invariants.verdict(result)
    print(f"violations: {len(violations)}", *violations, sep="\n")
    sys.exit(1 if violations else 0)


def _format_counts(counter: Counter[str]) -> str:
    return f"{counter.total()} ({', '.join(f'{name}: {number}' for name, number in counter.most_common())})"


if __name__ == "__main__":
    main()
