"""This checkout beside another release: the CPU of a turn, 10,000 due reminders, and an idle worker's memory.

Run it as `python -m benchmarks.beside_release CHECKOUT`, on Linux, after `scripts/venv dev` in that checkout too. The
two take turns. For the first two measures each runs its own copy of `throughput` or `backlog`, since those set up their
games through the release's own code.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

from benchmarks.load.ratios import alternating_order
from benchmarks.load.site import describe_machine, process_tree
from tests.support.club import ADA
from tests.support.inbox import Inbox
from tests.support.postgres import Postgres
from tests.support.stack import ROOT, Stack

#: Three of the beat's rounds, so that every job has run.
IDLE_SECONDS = 30


def output_of(checkout: Path, benchmark: str, *options: str) -> str:
    command = [checkout / ".venv/bin/python", "-m", f"benchmarks.{benchmark}", *options]
    return subprocess.run(command, cwd=checkout, check=True, stdout=subprocess.PIPE, text=True).stdout


def turn_milliseconds(checkout: Path) -> float:
    [cost] = re.findall(r"CPU in ms a turn: serve ([\d.]+)", output_of(checkout, "throughput", "--turns", "300"))
    return float(cost)


def reminder_seconds(checkout: Path) -> float:
    """The sweep that queues them, and the sending."""
    lines = output_of(checkout, "backlog", "--reminders", "100", "10000").partition("10,000 reminders")[2]
    return sum(map(float, re.findall(r"(?:sweep|sending) +([\d.]+) s", lines)[:2]))


def worker_megabytes(checkout: Path) -> float:
    """The proportional set size of the worker and its children, once it has moved for a bot and sent a mail."""
    with ExitStack() as cleanup:
        folder, inbox = Path(cleanup.enter_context(tempfile.TemporaryDirectory())), Inbox()
        cleanup.callback(inbox.stop)
        postgres = cleanup.enter_context(closing(Postgres()))
        stack = cleanup.enter_context(closing(Stack(folder, inbox, postgres.new_database())))
        stack.env["PATH"] = f"{checkout / '.venv/bin'}{os.pathsep}{os.environ['PATH']}"
        del stack.env["SWEEP_SECONDS"]
        stack.run("migrate")
        for name in ("redis", "worker", "beat"):
            stack.start(name)
        inbox.wait("turn", game=stack.new("bot:medium", ADA))
        time.sleep(IDLE_SECONDS)
        sizes = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in process_tree(stack.processes["worker"].pid))
        return sum(int(re.findall(r"Pss: +(\d+)", each)[0]) for each in sizes) * 1024 / 1e6


MEASURES = {"turn": (turn_milliseconds, "ms"), "reminders": (reminder_seconds, "s"), "worker": (worker_megabytes, "MB")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path)
    parser.add_argument("--only", choices=MEASURES, nargs="+", default=MEASURES)
    parser.add_argument("--rounds", type=int, default=2)
    options = parser.parse_args()
    if options.rounds < 1 or not (options.checkout / ".venv/bin/splendor-pbem").exists():
        parser.error("--rounds must be 1 or more, and `scripts/venv dev` must have been run in the checkout")
    checkouts = options.checkout.resolve(), ROOT
    for name in options.only:
        (measure, unit), found = MEASURES[name], ([], [])
        for case in (case for number in range(options.rounds) for case in alternating_order(number)):
            found[case].append(measure(checkouts[case]))
        other, own = (", ".join(f"{each:.1f}" for each in values) for values in found)
        ratio = median(found[1]) / median(found[0])
        print(f"{name}: the other {other} {unit}, this {own} {unit}, ratio {ratio:.2f}", flush=True)
    print(describe_machine())


if __name__ == "__main__":
    main()
