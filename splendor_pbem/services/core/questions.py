"""Questions that wait for a reply. Each is a ticket, and its mail has a reply key of its own."""

from datetime import datetime, timedelta
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.services.core.seats import KeyedSeat, key_number, keyed_seat
from splendor_pbem.services.core.setup import Entrant
from splendor_pbem.store.models import Seat, Ticket

#: They last as long as their turn.
ABOUT_A_MOVE = ("proposal", "choice")
QUESTION_LIFETIME, _LONG_LIFETIME = timedelta(days=3), timedelta(days=60)
_LASTING = (*ABOUT_A_MOVE, "join-league", "pause")
#: A link answers these too.
WITH_LINK = ("resign", "end-game", "pause", "holiday", "allow")


class Question(Struct, frozen=True, omit_defaults=True):
    #: One of those above, or "plan", "new-game", "join-league", "start-game" or "withdraw".
    action: str
    #: The seat that it is about, and the number of the key to the turn in which it was asked.
    seat: int | None = None
    key_number: int = 0
    #: The seat's next turn, with which the question ends.
    last_turn: int = 0
    move: dict[str, Any] | None = None
    #: To be said with the move.
    remark: str = ""
    invitees: tuple[Entrant, ...] = ()
    #: The end of a pause.
    until: datetime | None = None
    steps: tuple[dict[str, Any], ...] = ()


def at_seat(question: Question, seat: Seat) -> Question:
    """As asked of that seat just now."""
    game = seat.game
    own_turn = game.turn + (seat.number + 1 - game.turn) % len(game.seats)
    return replace(question, seat=seat.id, key_number=key_number(seat, game.turn), last_turn=own_turn)


def store(session: Session, question: Question, player_id: int, about: str, now: datetime) -> int:
    """`about` is a game's id, or the address to allow. Gives the ticket's id."""
    leads_to = f"/games/{about}" if question.action in ("resign", "end-game", "pause") else "/settings"
    ticket = Ticket(player_id=player_id, action=question.action, about=about, leads_to=leads_to)
    ticket.details = msgspec.to_builtins(question)
    ticket.expires_at = now + (_LONG_LIFETIME if question.action in _LASTING else QUESTION_LIFETIME)
    session.add(ticket)
    session.flush()
    return ticket.id


def question_of(ticket: Ticket) -> Question:
    """Release 1.0 stored only the action."""
    return msgspec.convert(ticket.details or {"action": ticket.action}, Question)


def seat_asked_about(session: Session, ticket: Ticket) -> KeyedSeat | None:
    question = question_of(ticket)
    seat = session.get(Seat, question.seat) if question.seat else None
    return keyed_seat(seat, question.key_number) if seat and seat.player_id == ticket.player_id else None


def open_about_the_move(session: Session, seat: Seat) -> Ticket | None:
    """The latest unanswered question about the seat's move in this turn."""
    query = select(Ticket).filter_by(player_id=seat.player_id, about=seat.game.public_id)
    ticket = session.scalars(query.where(Ticket.action.in_(ABOUT_A_MOVE)).order_by(Ticket.id.desc()).limit(1)).first()
    keyed = seat_asked_about(session, ticket) if ticket and not ticket.is_used else None
    return ticket if keyed and keyed.is_for_this_turn else None
