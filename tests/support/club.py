"""A whole installation inside the test's process, on a clock that the test moves."""

import tempfile
from datetime import timedelta
from functools import cache
from pathlib import Path
from random import Random

from jinja2 import BytecodeCache
from sqlalchemy import func, select

from splendor_pbem.cli.startup import bare_app
from splendor_pbem.jobs.definitions import Jobs
from splendor_pbem.rules import Deal
from splendor_pbem.rules.notation import action_name
from splendor_pbem.services.admin import health
from splendor_pbem.services.core import game_log, players
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.services.core.setup import Setup, read_entrant, read_turn_time
from splendor_pbem.services.history import records
from splendor_pbem.services.lobby import host_games
from splendor_pbem.settings import Settings
from splendor_pbem.store import copies, schema
from splendor_pbem.store.channel_models import ChannelNotice
from splendor_pbem.store.database import db
from splendor_pbem.store.league_models import LeagueCheck
from splendor_pbem.store.markers import record_heartbeat
from splendor_pbem.store.models import Backoff, Base, Game, OutboxRow, Player
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import Resign
from splendor_pbem.web.site import attach_site
from tests.support.inbox import Inbox
from tests.support.pages import Page
from tests.support.scenes import NOON, eager_move

ADA, BO, CY, DI = (f"{name}@example.org" for name in ("ada", "bo", "cy", "di"))


class CompiledTemplates(BytecodeCache):
    """Shared by the apps of one process, since compiling takes longer than most tests do."""

    def __init__(self):
        self.code = {}

    def load_bytecode(self, bucket):
        bucket.code = self.code.get(self.key_of(bucket))

    def dump_bytecode(self, bucket):
        self.code[self.key_of(bucket)] = bucket.code

    @staticmethod
    def key_of(bucket):
        """A compiled template holds its language's words."""
        return bucket.key, bucket.checksum, str(bucket.environment.globals["language"].locale)


COMPILED_TEMPLATES = CompiledTemplates()


@cache
def migrated_database():
    """The bytes of an empty SQLite database, so that each process migrates only one."""
    with tempfile.TemporaryDirectory() as folder:
        with copies.sqlite_connection(Path(folder, "empty.db")) as connection:
            schema.upgrade(connection)
        return Path(folder, "empty.db").read_bytes()


class Visitor:
    """A browser with its own cookies."""

    def __init__(self, app, url):
        self.app, self.client, self.url = app, app.test_client(), url

    def open(self, link, method="GET", **options):
        link = self.url + link if link.startswith("/") else link
        # A context of its own, as on a server. Otherwise requests would share the test's `g`.
        with self.app.app_context():
            response = self.client.open(link, method=method, **options)
        if response.status_code in (302, 303):
            return self.open(response.location.partition("#")[0])
        return Page(response.get_data().decode(errors="replace"), link, response.status_code, response.headers)

    def twin(self):
        """Another browser, with a copy of this one's cookie."""
        other = Visitor(self.app, self.url)
        if cookie := self.client.get_cookie("splendor", "127.0.0.1"):
            other.client.set_cookie("splendor", cookie.value, domain="127.0.0.1")
        return other

    def post(self, link, **fields):
        return self.open(link, "POST", data=fields)

    def press(self, page, label="", **typed):
        """Submit a form of a page, or of the page behind a link."""
        action, fields = (self.open(page) if isinstance(page, str) else page).form(label)
        return self.open(action, "POST", data=fields | typed)


