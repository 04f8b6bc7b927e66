"""A real installation with its mail server, and its use of CPU, memory and disk."""

import os
import signal
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from random import Random

from sqlalchemy import ColumnElement, func, select, text

from benchmarks.load.players import TIMEOUT_SECONDS, CountingInbox, GameClient, LoadGenerator
from splendor_pbem.cli.startup import bare_app
from splendor_pbem.rules import Deal
from splendor_pbem.services.core.setup import Setup, read_entrant, read_turn_time
from splendor_pbem.services.lobby import host_games
from splendor_pbem.settings import Settings
from splendor_pbem.store import schema
from splendor_pbem.store.database import db, is_sqlite
from splendor_pbem.store.models import OutboxRow
from splendor_pbem.store.transactions import reading
from splendor_pbem.wall_clock import utc_now
from tests.support.postgres import Postgres
from tests.support.product import Product
from tests.support.programs import wait_for
from tests.support.stack import Stack

_SHORTEST_GAME = 50
_SQLITE_SIZES = "SELECT tbl_name, sum(pgsize) FROM dbstat JOIN sqlite_master USING (name) GROUP BY tbl_name"
_POSTGRES_SIZES = "SELECT relname, pg_total_relation_size(relid) FROM pg_stat_user_tables"


class Site:
    """An installation with the default settings and synced commits. With no workers it is one `serve` process."""

    def __init__(self, folder: Path, inbox: CountingInbox, postgres: Postgres | None, workers: int) -> None:
        self.inbox, self.postgres, self.workers = inbox, postgres, workers
        database = {"DATABASE_URL": postgres.new_database(), "SECRET_KEY": "for benchmarks"} if postgres else {}
        if workers:
            self.product: Product = Stack(folder, inbox, database["DATABASE_URL"])
        else:
            self.product = Product(folder, inbox, **database)
        env = self.product.env
        del env["SWEEP_SECONDS"]
        self.settings = Settings(**{name: env[name.upper()] for name in Settings.model_fields if name.upper() in env})
        self.app = bare_app(self.settings)
        with self.app.app_context():
            schema.migrate(self.settings)

    def start(self) -> None:
        if isinstance(self.product, Stack):
            self.product.start_all(*(f"worker-{number}" for number in range(2, self.workers + 1)))
        else:
            self.product.serve()

    def close(self) -> None:
        self.product.close()
        with self.app.app_context():
            db.engine.dispose()

    def start_games(self, addresses: list[str], seeds: range) -> list[GameClient]:
        """Start a game for each seed, and wait for its first mail. `{}` in an address stands for the seed."""
        started = {seed: self.start_game([address.format(seed) for address in addresses], seed) for seed in seeds}
        return [GameClient(self.inbox, game, seed) for seed, game in started.items()]

    def load_generator(self, at_once: int, turns: int) -> LoadGenerator:
        """Start enough two-player games for that many turns."""
        seeds = range(at_once + turns // _SHORTEST_GAME + 1)
        return LoadGenerator(self.start_games(["ada{}@example.org", "bo{}@example.org"], seeds), at_once)

    def count(self, condition: ColumnElement[bool]) -> int:
        with self.app.app_context(), reading() as session:
            return session.scalars(select(func.count()).where(condition)).one()

    def wait_for_all_mail(self) -> None:
        """Wait for an empty outbox. Under load, game-over mails queue behind turn mails."""
        wait_for(lambda: not self.count(OutboxRow.due_at.is_not(None)), "the outbox to empty", TIMEOUT_SECONDS)

    def stored_bytes(self) -> dict[str, int]:
        """The size of each table, with its indexes."""
        with self.app.app_context(), reading() as session:
            return dict(session.execute(text(_SQLITE_SIZES if is_sqlite() else _POSTGRES_SIZES)).all())

    def resident_megabytes(self) -> float:
        pages = Path(f"/proc/{self.product.processes['serve'].pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def cpu_seconds(self) -> dict[str, float]:
        """The CPU time of each component so far. This process runs the players and their mail server."""
        roots = {name: process.pid for name, process in self.product.processes.items()}
        roots |= {"postgresql": self.postgres.process.pid} if self.postgres else {}
        spent: dict[str, float] = defaultdict(float)
        for name, root in roots.items():
            spent[name.partition("-")[0]] += _cpu_of_process_tree(root)
        return spent | {"load generator": time.process_time()}

    def logged_errors(self) -> list[str]:
        """The errors that its processes have logged."""
        lines = (line for name in self.product.processes for line in self.product.log(name).splitlines())
        return [line for line in lines if "ERROR" in line or "Traceback" in line or " job waits" in line]

    def start_game(self, addresses: list[str], seed: int) -> str:
        entrants, deal = tuple(map(read_entrant, addresses)), Deal.shuffled(len(addresses), Random(seed))
        with self.app.app_context():
            return host_games.start_game(Setup(entrants, f"Game {seed}", read_turn_time("2d"), deal=deal), utc_now())


@contextmanager
def new_site(*, postgres: bool = False, workers: int = 0) -> Iterator[Site]:
    """A temporary site, not yet started. Its processes and files are removed afterwards."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="splendor-load-")))
        inbox = CountingInbox()
        stack.callback(inbox.stop)
        server = stack.enter_context(closing(Postgres(durable=True))) if postgres or workers else None
        site = stack.enter_context(closing(Site(folder, inbox, server, workers)))
        try:
            yield site
        except Exception as failure:
            for name in site.product.processes:
                failure.add_note(f"The log of {name} ends:\n{site.product.log(name)[-4000:]}")
            raise


def describe_machine() -> str:
    return f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"


def process_tree(root: int) -> dict[int, list[str]]:
    """That process and its descendants, each with the fields of its `stat` file that follow its name."""
    children, stats = defaultdict(list), {}
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields, pid = path.read_text().rpartition(")")[2].split(), int(path.parent.name)
            children[int(fields[1])].append(pid)
            stats[pid] = fields
    tree = [root]
    for pid in tree:
        tree += children[pid]
    return {pid: stats[pid] for pid in tree}


def _cpu_of_process_tree(root: int) -> float:
    # Each one's own user and system time, and those of its children that have ended.
    return sum(sum(map(int, fields[11:15])) for fields in process_tree(root).values()) / os.sysconf("SC_CLK_TCK")
