"""The API's routes for games."""

from typing import Any

import msgspec
from msgspec.structs import asdict

from splendor_pbem.api import shapes
from splendor_pbem.api.routing import current_settings, now, route
from splendor_pbem.api.shapes import GameDetail, GameSummary, PlayerJson
from splendor_pbem.board.scene import Scene
from splendor_pbem.review.report import review_to_json
from splendor_pbem.rules import (
    CARDS,
    NOBLES,
    legal_actions,
    move_from_json,
    move_to_json,
    position_to_json,
    with_defaults,
)
from splendor_pbem.rules.records import gems_to_json
from splendor_pbem.services.accounts.tokens import TokenHolder
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.lobbies import Lobby
from splendor_pbem.services.core.organisers import Organiser
from splendor_pbem.services.core.setup import Entrant, Setup, read_entrant, read_turn_time
from splendor_pbem.services.history import records, reviews
from splendor_pbem.services.lobby import answers, organising
from splendor_pbem.services.play import moves, own_games, table_actions


@route("GET", "/me")
def get_me(me: TokenHolder) -> shapes.Me:
    """Whose token this is."""
    return shapes.Me(me.address, me.name)


@route("GET", "/cards")
def list_cards(me: TokenHolder) -> shapes.Pieces:
    """What each card and noble costs and gives. It never changes."""
    return shapes.Pieces(
        [
            shapes.CardJson(each.id, each.level, str(each.bonus), each.points, gems_to_json(each.cost))
            for each in CARDS.values()
        ],
        [shapes.NobleJson(each.id, each.points, gems_to_json(each.cost)) for each in NOBLES.values()],
    )


@route("GET", "/games", version=lambda me, query: own_games.version_of_all(me.id))
def list_games(me: TokenHolder, query: shapes.GamesQuery) -> shapes.GamesPage:
    """Your games, oldest first. Pass `next` as `after` for the next page."""
    found, last = own_games.page_of_games(
        me.id, query.status, query.after, query.limit, now(), only_waiting=query.waiting
    )
    return shapes.GamesPage([_summary(each) for each in found], last)


@route("POST", "/games", 201)
def create_game(me: TokenHolder, body: shapes.NewGameRequest) -> GameDetail:
    """Start a game. People are invited by email, and it is dealt once all have accepted."""
    entrants = list(map(read_entrant, body.players))
    own = [] if me.address in (each.address for each in entrants) else [Entrant(me.name, me.address)]
    clock = (read_turn_time(body.turn_time), body.on_timeout)
    setup = Setup((*own, *entrants), body.name, *clock, allows_undo=body.undo, weekends_off=body.weekends_off)
    return get_game(me, organising.organise(_organiser(me), setup, now()))


@route("GET", "/games/<game_id>", version=lambda me, game_id: own_games.version_of_one(Member(me.id, game_id)))
def get_game(me: TokenHolder, game_id: str) -> GameDetail:
    """A game as your seat sees it, with your legal actions."""
    game = own_games.own_game(Member(me.id, game_id), now())
    if isinstance(game, Lobby):
        return GameDetail(
            **asdict(_summary(game)),
            players=[PlayerJson(str(each.name), each.bot, each.is_program, each.state) for each in game.seats],
        )
    view, position = game.view, game.view.position
    actions = [move_to_json(with_defaults(position, each)) for each in legal_actions(position)] if game.can_move else []
    return GameDetail(
        **asdict(_summary(game)),
        players=[
            PlayerJson(str(name), seat.bot, absence.is_program, seat.left or ("away" if seat.away else "playing"))
            for name, seat, absence in zip(game.names, view.seats, game.absences, strict=True)
        ],
        position=msgspec.convert(position_to_json(position), shapes.PositionJson),
        actions=msgspec.convert(actions, list[shapes.MoveJson]),
        undo_turn=view.undoable_turn,
        places=list(view.ending.result.places) if view.ending and view.ending.result else None,
    )


