"""What the key in a reply address stands for: a seat's turn, a question, or just a player."""

from contextlib import suppress
from typing import NamedTuple

from sqlalchemy.orm import Session

from splendor_pbem.services.core import questions
from splendor_pbem.services.core.keys import DamagedKey, Purpose, read_key
from splendor_pbem.services.core.seats import KeyedSeat, find_keyed_seat
from splendor_pbem.store.models import Player, Ticket


class Addressee(NamedTuple):
    """Whom the mail with the key went to, and what it was about."""

    player: Player
    keyed: KeyedSeat | None = None
    question: Ticket | None = None


def find_addressee(session: Session, token: str) -> Addressee | None:
    """It locks nothing."""
    with suppress(DamagedKey):
        key = read_key(token, Purpose.REPLY, Purpose.ANSWER, Purpose.ACCOUNT)
        if key.purpose == Purpose.REPLY:
            keyed = find_keyed_seat(session, token, key.purpose)
            return Addressee(keyed.seat.player, keyed) if keyed.seat.player else None
        if key.purpose == Purpose.ANSWER and (ticket := session.get(Ticket, key.row_id)):
            key.verify(token, ticket.secret)
            return Addressee(
                session.get_one(Player, ticket.player_id), questions.seat_asked_about(session, ticket), ticket
            )
        if key.purpose == Purpose.ACCOUNT and (player := session.get(Player, key.row_id)):
            key.verify(token, player.secret)
            return Addressee(player)
    return None
