"""Simulated players. They read their mails, and decide what to play, when, and in which way."""

from functools import partial
from random import Random
from typing import NamedTuple

from benchmarks.fault_run.client import ChosenMove, Client, move_on
from benchmarks.fault_run.mail_server import Spool
from benchmarks.fault_run.results import API, LINK, QUESTION, REPLY, AcceptedMail

#: Stands for every game of the league, since their ids are not known beforehand.
LEAGUE = "league"
_MOVE_SHARES = {LINK: 0.5, REPLY: 0.2, QUESTION: 0.1, API: 0.2}
_UNDO_WAYS, _UNDO_SHARE = (LINK, REPLY, API), 0.08
#: So that turns which are played again also time out.
_SILENT_AFTER_UNDO_SHARE = 0.25
#: In these turns of the game with no clock, the ways to move and to undo take turns, so that every run has them all.
_SCRIPTED_TURNS = range(2, 11)
#: The mails of one turn, in order. A player who waits for one of them also answers the later ones.
_PROMPTS = ("turn", "reminder", "last-call")


class Behaviour(NamedTuple):
    #: The share of turns on which they wait for a reminder, for the last call, or until the deadline.
    late_share: float = 0
    #: The turn from which they answer nothing.
    silent_from: float = float("inf")


class Scenario(NamedTuple):
    """How the players of one game behave."""

    seed: str
    turn_seconds: int | None
    behaviours: dict[str, Behaviour]


class Intent(NamedTuple):
    link: str
    way: str
    #: How the move is then taken back, if it is.
    undo_way: str | None


class Players:
    def __init__(self, spool: Spool, scenarios: dict[str, Scenario], client: Client) -> None:
        self.spool, self.scenarios, self.client, self.scheduler = spool, scenarios, client, client.scheduler
        self.mails: list[AcceptedMail] = []
        #: Once set, only the game with no clock is still played.
        self.stop_timed_games = False
        #: The first mail of the game with no clock. Its move is saved for when the disk is full.
        self.saved_mail: tuple[AcceptedMail, list[str]] | None = None
        #: The games and turns whose last call was read, and will not be answered.
        self.ignored_last_calls: set[tuple[str, int]] = set()
        self._asked_to_undo: set[tuple[str, int]] = set()
        self.scheduler.start(self._read_new)

    def close(self) -> None:
        self.scheduler.close()
        self.mails += [mail for mail, _ in self.spool.read_new()]

    def _open(self, mail: AcceptedMail, intent: Intent, seconds_to_move: float) -> None:
        """Even a player who moves in another way opens the link, to learn which choices the move needs."""
        page = self.client.open(mail, intent.link)
        if page is None or (page.status == 200 and "</html>" not in page.html):  # A kill can cut it off.
            self.scheduler.add(self.client.retry_seconds, partial(self._open, mail, intent, seconds_to_move))
        elif page.status == 200:
            self.scheduler.add(seconds_to_move, partial(self._play, move_on(page, mail), intent))

    def _play(self, move: ChosenMove, intent: Intent) -> None:
        then = partial(self._undo, move, intent.undo_way) if intent.undo_way else None
        if intent.way == QUESTION:
            self.client.reply_unclearly(move, then)
        else:
            self.client.play(move, intent.way, then)

    def _undo(self, move: ChosenMove, way: str) -> None:
        """At once, so it races the next player's move."""
        if (turn := (move.mail.game, move.mail.turn)) not in self._asked_to_undo:
            self._asked_to_undo.add(turn)
            self.client.undo(move, way)

    def _read_new(self) -> None:
        for mail, links in self.spool.read_new():
            self.mails.append(mail)
            if self.client.provider.bounces(mail):
                continue
            if mail.is_question:
                self.scheduler.add(0, partial(self.client.answer, mail))
            elif mail.kind in _PROMPTS:
                self._read(mail, links)

    def _read(self, mail: AcceptedMail, links: list[str]) -> None:
        scenario = self.scenarios.get(mail.game) or self.scenarios[LEAGUE]._replace(seed=mail.game)
        behaviour, chance = scenario.behaviours[mail.to], Random(f"{scenario.seed} {mail.turn} {mail.undos}")
        if scenario.turn_seconds is None and mail.turn == 1:
            self.saved_mail = mail, links
            return
        gives_up = chance.random() < _SILENT_AFTER_UNDO_SHARE and (mail.game, mail.turn) in self._asked_to_undo
        if mail.turn >= behaviour.silent_from or (scenario.turn_seconds and (self.stop_timed_games or gives_up)):
            if mail.kind == "last-call":
                self.ignored_last_calls.add((mail.game, mail.turn))
            return
        waits_for, pause = "turn", 0.0
        if scenario.turn_seconds and chance.random() < behaviour.late_share:
            # With the longest pause, the press races the timeout.
            race = scenario.turn_seconds / 4 + chance.uniform(-0.2, 1)
            waits_for, pause = chance.choice([("reminder", 0.0), ("last-call", 0.0), ("last-call", race)])
        if _PROMPTS.index(mail.kind) >= _PROMPTS.index(waits_for):
            # Sometimes a player sends two moves at once. Only one of them may be played.
            for _ in range(2 if chance.random() < 0.03 else 1):
                is_scripted = scenario.turn_seconds is None and mail.turn in _SCRIPTED_TURNS
                intent = _scripted_intent(mail.turn, links, chance) if is_scripted else _random_intent(links, chance)
                self.scheduler.add(0, partial(self._open, mail, intent, pause))


def _scripted_intent(turn: int, links: list[str], chance: Random) -> Intent:
    """It takes tokens, since a move that shows a card can't be taken back."""
    link, ways = chance.choice([link for link in links if "/take-" in link] or links), list(_MOVE_SHARES)
    return Intent(link, ways[turn % len(ways)], _UNDO_WAYS[turn % len(_UNDO_WAYS)])


def _random_intent(links: list[str], chance: Random) -> Intent:
    [way] = chance.choices(list(_MOVE_SHARES), list(_MOVE_SHARES.values()))
    return Intent(_choose(links, chance), way, chance.choice(_UNDO_WAYS) if chance.random() < _UNDO_SHARE else None)


def _choose(links: list[str], chance: Random) -> str:
    """Buy the card with the highest id, or else mostly take tokens, so that games finish."""
    buys, takes = ([link for link in links if f"/{verb}-" in link] for verb in ("buy", "take"))
    if buys:
        return max(buys, key=lambda link: int(link.rpartition("-")[2]))
    return chance.choice(takes if takes and chance.random() < 0.85 else links)