class Club(Visitor):
    def __init__(self, folder, inbox_options=None, **settings):
        self.now = NOON
        self.inbox = Inbox(lambda: self.now, **(inbox_options or {}))
        usual = {"mail_server": "127.0.0.1", "mail_port": self.inbox.port, "mail_default_sender": "games@example.org"}
        given = {"splendor_data_dir": folder, "secret_key": "for tests", "backup_dir": "none", **usual, **settings}
        self.settings = Settings(**{name: value for name, value in given.items() if value is not None})
        if (file := self.settings.sqlite_file) and not file.exists():
            self.settings.make_data_folder()
            file.write_bytes(migrated_database())
        app = bare_app(self.settings)
        app.jinja_env.bytecode_cache = COMPILED_TEMPLATES
        app.config["PROPAGATE_EXCEPTIONS"] = True
        attach_site(app, self.settings, lambda: self.now)
        self._context = app.app_context()
        self._context.push()
        schema.migrate(self.settings)
        self.jobs = Jobs(self.settings, lambda: self.now)
        super().__init__(app, self.settings.url)

    def close(self):
        self.jobs.sender.smtp.close_idle(older_than=0)
        self.jobs.master.stop()
        self.jobs.reviewer.stop()
        self.inbox.stop()
        db.engine.dispose()
        self._context.pop()

    def visitor(self):
        return Visitor(self.app, self.url)

    def signed_in(self, address, name=None):
        """A new visitor, signed in by mail."""
        visitor = self.visitor()
        visitor.press("/sign-in", email=address)
        self.run_jobs()
        visitor.press(self.inbox.find("sign-in", to=address)[-1].links[0])
        if name:
            visitor.press("/settings", "Save your name", name=name)
        return visitor

    def run_jobs(self):
        """Do all that is due, but for reviews, which take seconds and follow every game between people."""
        self.jobs.heartbeat()
        quick = [job for name, job in self.jobs.of_worker.items() if name != "reviews"]
        while any([job.step() for job in quick]):  # noqa: C419 - every job gets its turn
            pass

    def run_reviews(self):
        while self.jobs.review_game():
            pass

    def wait(self, **span):
        """Let time pass with everything running. The clock jumps from each thing that is due to the next."""
        end = self.now + timedelta(**span)
        self.run_jobs()
        while self.now < end:
            with writing() as session:
                columns = (
                    Game.due_at,
                    Game.bot_due_at,
                    OutboxRow.due_at,
                    Backoff.until,
                    LeagueCheck.due_at,
                    ChannelNotice.due_at,
                    Player.probe_at,
                    Player.recovers_at,
                )
                times = [session.scalar(select(func.min(column)).where(column > self.now)) for column in columns]
                self.now = min(filter(None, [end, *times]))
                record_heartbeat(session, "site", self.now)
            self.run_jobs()

    def be_down(self, **span):
        """Let time pass with nothing running, and start again."""
        self.now += timedelta(**span)
        self.run_jobs()

    def player(self, address):
        """The player's id."""
        with writing() as session:
            return players.find_or_add_player(session, address, self.now).id

    def table(self, game):
        with reading() as session:
            return game_log.load_table(session, find_game(session, game))

    def new_game(self, *players, seed=1, turn_time="none", name="Friday Gems", **options):
        entrants = tuple(map(read_entrant, players or (ADA, BO)))
        deal = Deal.shuffled(len(entrants), Random(seed))
        game = host_games.start_game(Setup(entrants, name, read_turn_time(turn_time), deal=deal, **options), self.now)
        self.run_jobs()
        return game

    def record(self, game):
        return records.export_record(game, for_host=True)

    def position(self, game):
        return self.table(game).position

    def turn_mail(self, game):
        return self.inbox.find("turn", game=game)[-1]

    def play(self, game, action=None):
        """Press a link of the newest turn mail: that action's, or a sensible one."""
        position = self.position(game)
        action = action or action_name(eager_move(position, Random(position.turn)))
        page = self.press(self.turn_mail(game).actions[action])
        assert page.status == 200, page.text
        self.run_jobs()
        return page

    def play_out(self, game):
        while not self.table(game).ending:
            self.play(game)

    def differences(self):
        """What `check` would report."""
        return [fault for game in health.started_game_ids() if (fault := health.check_game(game))]

    def dump(self):
        """Everything in the database, as text."""
        with reading() as session:
            return repr([session.execute(select(table)).all() for table in Base.metadata.sorted_tables])


def resign(club, game, seat):
    """No job runs, so a bot that takes the seat has yet to move."""
    with writing() as session:
        game_log.run_command(session, find_game(session, game, lock=True), Resign(seat), club.now)
