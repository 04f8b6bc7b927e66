"""Direct access to the database, to create the run's games, league and tokens, and to read their state."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from random import Random
from typing import NamedTuple

from sqlalchemy import func, select, update

from benchmarks.fault_run.players import Behaviour, Scenario
from benchmarks.fault_run.results import (
    DEAD,
    GREYLISTED,
    HANGING,
    REFUSING,
    LeagueTable,
    LoggedEvent,
    StoredGame,
    StoredLeague,
)
from splendor_pbem.cli.startup import bare_app
from splendor_pbem.rules import Deal
from splendor_pbem.services.accounts import tokens
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import TIMEOUT_POLICIES, Setup, read_entrant
from splendor_pbem.services.leagues import organising
from splendor_pbem.services.lobby import host_games
from splendor_pbem.settings import Settings
from splendor_pbem.store import backoffs, schema
from splendor_pbem.store.database import db
from splendor_pbem.store.league_models import Fixture, League
from splendor_pbem.store.models import Game, OutboxRow, StoredEvent
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.wall_clock import utc_now

#: The troubled addresses in the first seats of a game, by its place in each run of `_TROUBLES_EVERY` games. Three
#: mails at once to the hanging one are enough to occupy every sender.
_TROUBLED_SEATS = {1: [HANGING], 2: [HANGING], 3: [HANGING], 4: [GREYLISTED], 5: [None, DEAD, REFUSING]}
# Odd, so that each trouble meets both timeout policies.
_TROUBLES_EVERY = 13
FEWEST_GAMES = max(_TROUBLED_SEATS) + 1
#: Only a mail that was refused by a report waits so long.
_LONG_WAIT = timedelta(minutes=10)
_LEAGUE_MEMBERS = [f"member{number}@example.org" for number in range(4)]


class Progress(NamedTuple):
    #: Not counting the games of the league.
    running: int
    leagues_running: int
    unsent_mails: int
    events: int


class Database:
    def __init__(self, env: dict[str, str]) -> None:
        self.settings = Settings(**{name: env[name.upper()] for name in Settings.model_fields if name.upper() in env})
        self.app = bare_app(self.settings)

    @contextmanager
    def _opened(self) -> Iterator[None]:
        """Connect only briefly: while a connection stays open, SQLite skips its recovery after a kill."""
        with self.app.app_context():
            try:
                yield
            finally:
                db.engine.dispose()

    def create_games(self, count: int, turn_seconds: tuple[int, int], chance: Random) -> dict[str, Scenario]:
        """Start that many games. The first has no clock, and most players are in several."""
        people, scenarios = [f"player{number}@example.org" for number in range(count + 4)], {}
        with self._opened():
            schema.migrate(self.settings)
            for number in range(count):
                seats = chance.sample(people, 2 + number % 3)
                troubles = _TROUBLED_SEATS.get(number % _TROUBLES_EVERY, [])[: len(seats)]
                for seat, trouble in enumerate(troubles):
                    if trouble:
                        suffix = "" if trouble == HANGING else number // (2 * _TROUBLES_EVERY)
                        seats[seat] = f"{trouble}{suffix}@example.org"
                behaviours = _random_behaviours(seats, chance) if number else dict.fromkeys(seats, Behaviour())
                if number == 2:
                    # There must be a deadline for the first outage to fall on.
                    behaviours = dict.fromkeys(seats, Behaviour(silent_from=2))
                if number % 5 in (1, 2) and len(troubles) < len(seats):
                    seats[chance.randrange(len(troubles), len(seats))] = chance.choice(["bot:easy", "bot:medium"])
                seconds = chance.randint(*turn_seconds) if number else None
                entrants, deal = tuple(map(read_entrant, seats)), Deal.shuffled(len(seats), chance)
                setup = Setup(entrants, f"Game {number}", seconds, TIMEOUT_POLICIES[number % 2], deal)
                scenarios[host_games.start_game(setup, utc_now())] = Scenario(str(chance.random()), seconds, behaviours)
        return scenarios

    def create_league(self, rounds: int, turn_seconds: int, chance: Random) -> Scenario:
        """Its members soon fall silent and forfeit. With a stand-in, their games would pause for a week."""
        setup = LeagueSetup("League", rounds=rounds, turn_seconds=turn_seconds, on_timeout="forfeit")
        with self._opened():
            organising.organise_as_host(setup, list(map(read_entrant, _LEAGUE_MEMBERS)), None, utc_now(), starts=True)
        behaviours = {member: Behaviour(silent_from=chance.randint(2, 8)) for member in _LEAGUE_MEMBERS}
        return Scenario("", turn_seconds, behaviours)

    def create_tokens(self, addresses: Iterable[str]) -> dict[str, str]:
        with self._opened():
            return {address: tokens.make_token_as_host(address, utc_now()) for address in addresses}

    def progress(self) -> Progress:
        with self._opened(), reading() as session:
            running = (Game.status == "running") & Game.league_id.is_(None)
            wanted = (running, League.status == "running", OutboxRow.due_at.is_not(None), StoredEvent.sequence > 0)
            return Progress(*(session.scalars(select(func.count()).where(each)).one() for each in wanted))

    def deadlines(self) -> dict[tuple[str, int], float]:
        """The deadline of each game and turn that has had its last call."""
        with self._opened(), reading() as session:
            query = select(Game.public_id, Game.turn, Game.due_at).where(Game.due_is_deadline, Game.due_at.is_not(None))
            return {(game, turn): due_at.timestamp() for game, turn, due_at in session.execute(query)}

    def has_refused_mail(self) -> bool:
        with self._opened(), reading() as session:
            return session.scalar(select(OutboxRow.id).where(OutboxRow.due_at > utc_now() + _LONG_WAIT)) is not None

    def end_leases(self) -> None:
        """Release the work that a killed process had claimed, to avoid waiting up to a minute for it."""
        now = utc_now()
        with self._opened(), writing() as session:
            # Skip rows that a running process has locked, to avoid a deadlock.
            mails = select(OutboxRow.id).where(OutboxRow.attempts > 0, OutboxRow.due_at.between(now, now + _LONG_WAIT))
            bots = select(Game.id).where(Game.bot_due_at > now)
            for model, held, column in ((OutboxRow, mails, "due_at"), (Game, bots, "bot_due_at")):
                free = held.with_for_update(skip_locked=True, key_share=True)
                session.execute(update(model).where(model.id.in_(free)).values({column: now}))
        with self._opened(), writing() as session:
            backoffs.clear(session)

    def games(self) -> dict[str, StoredGame]:
        with self._opened(), reading() as session:
            logs = defaultdict(list)
            for event in session.scalars(select(StoredEvent).order_by(StoredEvent.sequence)):
                logs[event.game_id].append(LoggedEvent(event.kind, event.at.timestamp(), json.loads(event.data)))
            return {
                game.public_id: StoredGame(
                    [seat.player.address if seat.player else None for seat in game.seats], game.status, logs[game.id]
                )
                for game in session.scalars(select(Game))
            }

    def league(self) -> StoredLeague:
        with self._opened(), reading() as session:
            league = session.scalars(select(League)).one()
            by_slot = {member.slot: member.player.address for member in league.members if member.player}
            tables = [
                LeagueTable(fixture.round, [by_slot[slot] for slot in fixture.slots], fixture.game_id)
                for fixture in session.scalars(select(Fixture))
            ]
            names = session.execute(select(Game.public_id, Game.name).filter_by(league_id=league.id))
            games = {game_id: int(name.rpartition("#")[2]) for game_id, name in names}
            return StoredLeague(league.status, league.rounds, _LEAGUE_MEMBERS, tables, games)


def _random_behaviours(people: list[str], chance: Random) -> dict[str, Behaviour]:
    """In three games of four, everyone stops answering at some turn. One player in five also stops on their own."""
    last_turn = chance.randint(2, 30) if chance.random() < 0.75 else math.inf
    return {
        address: Behaviour(
            late_share=chance.choice([0, 0, 0.2]),
            silent_from=min(last_turn, chance.randint(1, 40) if chance.random() < 0.2 else math.inf),
        )
        for address in people
    }
