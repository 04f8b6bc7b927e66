"""Queueing notifications, and who gets which when something happens at a table."""

from datetime import datetime, timedelta
from functools import partial
from zlib import crc32

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.services.core import channel_notices, questions
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.players import mail_trouble, next_daily_mail, wants
from splendor_pbem.store import outbox
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.table import events
from splendor_pbem.table.state import Table

# A reminder waits this long at most for the same player's other reminders.
_DIGEST_WAIT = timedelta(minutes=20)
#: How long a turn mail waits for a player who has the board in view.
HOLD_FOR_WATCHER = timedelta(minutes=4)


def queue_notification(
    session: Session,
    to: Seat | int,
    notification: mails.Notification,
    cause: str,
    now: datetime,
    turn: int | None = None,
    delay: timedelta = timedelta(0),
    game_id: int | None = None,
) -> bool:
    """To a seat, or to a player by id. False if the seat is empty, or the same `cause` has queued this before."""
    player_id, game_id = (to, game_id) if isinstance(to, int) else (to.player_id, to.game_id)
    due_at, priority = (None if isinstance(to, int) else _held(to, notification, now)) or (
        now + delay,
        notification.kind.priority,
    )
    return player_id is not None and outbox.add(
        session,
        due_at=due_at,
        cause=f"{game_id}:{cause}" if game_id else cause,
        kind=notification.kind.name,
        priority=priority,
        player_id=player_id,
        game_id=game_id,
        turn=turn,
        details=msgspec.to_builtins(notification),
    )


def _held(seat: Seat, mail: mails.Notification, now: datetime) -> tuple[datetime, int] | None:
    """When the mail is due and its priority, if it is to wait. The clock waits with it."""
    is_turn_mail, player = isinstance(mail, mails.YourTurn), seat.player
    if mail.kind.is_prompt or mail.is_answer or isinstance(mail, mails.MoveUndone) or (is_turn_mail and mail.any_topic):
        return None
    if player and (daily := next_daily_mail(player, now)) and wants(player, mail) and not mail_trouble(player):
        return daily, mails.DAILY_PRIORITY
    if is_turn_mail and seat.watched_until and seat.watched_until > now:
        return now + HOLD_FOR_WATCHER, mail.kind.priority
    return None


def send_again(session: Session, seat: Seat, table: Table, now: datetime, *, is_probe: bool = False) -> bool:
    """The seat's turn mail or, while it waits, a link to its board. Once in ten minutes at most."""
    mail = mails.YourTurn if table.waits_for == seat.number else mails.BoardLink
    # A seat gets a new secret with a new address, and earlier mails are then of no use.
    cause = f"again:{table.turn}:{now.timestamp() // 600:.0f}:{crc32(seat.secret.encode()):x}"
    return queue_notification(session, seat, mail(any_topic=True, is_probe=is_probe), cause, now, table.turn)


def tell_others(session: Session, game: Game, table: Table, notice: mails.Notice, cause: str, now: datetime) -> None:
    """Everyone who is playing, but for the seat that the notice is about."""
    for seat, state in zip(game.seats, table.seats, strict=True):
        if seat.number != notice.seat and state.is_present:
            queue_notification(session, seat, notice, cause, now, table.turn)


def tell_organiser(session: Session, about: Seat, what: str, now: datetime) -> None:
    game = about.game
    if game.organiser_id:
        cause = f"{what}:{about.id}:{game.changes}"
        queue_notification(session, game.organiser_id, mails.LobbyNews(what, about.id), cause, now, game_id=game.id)


def tell_of_mail_trouble(session: Session, seat: Seat, table: Table, now: datetime) -> None:
    """Once for each time that mail stops reaching a player."""
    if (player := seat.player) and table.seats[seat.number].is_person and mail_trouble(player):
        # Whoever plays on the site with a dead address makes it good with each move, so that is told once a week.
        week = player.bounced_at and f"{player.bounced_at:%G-%V}:{crc32(player.address.encode()):x}"
        cause = f"trouble:{seat.number}:{week or player.unsubscribed_at}"
        tell_others(session, seat.game, table, mails.MailTrouble(seat.number), cause, now)


