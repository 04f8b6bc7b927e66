"""Looking at an invitation or a join link, and answering it."""

from datetime import datetime

from splendor_pbem.refusals import Forbidden, Stale
from splendor_pbem.services.core import invitations, players
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.keys import DamagedKey
from splendor_pbem.services.core.lobbies import Lobby, free_seat, lobby_for
from splendor_pbem.services.core.players import Browser
from splendor_pbem.services.core.seats import find_game, find_invited_seat, find_joinable_game, seat_of
from splendor_pbem.store.models import Player, new_secret
from splendor_pbem.store.transactions import reading, writing


def accept(token: str, typed_name: str, browser: Browser, now: datetime) -> None:
    with writing() as session:
        _, seat = find_invited_seat(session, token, lock=True)
        if seat.player is None:
            raise DamagedKey
        if seat.answer != "accepted":
            invitations.require_open(seat)
            invitations.choose_name(seat.player, typed_name)
            invitations.take_seat(session, seat, seat.player, now)
            players.adopt_from(seat.player, browser)


def decline(token: str, now: datetime, *, for_ever: bool = False) -> None:
    with writing() as session:
        game, seat = find_invited_seat(session, token, lock=True)
        if for_ever and seat.player:
            seat.player.refuses_invitations = True
        else:
            invitations.require_inviting(game)
        if game.status == "inviting" and seat.answer != "declined":
            invitations.withdraw(session, seat, now)


def answer_as_member(member: Member, now: datetime, *, accepts: bool) -> None:
    with writing() as session:
        seat = seat_of(find_game(session, member.game_id, lock=True), member.player_id)
        if seat is None or seat.player is None:
            raise Forbidden("not_playing")
        invitations.answer(session, seat, seat.player, now, accepts=accepts)


def join(token: str, player_id: int, typed_name: str, now: datetime) -> str:
    """Take an open seat through a shared link. Gives the game's id."""
    with writing() as session:
        game = find_joinable_game(session, token, lock=True)
        seat = seat_of(game, player_id)
        if seat is None or seat.answer != "accepted":
            invitations.require_inviting(game)
            if seat is None:
                if (seat := free_seat(game)) is None:
                    raise Stale("no_free_seat")
                seat.came_by_link, seat.secret = True, new_secret()
            invitations.choose_name(player := session.get_one(Player, player_id), typed_name)
            invitations.take_seat(session, seat, player, now)
        return game.public_id


def invited_to(token: str) -> Lobby:
    with reading() as session:
        game, seat = find_invited_seat(session, token)
        return lobby_for(game, seat.player_id, signed_in=False)


def joinable(token: str, player_id: int | None) -> Lobby:
    with reading() as session:
        return lobby_for(find_joinable_game(session, token), player_id, signed_in=True)
