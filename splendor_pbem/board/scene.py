"""What the services hand to pages and mails."""

from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from msgspec import Struct

from splendor_pbem.i18n import CodedMessage, Text, coded
from splendor_pbem.table.plans import Plan
from splendor_pbem.table.state import Played
from splendor_pbem.table.view import View


class Absence(NamedTuple):
    """What the others at a table are told of a player who may not answer."""

    holiday_until: datetime | None = None
    #: "stopped" or "bounces".
    mail_trouble: str | None = None
    gets_daily_mail: bool = False
    is_program: bool = False


class SeatRemark(NamedTuple):
    seat: int
    text: str
    at: datetime


class PauseOffer(Struct, frozen=True):
    until: datetime
    #: Those that have agreed.
    seats: tuple[int, ...]


class Scene(Struct, frozen=True):
    """A game as one viewer may know it."""

    game_id: str
    name: str
    #: In seat order, and all different.
    names: tuple[Text, ...]
    view: View
    #: The viewer holds the right to play this turn.
    can_move: bool = False
    #: Every turn of the game. The board and most mails do without, so that their cost doesn't grow with the game.
    history: tuple[Played, ...] = ()
    #: The viewer's time zone.
    zone: tzinfo = UTC
    #: For each seat. Spectators get none.
    absences: tuple[Absence, ...] = ()
    #: When the scene was made, for what depends on how long a turn has taken.
    now: datetime | None = None
    #: Oldest first. Spectators get none.
    talk: tuple[SeatRemark, ...] = ()
    #: While the table has paused by agreement.
    paused_until: datetime | None = None
    #: Spectators get none.
    pause_offer: PauseOffer | None = None
    #: The public id of its league.
    league_id: str | None = None
    gets_turn_mail: bool = False
    wants_hints: bool = False
    #: The viewer has yet to finish a game.
    is_newcomer: bool = False
    #: The viewer's plan for this turn, if it could not be played.
    dropped_plan: Plan | None = None
    #: For a what-if game: the other game's id unless that was removed, and how many of its turns were kept.
    branches_from: tuple[str | None, int] | None = None
    #: Changes whenever an open page should.
    version: str = ""

    def sentence_about(self, seat: int, fact: str, **values: object) -> CodedMessage:
        """The sentence own_FACT if the seat is the viewer's, or else other_FACT with that player's name."""
        whose = "own" if seat == self.view.seat else "other"
        return coded(f"{whose}_{fact}", name=self.names[seat], **values)
