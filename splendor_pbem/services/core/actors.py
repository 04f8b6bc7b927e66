"""Who is acting: the ways to prove that a seat is one's own."""

from typing import NamedTuple

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, Stale
from splendor_pbem.services.core.keys import Purpose
from splendor_pbem.services.core.players import record_sign_of_life
from splendor_pbem.services.core.seats import KeyedSeat, find_game, find_keyed_seat, seat_of
from splendor_pbem.store.models import Seat


class KeyHolder(NamedTuple):
    """Somebody with the key from a mail. It plays only the turn that it was made for."""

    token: str
    purpose: Purpose = Purpose.MOVE

    def lock(self, session: Session) -> KeyedSeat:
        return find_keyed_seat(session, self.token, self.purpose, lock=True)


class Member(NamedTuple):
    """A player of the game who is signed in."""

    player_id: int
    game_id: str


Actor = KeyHolder | Member


def lock_seat(session: Session, actor: Actor) -> Seat:
    """The actor's seat, with its game locked."""
    if isinstance(actor, KeyHolder):
        keyed = actor.lock(session)
        if actor.purpose != Purpose.RECLAIM and not keyed.is_current:
            raise Stale("link_outdated")
        seat: Seat | None = keyed.seat
    else:
        game = find_game(session, actor.game_id, lock=True)
        if (seat := seat_of(game, actor.player_id)) and not game.sequence:
            raise Stale("game_cancelled" if game.status == "cancelled" else "reply_before_deal")
    if seat is None:
        raise Forbidden("not_playing")
    record_sign_of_life(seat.player)
    return seat
