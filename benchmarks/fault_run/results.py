"""The data that a fault run collects. Times are seconds since the epoch."""

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

#: What can be wrong with an address. Such an address begins with the word.
TROUBLES = DEAD, REFUSING, GREYLISTED, HANGING = "dead", "refusing", "greylisted", "hanging"
#: The ways to reach the site.
LINK, API, REPLY = "link", "API", "reply"
#: What a post is: a move, an undo, a reply that is to bring a question about a move, or the answer that plays it.
MOVE, UNDO, QUESTION, ANSWER = "move", "undo", "question", "answer"
#: After these responses a player can't know whether the request was carried out.
UNKNOWN_OUTCOME = (None, 503)


def trouble_of(address: str) -> str | None:
    return next((trouble for trouble in TROUBLES if address.startswith(trouble)), None)


class AcceptedMail(NamedTuple):
    """A mail that the mail server accepted."""

    at: float
    to: str
    kind: str
    game: str
    turn: int
    message_id: str
    keys: list[str]
    #: The envelope's sender, to which replies and reports go.
    sender: str = ""
    #: It tells the table that mail does not reach a player.
    tells_of_trouble: bool = False
    #: How many undos its game had had. With the turn's number, that tells a turn from the same one played again.
    undos: int = 0
    in_reply_to: str = ""
    is_question: bool = False
    #: The move that "yes" would play.
    proposal: str = ""
    is_final_table: bool = False


class Delay(NamedTuple):
    """A recipient that the mail server greylisted, or gave no answer for."""

    to: str
    began: float
    ended: float


@dataclass
class Report:
    """A late report that a mail failed. The player never saw that mail."""

    mail: AcceptedMail
    is_dead: bool
    is_id_replaced: bool
    #: When it was first posted to the webhook.
    posted_at: float = math.inf
    accepted_at: float = math.inf
    answer: str = ""


class Request(NamedTuple):
    game: str
    turn: int
    sender: str
    action: str
    #: What was posted. None for a GET.
    fields: dict[str, str] | None
    #: None if the connection broke.
    status: int | None
    began: float
    ended: float
    #: For a reply that was posted to the webhook, its Message-ID and the response's text.
    reply_id: str | None = None
    answer: str = ""
    kind: str = MOVE
    #: As in the turn's mail.
    undos: int = 0
    by_api: bool = False

    @property
    def way(self) -> str:
        return REPLY if self.reply_id else API if self.by_api else LINK

    @property
    def is_acknowledged(self) -> bool:
        """The site said that it played the move, or took it back."""
        if self.reply_id:
            return (self.status, self.answer) == (200, "undone" if self.kind == UNDO else "played")
        return self.status == (200 if self.by_api else 303)


class LoggedEvent(NamedTuple):
    kind: str
    at: float
    data: dict[str, Any]


class StoredGame(NamedTuple):
    #: Each seat's address, or None for a bot.
    seats: list[str | None]
    status: str
    events: list[LoggedEvent]


class LeagueTable(NamedTuple):
    round: int
    members: list[str]
    game: str | None


class StoredLeague(NamedTuple):
    status: str
    rounds: int
    members: list[str]
    tables: list[LeagueTable]
    #: The round of each game that belongs to the league, whether or not a table names it.
    games: dict[str, int]


class Fault(NamedTuple):
    #: What was killed, or DISK_FULL.
    kind: str
    began: float
    #: When the site answered again.
    ended: float


DISK_FULL = "disk full"


@dataclass
class RunResult:
    games: dict[str, StoredGame]
    mails: list[AcceptedMail]
    requests: list[Request]
    faults: list[Fault]
    #: The start and end of a period in which no write could succeed.
    disk_full: tuple[float, float]
    #: Each process's output.
    logs: dict[str, str]
    unsent_mails: int = 0
    #: The output of `splendor-pbem check`, if it failed.
    check_failure: str | None = None
    #: The processes that exited without being killed.
    crashes: list[str] = field(default_factory=list)
    #: The periods in which the site was certainly down. The time that it takes to start is left out.
    outages: list[tuple[float, float]] = field(default_factory=list)
    sweep_seconds: float = 1
    reports: list[Report] = field(default_factory=list)
    delays: list[Delay] = field(default_factory=list)
    league: StoredLeague | None = None

    @property
    def hangs(self) -> list[Delay]:
        return [delay for delay in self.delays if trouble_of(delay.to) == HANGING]
