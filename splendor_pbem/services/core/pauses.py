"""A table's pause by agreement. It stops the clocks as a holiday does, and costs nobody a day of holiday."""

from datetime import datetime, timedelta

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.board.scene import PauseOffer
from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.services.core import game_log, limits, notify, players
from splendor_pbem.services.core.notifications import PauseAgreed, PauseOffered
from splendor_pbem.services.core.questions import Question
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.table.clock import Tick
from splendor_pbem.table.commands import require_playing

LONGEST_PAUSE = timedelta(days=31)


def open_offer(game: Game, now: datetime) -> PauseOffer | None:
    offer = msgspec.convert(game.pause_offer, PauseOffer) if game.pause_offer else None
    return offer if offer and offer.until > now else None


def offer(session: Session, seat: Seat, until: datetime, now: datetime) -> None:
    """It replaces an earlier offer, and once agreed an earlier pause, which can so be cut short."""
    if not now < until <= now + LONGEST_PAUSE:
        raise Refusal("pause_length", days=LONGEST_PAUSE.days - 1)
    if seat.game.league_id and seat.game.paused_until and until > seat.game.paused_until:
        raise Refusal("pause_once_in_league")
    limits.spend(session, limits.PAUSE_OFFERS, seat.id, now)
    game = seat.game
    game.pause_offer = msgspec.to_builtins(PauseOffer(until, ()))
    answer(session, seat, until, now, agrees=True)
    if game.pause_offer:
        mail, question = PauseOffered(seat.number, until), Question("pause", until=until)
        notify.ask_others(
            session, game, game_log.load_table(session, game), mail, question, f"pause:{game.changes}", now
        )


def answer(session: Session, seat: Seat, until: datetime | None, now: datetime, *, agrees: bool) -> None:
    """`until` says which offer is meant."""
    game, table = seat.game, game_log.load_table(session, seat.game)
    require_playing(table, seat.number)
    if table.ending or (offered := open_offer(game, now)) is None or offered.until != until:
        raise Stale("game_ended" if table.ending else "pause_offer_closed")
    game.changes += 1
    seats = {*offered.seats, seat.number}
    game.pause_offer = msgspec.to_builtins(PauseOffer(offered.until, tuple(sorted(seats)))) if agrees else None
    if agrees and all(number in seats or not state.is_present for number, state in enumerate(table.seats)):
        game.paused_until, game.pause_offer = offered.until, None
        table = game_log.run_command(session, game, Tick(players.mover_availability(game)), now)
        notify.tell_others(session, game, table, PauseAgreed(seat.number, offered.until), f"pause:{game.changes}", now)
