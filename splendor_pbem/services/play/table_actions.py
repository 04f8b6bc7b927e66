"""What players do at a table besides moving. Those that take a Member need a sign-in."""

from collections.abc import Callable
from datetime import UTC, date, datetime, time

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.services.core import game_log, limits, notify, pauses, players, remarks, table_steps
from splendor_pbem.services.core.actors import Actor, KeyHolder, Member, lock_seat
from splendor_pbem.services.core.seats import find_started_game, key_for
from splendor_pbem.store.models import Seat
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import ImposeClock, Reclaim, Resign, VoteToEnd
from splendor_pbem.table.decide import Command
from splendor_pbem.text import limited_lines

NOTES_LIMIT = 2000


def give_more_time(actor: Actor, now: datetime, turn: int | None = None) -> None:
    with writing() as session:
        table_steps.give_more_time(session, _seat_in_turn(session, actor, turn), now)


def nudge(actor: Actor, now: datetime, turn: int | None = None) -> None:
    with writing() as session:
        table_steps.nudge(session, _seat_in_turn(session, actor, turn), now)


def start_clock(actor: Actor, now: datetime, turn: int | None = None) -> None:
    with writing() as session:
        seat = _seat_in_turn(session, actor, turn)
        game_log.run_command(session, seat.game, ImposeClock(seat.number), now)


def _seat_in_turn(session: Session, actor: Actor, turn: int | None) -> Seat:
    """`turn` is the one that the page showed, so that nothing lands on another player."""
    seat = lock_seat(session, actor)
    if turn not in (None, seat.game.turn):
        raise Stale("turn_changed")
    return seat


def reclaim_seat(actor: Actor, now: datetime) -> str | None:
    """If the stand-in had the seat, gives the key to it now."""
    with writing() as session:
        seat = lock_seat(session, actor)
        before = seat.game.sequence
        game_log.run_command(session, seat.game, Reclaim(seat.number), now)
        return key_for(seat, seat.game.turn) if seat.game.sequence > before else None


def offer_pause(actor: Actor, day: date, now: datetime) -> None:
    """Until that day begins, in the player's time zone."""
    with writing() as session:
        seat = lock_seat(session, actor)
        if abs(day.year - now.year) > 1:
            raise Refusal("pause_length", days=pauses.LONGEST_PAUSE.days - 1)
        pauses.offer(session, seat, datetime.combine(day, time(0), players.zone_of(seat.player)).astimezone(UTC), now)


def answer_pause(actor: Actor, until: datetime | None, now: datetime, *, agrees: bool) -> None:
    with writing() as session:
        pauses.answer(session, lock_seat(session, actor), until, now, agrees=agrees)


def would_end_at_once(member: Member) -> bool:
    """Everyone else who has a say has agreed to end the game."""
    with reading() as session:
        game = find_started_game(session, member.game_id)
        table = game_log.load_table(session, game)
        others = (seat.number for seat in game.seats if seat.player_id != member.player_id)
        return not table.ending and all(each in table.end_votes or not table.seats[each].is_person for each in others)


def resign(member: Member, now: datetime) -> None:
    _run(member, lambda seat: Resign(seat.number), now)


def offer_end(member: Member, now: datetime) -> None:
    _run(member, lambda seat: VoteToEnd(seat.number), now)


def withdraw_end_offer(member: Member, now: datetime) -> None:
    _run(member, lambda seat: VoteToEnd(seat.number, agrees=False), now)


def _run(actor: Actor, command_for: Callable[[Seat], Command], now: datetime) -> None:
    with writing() as session:
        seat = lock_seat(session, actor)
        game_log.run_command(session, seat.game, command_for(seat), now)


def say(actor: Actor, typed: str, now: datetime) -> None:
    if not (text := remarks.read_remark(typed)):
        raise Refusal("remark_empty")
    with writing() as session:
        remarks.say(session, lock_seat(session, actor), text, now)


def save_notes(member: Member, typed: str, seen: str | None = None) -> None:
    """`seen` is what the page showed before they were edited."""
    notes = limited_lines(typed, "notes_too_long", NOTES_LIMIT)
    with writing() as session:
        seat = lock_seat(session, member)
        if seen is not None and seat.notes.split() not in (seen.split(), notes.split()):
            raise Stale("notes_changed", notes=seat.notes)
        seat.notes = notes


def mail_fresh_link(holder: KeyHolder, now: datetime) -> bool:
    """For a link of any age. The mail goes to the seat's own address. False if one has just gone."""
    with writing() as session:
        game, seat, *_ = holder.lock(session)
        table = game_log.load_table(session, game)
        if table.ending:
            raise Stale("game_ended")
        if players.mail_trouble(seat.player):
            raise Refusal("seat_gets_no_mail")
        limits.spend(session, limits.FRESH_LINKS, seat.secret, now)
        return notify.send_again(session, seat, table, now)
