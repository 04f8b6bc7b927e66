"""What an organiser does on the site: a new game, changes to its seats, a rematch."""

from datetime import datetime, timedelta
from hashlib import sha256

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, NotFound, Refusal
from splendor_pbem.services.core import invitations, new_games, organisers, players
from splendor_pbem.services.core.actors import Member, lock_seat
from splendor_pbem.services.core.organisers import Organiser
from splendor_pbem.services.core.seats import find_game, seat_of
from splendor_pbem.services.core.setup import OPEN, Entrant, Setup, bot_entrant, read_entrant, read_name
from splendor_pbem.store.models import Game, Player, Seat, new_secret
from splendor_pbem.store.transactions import reading, writing

_RESEND_AFTER = timedelta(minutes=10)


def earlier_opponents(player_id: int) -> dict[int, Entrant]:
    """By player id, the latest first."""
    with reading() as session:
        mine = select(Seat.game_id).join(Game).where(Seat.player_id == player_id, Game.sequence > 0)
        others = select(Player, func.max(Seat.name)).join(Seat).where(Seat.game_id.in_(mine), Player.id != player_id)
        rows = session.execute(others.group_by(Player.id).order_by(func.max(Seat.id).desc()).limit(20))
        return {player.id: Entrant(player.name or name, player.address) for player, name in rows}


def organise(organiser: Organiser, setup: Setup, now: datetime, own_name: str = "", form_id: str = "") -> str:
    """`setup` seats the organiser too. Gives the game's id."""
    with writing() as session:
        player = players.lock_player(session, organiser.player_id)
        fingerprint = sha256(repr((form_id, [each.address for each in setup.entrants])).encode()).hexdigest()[:16]
        cause = f"form:{fingerprint}" if form_id else None
        if cause and (made := session.scalars(select(Game).filter_by(organiser_id=player.id, cause=cause)).first()):
            return made.public_id
        player.name = player.name or read_name(own_name) or None
        return organisers.organise(session, organiser, setup, cause, now).public_id


def rematch(organiser: Organiser, game_id: str, now: datetime) -> str:
    """Gives its id."""
    with writing() as session:
        return organisers.rematch(
            session, organiser, lock_seat(session, Member(organiser.player_id, game_id)), now
        ).public_id


def change_seat(organiser: Organiser, game_id: str, seat_id: int, change: str, typed: str, now: datetime) -> None:
    """`typed` is the new address or the bot's level, for those changes."""
    with writing() as session:
        game = _own_lobby(session, organiser, game_id)
        seat = next((seat for seat in game.seats if seat.id == seat_id), None)
        if seat is None or (seat.player_id == organiser.player_id and change != "earlier"):
            raise NotFound("no_such_seat")
        match change:
            case "earlier":
                order = list(game.seats)
                order.insert(max(0, seat.number - 1), order.pop(seat.number))
                new_games.renumber(game, order)
                game.draws_seats = False
            case "resend" if seat.player and seat.answer in ("invited", "lapsed"):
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


def start_without_the_missing(organiser: Organiser, game_id: str, now: datetime) -> None:
    with writing() as session:
        organisers.start_without_the_missing(session, _own_lobby(session, organiser, game_id), now)


def cancel(organiser: Organiser, game_id: str, now: datetime) -> None:
    with writing() as session:
        game = _own_lobby(session, organiser, game_id)
        invitations.cancel(session, game, now, by=seat_of(game, organiser.player_id))


def _reassign(session: Session, organiser: Organiser, seat: Seat, entrant: Entrant, now: datetime) -> None:
    player = players.find_or_add_player(session, entrant.address, now) if entrant.address else None
    if player and seat_of(seat.game, player.id):
        raise Refusal("already_seated", address=player.address)
    if seat.player and seat.answer == "accepted":
        # Otherwise they could come straight back by the join link.
        seat.game.secret = new_secret()
    seat.player, seat.name, seat.bot, seat.shows_address = player, entrant.name, entrant.bot, entrant.was_typed
    seat.secret, seat.answer, seat.invited_at = new_secret(), "accepted" if entrant.bot else "open", None
    session.flush()
    if player:
        organisers.invite(session, organiser, seat, now)


def _own_lobby(session: Session, organiser: Organiser, game_id: str) -> Game:
    game = find_game(session, game_id, lock=True)
    if game.organiser_id != organiser.player_id:
        raise Forbidden("not_organiser")
    invitations.require_inviting(game)
    return game
