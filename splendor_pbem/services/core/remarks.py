"""Table talk. It lives outside the event log, so that it can be erased."""

from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.board.scene import SeatRemark
from splendor_pbem.services.core import limits, notify
from splendor_pbem.services.core.notifications import LastWords
from splendor_pbem.store.models import Game, Remark, Seat
from splendor_pbem.text import limited_line

REMARK_LIMIT = 300
REMARKS_SHOWN = 100


def read_remark(typed: str) -> str:
    return limited_line(typed, "remark_too_long", REMARK_LIMIT)


def add_remark(session: Session, seat: Seat, text: str, now: datetime) -> None:
    game = seat.game
    session.add(remark := Remark(game_id=game.id, seat=seat.number, turn=game.turn, at=now, text=text))
    game.changes += 1
    game.last_talk_turn = max(game.last_talk_turn, game.turn)
    if game.status == "over":
        # No turn mail will carry it.
        limits.spend(session, limits.LAST_WORDS, seat.id, now)
        session.flush()
        for other in game.seats:
            if other is not seat:
                mail, turn = LastWords(remark.id), max(1, game.turn - 1)
                notify.queue_notification(session, other, mail, f"talk:{game.changes}", now, turn)


def say(session: Session, seat: Seat, text: str, now: datetime) -> None:
    """A remark with no move."""
    limits.spend(session, limits.REMARKS, seat.id, now)
    add_remark(session, seat, text, now)


def was_said(session: Session, seat: Seat, turn: int, text: str) -> bool:
    query = select(Remark.id).filter_by(game_id=seat.game_id, seat=seat.number, turn=turn, text=text)
    return session.scalar(query.limit(1)) is not None


def latest_remarks(session: Session, game: Game, since_turn: int = 1) -> tuple[SeatRemark, ...]:
    """Oldest first."""
    if game.last_talk_turn < max(1, since_turn):
        return ()
    query = select(Remark).where(Remark.game_id == game.id, Remark.turn >= since_turn)
    remarks = session.scalars(query.order_by(Remark.id.desc()).limit(REMARKS_SHOWN)).all()
    return tuple(SeatRemark(remark.seat, remark.text, remark.at) for remark in reversed(remarks))
