"""Steps that a player takes as an organiser, within the limits: a new game, an invitation, a rematch."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, Refusal, Stale
from splendor_pbem.services.core import invitations, limits, new_games
from splendor_pbem.services.core.seats import find_game, seat_of
from splendor_pbem.services.core.setup import Entrant, Setup
from splendor_pbem.store.models import Game, Player, Seat


class Organiser(Struct, frozen=True):
    player_id: int
    #: The network that they are on, for rate limits.
    client: str
    #: ORGANISERS allows them. Anyone may play bots.
    may_invite: bool

    def require_may_invite(self) -> None:
        if not self.may_invite:
            raise Forbidden("may_not_invite")


def organise(session: Session, organiser: Organiser, setup: Setup, cause: str | None, now: datetime) -> Game:
    own_address = session.get_one(Player, organiser.player_id).address
    if all(entrant.bot for entrant in setup.entrants):
        raise Refusal("only_bots")
    if any(not entrant.bot and entrant.address != own_address for entrant in setup.entrants):
        organiser.require_may_invite()
    limits.spend(session, limits.NEW_GAMES, organiser.player_id, now)
    game = new_games.add_game(session, setup, now)
    game.organiser, game.cause = session.get_one(Player, organiser.player_id), cause
    session.flush()
    for seat in game.seats:
        if seat.player_id not in (None, organiser.player_id):
            invite(session, organiser, seat, now)
        elif seat.player and not all(each.bot or each is seat for each in game.seats):
            seat.invited_at = now
    invitations.deal_if_ready(session, game, now)
    return game


def invite(session: Session, organiser: Organiser, seat: Seat, now: datetime) -> None:
    if seat.player:
        spend_on_invitation(session, organiser, seat.player, now)
    invitations.invite(session, seat, now)


def spend_on_invitation(
    session: Session, organiser: Organiser, invitee: Player, now: datetime, *, is_known: bool = False
) -> None:
    organiser.require_may_invite()
    if not is_known:
        limits.spend(session, limits.INVITES_FROM_PLAYER, organiser.player_id, now)
        limits.spend(session, limits.INVITES_FROM_CLIENT, organiser.client, now)
    limits.spend(session, limits.INVITES_FROM_PLAYER_TO_ADDRESS, (organiser.player_id, invitee.id), now)
    limits.spend(session, limits.INVITES_TO_ADDRESS, invitee.address, now)


def rematch(session: Session, organiser: Organiser, own_seat: Seat, now: datetime) -> Game:
    """The same table, with the first seat rotated. Whoever asks second joins the first one's."""
    game = own_seat.game
    if game.status != "over":
        raise Stale("rematch_too_soon")
    earlier = find_game(session, game.rematch_id) if game.rematch_id else None
    if earlier and earlier.status == "inviting":
        earlier = find_game(session, earlier.public_id, lock=True)
    if earlier and earlier.status != "cancelled":
        seat = seat_of(earlier, organiser.player_id)
        if seat is None:
            raise Stale("rematch_without_you")
        if seat.player and earlier.status == "inviting" and seat.answer != "accepted":
            invitations.take_seat(session, seat, seat.player, now)
        return earlier
    entrants = tuple(
        Entrant(seat.name, seat.player.address if seat.player else None, seat.bot)
        for seat in (*game.seats[1:], game.seats[0])
        if seat.player or seat.bot
    )
    if len(entrants) < 2:
        raise Stale("rematch_nobody_left")
    setup = Setup(
        entrants,
        game.name,
        game.turn_seconds,
        game.on_timeout,
        allows_undo=game.allows_undo,
        weekends_off=game.weekends_off,
    )
    made = organise(session, organiser, setup, f"rematch:{game.id}", now)
    game.rematch_id = made.public_id
    game.changes += 1
    return made


def accepted_seats(game: Game) -> list[Seat]:
    """Refuses if they are too few to play."""
    present = [seat for seat in game.seats if seat.answer == "accepted"]
    if len(present) < 2:
        raise Refusal("too_few_accepted")
    return present


def start_without_the_missing(session: Session, game: Game, now: datetime) -> None:
    new_games.renumber(game, accepted_seats(game))
    invitations.deal_if_ready(session, game, now)
