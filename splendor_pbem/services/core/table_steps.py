"""What a seat does at its table besides moving, where that takes more than one command."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import Move, move_to_json
from splendor_pbem.services.core import game_log, players
from splendor_pbem.services.core.notifications import NudgeFrom
from splendor_pbem.store.models import Seat
from splendor_pbem.table.clock import GiveTime
from splendor_pbem.table.commands import Nudge, require_playing
from splendor_pbem.table.plans import MOST_STEPS, Plan, is_ever_legal, next_turn


def give_more_time(session: Session, seat: Seat, now: datetime) -> None:
    game_log.run_command(session, seat.game, GiveTime(seat.number, players.mover_availability(seat.game)), now)


def nudge(session: Session, seat: Seat, now: datetime) -> None:
    mover = players.mover_of(seat.game)
    is_away = players.mover_availability(seat.game).away_until(now) is not None
    gets_mail = players.wants(mover, NudgeFrom(seat.number)) and not players.mail_trouble(mover)
    game_log.run_command(session, seat.game, Nudge(seat.number, is_away, gets_mail), now)


def save_plan(
    session: Session,
    seat: Seat,
    turn: int,
    steps: Sequence[Move],
    now: datetime,
    *,
    is_careful: bool = True,
    may_return: bool = False,
) -> bool:
    """If `turn` has just come, the plan is followed at once: then this gives True."""
    table = game_log.load_table(session, seat.game)
    if table.ending:
        raise Stale("game_ended")
    require_playing(table, seat.number)
    if table.seats[seat.number].away:
        raise Refusal("plan_while_away")
    if turn != next_turn(table.position, seat.number):
        raise Stale("plan_wrong_turn")
    steps = list(dict.fromkeys(steps))
    if not 1 <= len(steps) <= MOST_STEPS or not all(map(is_ever_legal, steps)):
        raise Refusal("plan_steps", most=MOST_STEPS)
    seat.plan = msgspec.to_builtins(Plan(turn, tuple(map(move_to_json, steps)), is_careful, may_return))
    game_log.record_events(session, seat.game, table, [], now)
    return turn == table.turn
