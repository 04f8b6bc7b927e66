"""A mail that is ready to be composed."""

from msgspec import Struct

from splendor_pbem.board.scene import Scene
from splendor_pbem.services.core.league_views import LeagueView
from splendor_pbem.services.core.lobbies import Lobby
from splendor_pbem.services.core.notifications import Notification
from splendor_pbem.services.core.players import Preferences
from splendor_pbem.table.plans import Plan


class SeatContext(Struct, frozen=True):
    """The recipient's seat in one game, with its keys."""

    scene: Scene
    move_key: str
    reclaim_key: str
    plan: Plan | None = None


class AccountLink(Struct, frozen=True):
    """A link that works once, and the address that it must go to."""

    key: str
    address: str


class Item(Struct, frozen=True):
    """One row of the outbox, and what it is about."""

    id: int
    notification: Notification
    game_id: int | None
    turn: int | None
    #: None for an answer that is about no game.
    context: SeatContext | Lobby | LeagueView | AccountLink | None
    #: For the turn that it is about, which may no longer be the current one, or for its question.
    reply_key: str | None = None
    confirm_key: str | None = None


class Account(Struct, frozen=True):
    """For a mail that speaks of more than one game."""

    preferences: Preferences
    #: Those that wait for the player are first, by their deadlines.
    games: tuple[SeatContext, ...]
    lobbies: tuple[Lobby, ...]
    leagues: tuple[LeagueView, ...]


class PendingMail(Struct, frozen=True):
    #: A digest may have several.
    items: tuple[Item, ...]
    #: Its X-Splendor-Mail header.
    kind: str
    is_daily: bool
    account: Account | None
    token: str
    address: str
    language: str | None
    #: How long sending may take before the lease is at risk.
    seconds: float
    #: None for a mail that takes no reply.
    reply_key: str | None
    unsubscribe_key: str
    #: The player doesn't want it, or can't get it. It is reported as such without being sent.
    is_muted: bool
    player_id: int
    #: Its recipient is known to be slow, so it may take all of its `seconds`.
    is_slow: bool
    #: The server has failed, and all other mail waits for how this one goes.
    tries_server: bool
    failed_before: bool

    @property
    def id(self) -> int:
        return self.items[0].id

    @property
    def notification(self) -> Notification:
        return self.items[0].notification

    @property
    def seats(self) -> list[SeatContext]:
        return [item.context for item in self.items if isinstance(item.context, SeatContext)]

    def __str__(self) -> str:
        """For logs, so with no key and no address."""
        seats = "".join(f", game {each.scene.game_id} seat {each.scene.view.seat}" for each in self.seats)
        return f"Mail {self.id} ({self.kind}{seats})"
