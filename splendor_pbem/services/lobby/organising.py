"""What an organiser does on the site: a new game, changes to its seats, a rematch."""

from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, NotFound, Refusal, Stale
from splendor_pbem.services.core import invitations, locks, new_games, notify, organisers, players
from splendor_pbem.services.core.actors import Member, lock_seat
from splendor_pbem.services.core.lobbies import Lobby, lobby_for
from splendor_pbem.services.core.notifications import SeatGivenAway
from splendor_pbem.services.core.organisers import Organiser
from splendor_pbem.services.core.seats import find_game, seat_of, version_of
from splendor_pbem.services.core.setup import OPEN, Entrant, Setup, bot_entrant, read_entrant, read_name
from splendor_pbem.store.models import Game, Player, Seat, new_secret
from splendor_pbem.store.transactions import reading, writing

_RESEND_AFTER = timedelta(minutes=10)


class LobbyAsSeen(NamedTuple):
    organiser: Organiser
    game_id: str
    #: That of the page which the change was made on, if it is known.
    version: str | None = None


def earlier_opponents(player_id: int) -> dict[int, Entrant]:
    """By player id, the latest first."""
    with reading() as session:
        mine = select(Seat.game_id).join(Game).where(Seat.player_id == player_id, Game.sequence > 0)
        others = select(Player, func.max(Seat.name)).join(Seat).where(Seat.game_id.in_(mine), Player.id != player_id)
        rows = session.execute(others.group_by(Player.id).order_by(func.max(Seat.id).desc()).limit(20))
        return {player.id: Entrant(player.name or name, player.address) for player, name in rows}


def organise(organiser: Organiser, setup: Setup, now: datetime, own_name: str = "") -> str:
    """`setup` seats the organiser too. Gives the game's id."""
    with writing() as session:
        player = locks.lock_player(session, organiser.player_id)
        player.name = player.name or read_name(own_name) or None
        return organisers.organise(session, organiser, setup, None, now).public_id


def rematch(organiser: Organiser, game_id: str, now: datetime) -> str:
    """Gives its id."""
    with writing() as session:
        return organisers.rematch(
            session, organiser, lock_seat(session, Member(organiser.player_id, game_id)), now
        ).public_id


def own_lobby(seen: LobbyAsSeen) -> Lobby:
    with reading() as session:
        return lobby_for(_checked(find_game(session, seen.game_id), seen), seen.organiser.player_id, signed_in=True)


def change_seat(seen: LobbyAsSeen, seat_id: int, change: str, typed: str, now: datetime) -> None:
    """`typed` is the new address or the bot's level, for those changes."""
    with writing() as session:
        game, organiser = _locked(session, seen), seen.organiser
        seat = next((seat for seat in game.seats if seat.id == seat_id), None)
        if seat is None or (seat.player_id == organiser.player_id and change != "earlier"):
            raise NotFound("no_such_seat")
        match change:
            case "earlier":
                order = list(game.seats)
                order.insert(max(0, seat.number - 1), order.pop(seat.number))
                new_games.renumber(game, order)
                game.draws_seats = False
            case "resend" if seat.player and seat.answer in ("invited", "lapsed", "declined"):
                if not seat.player.bounced_at and seat.invited_at and now - seat.invited_at < _RESEND_AFTER:
                    raise Refusal("invitation_just_sent")
                organisers.invite(session, organiser, seat, now)
            case "address":
                _reassign(session, organiser, seat, read_entrant(typed), now)
            case "bot" | "open":
                _reassign(session, organiser, seat, bot_entrant(typed) if change == "bot" else OPEN, now)
            case _:
                raise NotFound("seat_unchangeable")
        invitations.deal_if_ready(session, game, now)


def start_without_the_missing(seen: LobbyAsSeen, now: datetime) -> None:
    with writing() as session:
        organisers.start_without_the_missing(session, _locked(session, seen), now)


def cancel(seen: LobbyAsSeen, now: datetime) -> None:
    with writing() as session:
        game = _locked(session, seen)
        invitations.cancel(session, game, now, by=seat_of(game, seen.organiser.player_id))


def _reassign(session: Session, organiser: Organiser, seat: Seat, entrant: Entrant, now: datetime) -> None:
    player = players.find_or_add_player(session, entrant.address, now) if entrant.address else None
    if player and seat_of(seat.game, player.id):
        raise Refusal("already_seated", address=player.address)
    if seat.player and seat.answer == "accepted":
        # Otherwise they could come straight back by the join link.
        seat.game.secret = new_secret()
        notify.queue_notification(
            session, seat.player.id, SeatGivenAway(seat.game.name), f"away:{seat.secret[:8]}", now
        )
    seat.player, seat.name, seat.bot, seat.shows_address = player, entrant.name, entrant.bot, entrant.was_typed
    seat.secret, seat.answer, seat.invited_at = new_secret(), "accepted" if entrant.bot else "open", None
    seat.came_by_link = False
    session.flush()
    if player:
        players.suggest_language(player, seat.game.organiser.language if seat.game.organiser else None)
        organisers.invite(session, organiser, seat, now)


def _locked(session: Session, seen: LobbyAsSeen) -> Game:
    return _checked(find_game(session, seen.game_id, lock=True), seen)


def _checked(game: Game, seen: LobbyAsSeen) -> Game:
    if game.organiser_id != seen.organiser.player_id:
        raise Forbidden("not_organiser")
    invitations.require_inviting(game)
    if seen.version not in (None, version_of(game)):
        raise Stale("lobby_changed")
    return game
