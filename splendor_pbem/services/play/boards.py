"""Looking at games. Everything that leaves here has passed through `view`."""

from datetime import datetime, timedelta

from msgspec import Struct

from splendor_pbem.board.scene import Scene
from splendor_pbem.services.core import game_log, scenes
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.keys import Key, Purpose, read_key
from splendor_pbem.services.core.lobbies import Lobby, lobby_for
from splendor_pbem.services.core.seats import find_game, find_keyed_seat, key_for, plan_of, seat_of, version_of
from splendor_pbem.store.models import Seat
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.plans import Plan

#: An open board reports more often than this.
WATCHED_FOR = timedelta(seconds=75)


class LinkedScene(Struct, frozen=True):
    """What a mailed link opens."""

    scene: Scene
    #: The seat and the turn that the link was made for. The scene is a spectator's if that is too long ago.
    seat: int
    turn: int
    player_id: int | None
    #: The link is from before an undo.
    is_undone: bool
    #: Against bots alone, a link leads on to the next turn once that has come.
    next_key: str | None
    language: str | None


class GamePage(Struct, frozen=True):
    """A game's own page. All but the scene is for a player of it who is signed in."""

    scene: Scene
    move_key: str | None = None
    notes: str = ""
    plan: Plan | None = None
    has_rematch: bool = False
    is_against_bots: bool = False


def game_for(game_id: str, player_id: int | None, now: datetime) -> GamePage | Lobby:
    """A game as somebody who is signed in sees it, or a spectator."""
    with reading() as session:
        game = find_game(session, game_id)
        if not game.sequence:
            return lobby_for(game, player_id, signed_in=True)
        if (seat := seat_of(game, player_id)) is None:
            return GamePage(scenes.scene_with_talk(session, game, None, now))
        scene = scenes.scene_with_talk(session, game, seat.number, now, can_move=True)
        return GamePage(
            scene,
            move_key=key_for(seat, game.turn),
            notes=seat.notes,
            plan=plan_of(seat, game.turn),
            has_rematch=game.rematch_id is not None,
            is_against_bots=_is_against_bots(seat),
        )


def record_watching(member: Member, now: datetime) -> None:
    """The player has the board in view, so a turn mail can wait a little."""
    with writing() as session:
        if seat := seat_of(find_game(session, member.game_id), member.player_id):
            seat.watched_until = now + WATCHED_FOR


def game_version(game_id: str) -> str:
    with reading() as session:
        return version_of(find_game(session, game_id))


def linked_scene(token: str, now: datetime, *, with_history: bool = False) -> LinkedScene:
    with reading() as session:
        game, seat, turn, is_undone = keyed = find_keyed_seat(session, token, Purpose.MOVE)
        viewer = seat.number if keyed.is_current else None
        load = scenes.scene_with_history if with_history else scenes.scene_with_talk
        scene = load(session, game, viewer, now, can_move=keyed.is_for_this_turn)
        goes_on = keyed.is_current and not is_undone and turn < game.turn and scene.view.waits_for == seat.number
        next_key = key_for(seat, game.turn) if goes_on and _is_against_bots(seat) else None
        return LinkedScene(
            scene, seat.number, turn, seat.player_id, is_undone, next_key, seat.player.language if seat.player else None
        )


def absent_seat(token: str, now: datetime) -> tuple[Scene, int, str]:
    """For a link that takes a seat back: the public scene, which seat that is, and the key of the link's own turn."""
    with reading() as session:
        game, seat, *_ = find_keyed_seat(session, token, Purpose.RECLAIM)
        move_key = Key(Purpose.MOVE, seat.id, read_key(token, Purpose.RECLAIM).number).signed(seat.secret)
        return scenes.scene_for(game, game_log.load_table(session, game), None, now), seat.number, move_key


def _is_against_bots(seat: Seat) -> bool:
    return all(each.bot or each is seat for each in seat.game.seats)
