"""Steps that touch all of one player's running games: holidays, and when mail reaches them."""

import math
from datetime import datetime, time, timedelta

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, logged_failure
from splendor_pbem.services.core import game_log, locks, notify, players
from splendor_pbem.services.core.notifications import DAILY_PRIORITY, HolidayBegun, HolidayEnded
from splendor_pbem.store import outbox
from splendor_pbem.store.models import Player, Seat
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.table.clock import Tick
from splendor_pbem.table.state import Table

SeatsWithTables = list[tuple[Seat, Table]]


def lock_with_games(session: Session, player_id: int) -> tuple[Player, SeatsWithTables]:
    """The player, and their seat in each running game that they have not left."""
    seats = []
    for seat in locks.seats_in_play(session, player_id, lock=True):
        with logged_failure(f"Game {seat.game.public_id}"):
            if (table := game_log.load_table(session, seat.game)).seats[seat.number].is_person:
                seats.append((seat, table))
    return locks.lock_player(session, player_id), seats


def adjust_clocks(session: Session, seats: SeatsWithTables, now: datetime) -> None:
    """Tell the clocks that wait for the player that their availability has changed."""
    for seat, table in seats:
        if table.waits_for == seat.number:
            game_log.run_command(session, seat.game, Tick(players.mover_availability(seat.game)), now)


def resend_turns(session: Session, seats: SeatsWithTables, now: datetime) -> int:
    """Gives the number of mails queued."""
    return sum(notify.send_again(session, seat, table, now) for seat, table in seats if table.waits_for == seat.number)


def resume_after_mail_trouble(session: Session, seats: SeatsWithTables, now: datetime) -> None:
    adjust_clocks(session, seats, now)
    resend_turns(session, seats, now)


def restore_address(session: Session, player: Player, seats: SeatsWithTables, now: datetime) -> None:
    """It works again, so the player gets the turns that they weren't sent."""
    was_unreachable = player.bounced_at is not None
    players.mark_address_good(player)
    if was_unreachable:
        with isolated(session, f"The games of player {player.id}"):
            resume_after_mail_trouble(session, seats, now)


def begin_holiday(session: Session, player_id: int, days: int, now: datetime) -> None:
    """From now, or added to the holiday that is running."""
    player, seats = lock_with_games(session, player_id)
    left = players.holiday_days_left(player, now)
    if not 1 <= days <= left:
        raise Refusal("holiday_length", num=left)
    player.holiday_year, player.holiday_days = now.year, players.HOLIDAY_DAYS_A_YEAR - left + days
    until = player.holiday_until = (players.availability(player).away_until(now) or now) + timedelta(days=days)
    adjust_clocks(session, seats, now)
    for seat, table in seats:
        cause = f"holiday:{seat.number}:{until}"
        notify.tell_others(session, seat.game, table, HolidayBegun(seat.number, until), cause, now)


def end_holiday(session: Session, player_id: int, now: datetime) -> bool:
    """Days that have not begun go back to the allowance. False if they weren't on holiday."""
    player, seats = lock_with_games(session, player_id)
    if until := players.availability(player).away_until(now):
        player.holiday_days = max(0, player.holiday_days - (math.ceil((until - now) / timedelta(days=1)) - 1))
        player.holiday_until = None
        adjust_clocks(session, seats, now)
        for seat, table in seats:
            notify.tell_others(session, seat.game, table, HolidayEnded(seat.number), f"back:{seat.number}:{until}", now)
    return until is not None


def resume_mail(session: Session, player_id: int, now: datetime) -> None:
    player, seats = lock_with_games(session, player_id)
    if player.unsubscribed_at or player.bounced_at:
        player.unsubscribed_at = None
        players.mark_address_good(player)
        resume_after_mail_trouble(session, seats, now)


def set_daily_mail(session: Session, player: Player, at: time | None, now: datetime) -> None:
    """What is waiting for the daily mail goes at the new time or, with none, at once."""
    player.daily_at = at
    session.flush()
    outbox.reschedule(session, player.id, DAILY_PRIORITY, players.next_daily_mail(player, now) or now)
