"""A game before its deal, as one viewer may see it."""

from msgspec import Struct

from splendor_pbem.board.deadlines import clock_rule
from splendor_pbem.i18n import Text
from splendor_pbem.services.core.keys import Key, Purpose
from splendor_pbem.services.core.players import gets_turn_mail
from splendor_pbem.services.core.seats import name_of, seat_of, version_of
from splendor_pbem.store.models import Game, Seat


class LobbySeat(Struct, frozen=True):
    id: int
    name: Text
    #: "accepted", "invited", "declined", "lapsed" or "open", and for the organiser also "bounced".
    state: str
    #: Its level.
    bot: str | None
    #: Only for the organiser who typed it.
    address: str | None
    is_program: bool


class Lobby(Struct, frozen=True):
    game_id: str
    name: str
    #: "inviting" or "cancelled", or the status of a game that has started.
    status: str
    version: str
    organiser: Text | None
    clock: Text
    draws_seats: bool
    seats: tuple[LobbySeat, ...]
    #: The viewer's seat, the key to its invitation, and whether they have yet to give a name.
    own: LobbySeat | None
    invite_key: str | None
    needs_name: bool
    is_newcomer: bool
    gets_mail: bool
    has_room: bool
    is_organiser: bool
    is_rematch: bool
    #: For the organiser, while a seat is open.
    join_key: str | None


def lobby_for(game: Game, player_id: int | None, *, signed_in: bool) -> Lobby:
    own, organiser = seat_of(game, player_id), seat_of(game, game.organiser_id)
    is_organiser = signed_in and player_id is not None and player_id == game.organiser_id
    seats = tuple(_described(seat, is_organiser) for seat in game.seats)
    has_room = free_seat(game) is not None
    return Lobby(
        game_id=game.public_id,
        name=game.name,
        status=game.status,
        version=version_of(game),
        organiser=seats[organiser.number].name if organiser else game.organiser.name if game.organiser else None,
        clock=clock_rule(game.turn_seconds, game.on_timeout, weekends_off=game.weekends_off),
        draws_seats=game.draws_seats,
        seats=seats,
        own=seats[own.number] if own else None,
        invite_key=Key(Purpose.INVITE, own.id).signed(own.secret) if own else None,
        needs_name=not (own and own.player and own.player.name),
        is_newcomer=bool(own and own.player and not own.player.games_finished),
        has_room=has_room,
        gets_mail=bool(own and gets_turn_mail(own.player)),
        is_organiser=is_organiser,
        is_rematch=(game.cause or "").startswith("rematch:"),
        join_key=Key(Purpose.JOIN, game.id).signed(game.secret) if is_organiser and has_room else None,
    )


def free_seat(game: Game) -> Seat | None:
    """For whoever comes by the shared link."""
    left = (seat for seat in game.seats if seat.came_by_link and seat.answer == "declined")
    return next((seat for seat in game.seats if seat.answer == "open"), next(left, None))


def _described(seat: Seat, for_organiser: bool) -> LobbySeat:
    player, state = seat.player, seat.answer
    if for_organiser and player and player.bounced_at and state in ("invited", "lapsed"):
        state = "bounced"
    # A name that they chose would tell the organiser that this address has an account.
    name = name_of(seat, as_invited=state != "accepted")
    address = player.address if player and for_organiser and seat.shows_address else None
    return LobbySeat(
        seat.id, name, state, seat.bot, address, bool(player and player.is_program and state == "accepted")
    )
