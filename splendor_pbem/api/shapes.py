"""What the API takes and gives. These types check the requests and make the description, docstrings included."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field

from splendor_pbem.rules import CARDS, NOBLES
from splendor_pbem.rules.records import MAX_TURNS

Colour = Literal["white", "blue", "green", "red", "black", "gold"]
Tokens = dict[Colour, Annotated[int, Meta(ge=0, le=20)]]
CardId = Annotated[int, Meta(ge=min(CARDS), le=max(CARDS), description="A card's id.")]
NobleId = Annotated[int, Meta(ge=min(NOBLES), le=max(NOBLES), description="A noble's id.")]
Level = Literal["1", "2", "3"]
TurnNumber = Annotated[int, Meta(ge=1, le=MAX_TURNS + 1, description="Counts every seat's turns from 1.")]
Cursor = Annotated[int, Meta(ge=0, le=2**62, description="The `next` of the page before.")]
Status = Annotated[str, Meta(extra_json_schema={"enum": ["inviting", "running", "paused", "over", "cancelled"]})]
Remark = Annotated[str, Meta(max_length=300, description="Table talk.")]


class Given(Struct, forbid_unknown_fields=True):
    pass


class MoveJson(Given):
    """As in a game's record. It has one of `take`, `buy`, `reserve`, `reserve_deck` and `pass`."""

    take: Annotated[list[Colour], Meta(max_length=10)] | UnsetType = UNSET
    buy: CardId | UnsetType = UNSET
    reserve: CardId | UnsetType = UNSET
    reserve_deck: Literal[1, 2, 3] | UnsetType = UNSET
    passes: bool | UnsetType = field(default=UNSET, name="pass")
    pay: Tokens | UnsetType = UNSET
    returned: Tokens | UnsetType = field(default=UNSET, name="return")
    noble: NobleId | UnsetType = UNSET


class MoveRequest(Given):
    turn: TurnNumber
    move: MoveJson
    say: Remark = ""


class UndoRequest(Given):
    turn: TurnNumber


class TalkRequest(Given):
    say: Remark


class InvitationAnswer(Given):
    accept: bool


class NewGameRequest(Given):
    """You take the first seat, unless `players` has your own address."""

    players: Annotated[
        list[Annotated[str, Meta(max_length=320)]],
        Meta(
            min_length=1, max_length=4, description='Each like "bo@example.org", "Bo <bo@example.org>" or "bot:hard".'
        ),
    ]
    name: Annotated[str, Meta(max_length=60)] = ""
    turn_time: Annotated[str, Meta(max_length=40, description='Such as "12h" or "3d", or "none".')] = "2d"
    on_timeout: Literal["stand-in", "forfeit"] = "stand-in"
    undo: bool = True
    weekends_off: bool = False


class GamesQuery(Struct):
    waiting: Annotated[bool, Meta(description="Only those in which it is your turn.")] = False
    status: Literal["open", "over"] = "open"
    after: Cursor = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 50


class PageQuery(Struct):
    after: Cursor = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 50


class Problem(Struct):
    """RFC 9457. `code` is stable, such as `turn_played` or `cannot_afford`. `detail` is a sentence, and may change."""

    status: int
    code: str
    title: str
    detail: str


class Me(Struct):
    address: str
    name: str


class CardJson(Struct):
    id: CardId
    level: int
    bonus: str
    points: int
    cost: dict[str, int]


class NobleJson(Struct):
    """Its `cost` is in bonuses."""

    id: NobleId
    points: int
    cost: dict[str, int]


class Pieces(Struct):
    cards: list[CardJson]
    nobles: list[NobleJson]


class ReservedCard(Struct):
    """One that another player took from a deck has no id."""

    id: CardId | None
    level: Literal[1, 2, 3]
    secret: bool


class HandJson(Struct):
    points: int
    tokens: dict[Colour, int]
    bonuses: dict[Colour, int]
    cards: list[CardId]
    reserved: list[ReservedCard]
    nobles: list[NobleId]


class PositionJson(Struct):
    """As your seat sees it. `splendor_pbem.rules.position_from_json` reads it."""

    turn: TurnNumber
    passes: int
    bank: dict[Colour, int]
    market: dict[Level, list[CardId | None]]
    decks: dict[Level, int]
    nobles: list[NobleId]
    hands: list[HandJson]


class GameSummary(Struct):
    """Seats count from 0. Before the deal, `turn` is 0, and `invited` says that the game waits for your answer."""

    id: str
    name: str
    status: Status
    turn: int
    seat: int
    your_turn: bool
    deadline: datetime | None
    invited: bool


class PlayerJson(Struct):
    name: str
    bot: str | None
    program: bool
    state: Annotated[str, Meta(description='"playing", "away", "resigned" or "forfeited", or an invitation\'s state.')]


class GameDetail(GameSummary):
    """`actions` has each legal action once, with its usual choices. It is empty unless it is your turn."""

    players: list[PlayerJson]
    position: PositionJson | None = None
    actions: list[MoveJson] = []
    undo_turn: Annotated[int | None, Meta(description="The turn that you could undo.")] = None
    places: Annotated[list[int] | None, Meta(description="Each seat's, once the game is scored.")] = None


class GamesPage(Struct):
    games: list[GameSummary]
    next: Cursor | None


class RemarkJson(Struct):
    seat: int
    at: datetime
    text: str


class TalkPage(Struct):
    talk: list[RemarkJson]
    next: Cursor | None


class ReviewJson(Struct):
    """`review` is as `splendor-pbem review --json` prints it."""

    status: Literal["none", "waiting", "failed", "done"]
    review: dict[str, Any] | None


class LeagueSummary(Struct):
    id: str
    name: str
    status: Status
    rounds: int
    rounds_ended: int


class LeaguesPage(Struct):
    leagues: list[LeagueSummary]
    next: Cursor | None


class StandingJson(Struct):
    place: int
    name: str
    you: bool
    points: float
    played: int
    wins: int


class LeagueDetail(LeagueSummary):
    standings: list[StandingJson]
