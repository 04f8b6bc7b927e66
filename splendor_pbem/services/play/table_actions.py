"""What players do at a table besides moving. Those that take a Member need a sign-in."""

from collections.abc import Callable
from datetime import datetime

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.services.core import game_log, limits, notify, players, remarks, table_steps
from splendor_pbem.services.core.actors import Actor, KeyHolder, Member, lock_seat
from splendor_pbem.store.models import Seat
from splendor_pbem.store.transactions import writing
from splendor_pbem.table.commands import ImposeClock, Reclaim, Resign, VoteToEnd
from splendor_pbem.table.decide import Command
from splendor_pbem.text import limited_lines

NOTES_LIMIT = 2000


def give_more_time(actor: Actor, now: datetime) -> None:
    with writing() as session:
        table_steps.give_more_time(session, lock_seat(session, actor), now)


def nudge(actor: Actor, now: datetime) -> None:
    with writing() as session:
        table_steps.nudge(session, lock_seat(session, actor), now)


def start_clock(actor: Actor, now: datetime) -> None:
    _run(actor, lambda seat: ImposeClock(seat.number), now)


def reclaim_seat(actor: Actor, now: datetime) -> None:
    _run(actor, lambda seat: Reclaim(seat.number), now)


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


def save_notes(member: Member, typed: str) -> None:
    notes = limited_lines(typed, "notes_too_long", NOTES_LIMIT)
    with writing() as session:
        lock_seat(session, member).notes = notes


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