def ask_others(
    session: Session,
    game: Game,
    table: Table,
    notice: mails.EndOffered | mails.PauseOffered,
    question: questions.Question,
    cause: str,
    now: datetime,
) -> None:
    """Like `tell_others`, with a question for each."""
    for seat, state in zip(game.seats, table.seats, strict=True):
        if seat.number != notice.seat and state.is_present and seat.player_id:
            ticket = questions.store(session, questions.at_seat(question, seat), seat.player_id, game.public_id, now)
            queue_notification(session, seat, msgspec.structs.replace(notice, ticket=ticket), cause, now, table.turn)


def queue_for_events(
    session: Session, game: Game, before: Table | None, happened: list[events.Event], table: Table, now: datetime
) -> None:
    """`happened` has just been appended, and has led from `before` to `table`."""
    cause, mover = str(game.sequence), game.seats[table.mover]
    queue = partial(queue_notification, session, cause=cause, now=now, turn=table.turn)
    is_new_wait = before is None or (before.turn, before.waits_for) != (table.turn, mover.number)
    channel_notices.queue_for_events(session, game, happened, table, now, is_new_wait=is_new_wait)
    if table.waits_for is not None and is_new_wait:
        # An undo has spoilt the mail that they had, so this one doesn't wait for their daily mail.
        replaces_one = 0 < table.undone_turn == table.turn - 1 and wants(mover.player, mails.YourTurn())
        queue(mover, mails.YourTurn(any_topic=replaces_one))
    timed_out, turn = None, before.turn - 1 if before else 0
    for event in happened:
        turn += isinstance(event, events.Moved)
        match event:
            case events.Moved(by="plan") if before:
                queue(game.seats[event.seat], mails.PlanPlayed(), turn=turn)
            case events.ClockImposed():
                queue(mover, mails.YourTurn())
            case events.Reminded() | events.ClockSet(why="holiday-over") if table.allowance:
                queue(mover, mails.Reminder(table.clock.setting), delay=min(table.allowance / 100, _DIGEST_WAIT))
            case events.LastCalled():
                queue(mover, mails.LastCall(table.clock.setting, any_topic=table.forfeits))
            case events.Nudged():
                queue(mover, mails.NudgeFrom(event.by))
            case events.ClockSet(why="more-time", by=int(giver)):
                # Send at most one more-time notice an hour.
                queue(mover, mails.MoreTimeGiven(giver), cause=f"more-time:{table.turn}:{now.timestamp() // 3600:.0f}")
            case events.Moved(by="stand-in") if before and not before.seats[event.seat].away:
                timed_out = event.seat
                queue(game.seats[event.seat], mails.TurnMissed(any_topic=table.seats[event.seat].away), turn=turn)
            case events.SeatTakenOver():
                tell_others(session, game, table, mails.StandInTookOver(event.seat), cause, now)
            case events.Left():
                if event.why == "forfeited":
                    queue(game.seats[event.seat], mails.TurnMissed(forfeited=True, any_topic=True))
                if not table.ending:
                    tell_others(session, game, table, mails.PlayerLeft(event.seat, event.why), cause, now)
            case events.EndVoted(agrees=True) if table.end_votes == (event.seat,) and not table.ending:
                offer, question = mails.EndOffered(event.seat), questions.Question("end-game")
                ask_others(session, game, table, offer, question, f"end-offer:{table.turn}", now)
            case events.Paused():
                for seat, state in zip(game.seats, table.seats, strict=True):
                    if state.is_person and seat.number != timed_out:
                        queue(seat, mails.GamePaused(seat.number))
            case events.Ended():
                for seat in game.seats:
                    queue(seat, mails.GameOver(), turn=max(1, table.turn - 1))
