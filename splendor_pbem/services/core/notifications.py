"""The mails that can be queued. A notification holds facts, and its text is written when it is sent.

It is stored as its kind's name and its fields, so those names must not change, and a new field needs a default.
"""

from datetime import datetime
from typing import Any, ClassVar, NamedTuple

import msgspec
from msgspec import Struct, field

from splendor_pbem.i18n import CodedMessage
from splendor_pbem.services.core.stored_messages import message_to_json

#: What a player can choose to get, or not.
TOPICS = ("turns", "reminders", "last-calls", "receipts", "news")
#: That of all mails that wait for a player's one mail a day.
DAILY_PRIORITY = 5


class Kind(NamedTuple):
    """How the outbox treats a mail."""

    #: Its X-Splendor-Mail header.
    name: str
    #: Lower goes first.
    priority: int
    #: One of TOPICS. With none, only stopping all mail stops it.
    topic: str | None = None
    #: It asks for a move, so it is dropped once its turn has passed.
    playable: bool = False
    keeps_quiet_hours: bool = False
    #: It doesn't wait for a player's one mail a day.
    is_prompt: bool = False


class Notification(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Types that share a kind are told apart by their `tag`."""

    kind: ClassVar[Kind]
    #: It is sent even if the player has turned its topic off.
    any_topic: bool = False
    #: It is sent even to an unreachable address, to learn whether that works again.
    is_probe: bool = False
    #: A reply asked for it, so it goes at once, and nothing but a block stops it.
    is_answer: bool = False
    #: The Message-ID of the reply that it answers.
    in_reply_to: str | None = None

    @property
    def name(self) -> str:
        """Such as "receipt" or "notice-holiday"."""
        tag = self.__struct_config__.tag
        return f"{self.kind.name}-{tag}" if tag else self.kind.name

    @property
    def is_about_account(self) -> bool:
        """Its text needs the player's settings, or all their games."""
        return self.name in ("done", "help-holiday", "help-status", "help-no-key", "help-which-game")


class YourTurn(Notification, frozen=True):
    kind = Kind("turn", 0, "turns", playable=True)
    restored: bool = False
    undone: bool = False


class Reminder(Notification, frozen=True):
    """Several for one player go as one digest."""

    kind = Kind("reminder", 4, "reminders", playable=True, keeps_quiet_hours=True)
    #: Which setting of the clock it is for.
    setting: int


class LastCall(Notification, frozen=True):
    kind = Kind("last-call", -1, "last-calls", playable=True, keeps_quiet_hours=True)
    setting: int


class NudgeFrom(Notification, frozen=True):
    kind = Kind("nudge", 3, "reminders", playable=True, keeps_quiet_hours=True)
    seat: int


class TurnMissed(Notification, frozen=True):
    kind = Kind("timeout", 2, "news")
    forfeited: bool = False


class GameOver(Notification, frozen=True):
    kind = Kind("game-over", 2, "news")


class BoardLink(Notification, frozen=True):
    kind = Kind("board", 1, is_prompt=True)


class PlanPlayed(Notification, frozen=True):
    kind = Kind("plan", 1, "receipts")


class LastWords(Notification, frozen=True):
    """A remark that was made after the game."""

    kind = Kind("talk", 3, "news")
    remark: int


class Receipt(Notification, frozen=True):
    kind = Kind("receipt", 1, "receipts", is_prompt=True)
    is_for_remark: bool = field(default=False, name="said")
    #: The words that had to be interpreted.
    understood: str = ""
    #: From now on, plain replies get none.
    is_last: bool = False


class Done(Notification, frozen=True):
    """Says that what a reply asked for is done."""

    kind = Kind("done", 1, is_prompt=True)
    #: A key of templates/mail/short/done.txt.
    request: str
    had_talk: bool = False


class Help(Notification, frozen=True):
    """Answers a reply that changed nothing. With a `ticket` it is a question."""

    kind = Kind("help", 1, is_prompt=True)
    #: Its template is help-WHY.txt.
    why: str
    #: As `stored_messages` writes it. Release 1.0 stored an English sentence here.
    cause: dict[str, Any] | str | None = None
    understood: str = ""
    had_talk: bool = False
    move: dict[str, Any] | None = None
    ticket: int | None = None
    #: The stranger's address.
    sender: str = ""
    #: Whom a new game would invite.
    invitees: tuple[str, ...] = ()
    #: Those of a plan that is asked about.
    steps: tuple[dict[str, Any], ...] = ()
    #: The colours that an unclear move named.
    colours: tuple[int, ...] = ()
    #: No more such replies are answered this turn.
    is_last: bool = False

    @classmethod
    def because(cls, cause: CodedMessage, why: str = "unclear", **fields: Any) -> "Help":
        return cls(why, message_to_json(cause), **fields)

    @property
    def name(self) -> str:
        return f"help-{self.why}"


class SignIn(Notification, frozen=True):
    """The player has just asked for it, so nothing but a block stops it."""

    kind = Kind("sign-in", 0, is_prompt=True)
    ticket: int


class ConfirmAddress(SignIn, frozen=True):
    kind = Kind("confirm-address", 0, is_prompt=True)


class Invitation(Notification, frozen=True):
    kind = Kind("invite", 2, is_prompt=True)
    reminder: bool = False


class LobbyNews(Notification, frozen=True):
    kind = Kind("lobby", 3, "news", is_prompt=True)
    #: The game is "cancelled", or the seat's invitation was "declined", "lapsed" or "bounced".
    what: str
    seat_id: int = field(name="seat")


class SeatGivenAway(Notification, frozen=True, tag_field="what", tag="seat-given-away"):
    """Its recipient is no longer in the game, so it names it."""

    kind = LobbyNews.kind
    game: str


class LeagueInvitation(Notification, frozen=True, tag_field="what", tag="league"):
    kind = Invitation.kind
    #: Its public id.
    league: str
    #: The question that "yes" answers.
    ticket: int
    reminder: bool = False


class LeagueNews(Notification, frozen=True):
    kind = Kind("league", 3, "news")
    league: str
    #: A "round" has ended, or the "final" table is in; or it is "cancelled", or the recipient was "removed", or their
    #: table was "ruled" on. For the organiser: "too-few" have accepted, or there is "no-replacement".
    what: str
    round: int = 0


class ChannelOff(Notification, frozen=True):
    kind = Kind("channel-off", 3, is_prompt=True)
    service: str
    #: How the last try went.
    outcome: str
    #: Where it is managed.
    page: str


class Alert(Notification, frozen=True):
    """To the host: something has been wrong for an hour."""

    kind = Kind("alert", 1, is_prompt=True)
    #: As `stored_messages` writes it.
    cause: dict[str, Any]
    since: datetime


class Notice(Notification, frozen=True, tag_field="what", tag=""):
    """News about one seat of a running game."""

    kind = Kind("notice", 3, "news")
    seat: int


class GameStarted(Notice, frozen=True, tag="started"): ...


class GamePaused(Notice, frozen=True, tag="paused"): ...


class MoreTimeGiven(Notice, frozen=True, tag="more-time"): ...


class MoveUndone(Notice, frozen=True, tag="undone"): ...


class EndOffered(Notice, frozen=True, tag="end-offer"):
    #: The question whether the recipient agrees.
    ticket: int | None = None


class PauseOffered(Notice, frozen=True, tag="pause-offer"):
    until: datetime
    ticket: int | None = None


class PauseAgreed(Notice, frozen=True, tag="pause"):
    until: datetime


class HolidayEnded(Notice, frozen=True, tag="back"): ...


class HolidayBegun(Notice, frozen=True, tag="holiday"):
    until: datetime


class PlayerLeft(Notice, frozen=True, tag="left"):
    #: "resigned" or "forfeited".
    why: str


class StandInTookOver(Notice, frozen=True, tag="stand-in"): ...


class MailTrouble(Notice, frozen=True, tag="mail-trouble"): ...


def _with_subclasses(base: type[Notification]) -> list[type[Notification]]:
    return [found for each in base.__subclasses__() for found in (each, *_with_subclasses(each))]


_TYPES = {(each.kind.name, each.__struct_config__.tag): each for each in _with_subclasses(Notification)}
KINDS = {each.kind.name: each.kind for each in _TYPES.values()}
PRIORITIES = sorted({kind.priority for kind in KINDS.values()} | {DAILY_PRIORITY})


def read_notification(kind: str, details: dict[str, Any]) -> Notification:
    return msgspec.convert(details, _TYPES.get((kind, details.get("what"))) or _TYPES[kind, None])