@route("POST", "/games/<game_id>/moves")
def play_move(me: TokenHolder, game_id: str, body: shapes.MoveRequest) -> GameDetail:
    """Play a move. The same request again plays once. Another move for a past turn is 409, and an illegal one 422."""
    moves.play(Member(me.id, game_id), body.turn, move_from_json(msgspec.to_builtins(body.move)), now(), body.say)
    return get_game(me, game_id)


@route("POST", "/games/<game_id>/undo")
def undo_move(me: TokenHolder, game_id: str, body: shapes.UndoRequest) -> GameDetail:
    """Take back your move of that turn."""
    moves.undo(Member(me.id, game_id), body.turn, now())
    return get_game(me, game_id)


@route("GET", "/games/<game_id>/talk")
def list_talk(me: TokenHolder, game_id: str, query: shapes.PageQuery) -> shapes.TalkPage:
    """The table talk, oldest first."""
    found, last = own_games.page_of_talk(Member(me.id, game_id), query.after, query.limit)
    return shapes.TalkPage([shapes.RemarkJson(each.seat, each.at, each.text) for each in found], last)


@route("POST", "/games/<game_id>/talk")
def say(me: TokenHolder, game_id: str, body: shapes.TalkRequest) -> GameDetail:
    """Say something to the table."""
    table_actions.say(Member(me.id, game_id), body.say, now())
    return get_game(me, game_id)


@route("POST", "/games/<game_id>/invitation")
def answer_invitation(me: TokenHolder, game_id: str, body: shapes.InvitationAnswer) -> GameDetail:
    """Accept or decline an invitation. For the organiser, declining cancels the game."""
    answers.answer_as_member(Member(me.id, game_id), now(), accepts=body.accept)
    return get_game(me, game_id)


@route("POST", "/games/<game_id>/reclaim")
def reclaim_seat(me: TokenHolder, game_id: str) -> GameDetail:
    """Take your seat back from the stand-in."""
    table_actions.reclaim_seat(Member(me.id, game_id), now())
    return get_game(me, game_id)


@route("POST", "/games/<game_id>/resign")
def resign(me: TokenHolder, game_id: str) -> GameDetail:
    """Resign, with no further question."""
    table_actions.resign(Member(me.id, game_id), now())
    return get_game(me, game_id)


@route("POST", "/games/<game_id>/rematch")
def rematch(me: TokenHolder, game_id: str) -> GameDetail:
    """Ask for a rematch, or join the one that has been asked for. The answer is the new game."""
    return get_game(me, organising.rematch(_organiser(me), game_id, now()))


@route("GET", "/games/<game_id>/record")
def get_record(me: TokenHolder, game_id: str) -> dict[str, Any]:
    """The record of a game that is over."""
    own_games.version_of_one(Member(me.id, game_id))
    return records.export_record(game_id)


@route("GET", "/games/<game_id>/review")
def get_review(me: TokenHolder, game_id: str) -> shapes.ReviewJson:
    """The review of a game that is over."""
    own_games.version_of_one(Member(me.id, game_id))
    found = reviews.review_status(game_id)
    if found.review:
        return shapes.ReviewJson("done", review_to_json(reviews.reviewed_game(game_id), found.review))
    return shapes.ReviewJson("failed" if found.failed else "none" if found.progress is None else "waiting", None)


@route("POST", "/games/<game_id>/review")
def request_review(me: TokenHolder, game_id: str) -> shapes.ReviewJson:
    """Ask for a review. A game between people gets one unasked."""
    own_games.version_of_one(Member(me.id, game_id))
    reviews.request_review(game_id, _organiser(me).client, now())
    return get_review(me, game_id)


def _organiser(me: TokenHolder) -> Organiser:
    return Organiser(me.id, f"api:{me.id}", current_settings().may_organise(me.address))


def _summary(game: Scene | Lobby) -> GameSummary:
    if isinstance(game, Lobby):
        seat = next(number for number, each in enumerate(game.seats) if each is game.own)
        is_invited = (game.status, game.seats[seat].state) == ("inviting", "invited")
        return GameSummary(game.game_id, game.name, game.status, 0, seat, False, None, is_invited)
    view, turn = game.view, game.view.position.turn
    return GameSummary(
        game.game_id, game.name, view.status, turn, view.seat or 0, game.can_move, view.clock.deadline, False
    )
