"""A player's plan for their next turn. Nobody else can tell that there is one."""

from collections.abc import Sequence
from datetime import datetime

from splendor_pbem.refusals import Stale
from splendor_pbem.rules.notation import read_action_name
from splendor_pbem.services.core import table_steps
from splendor_pbem.services.core.actors import Member, lock_seat
from splendor_pbem.store.transactions import writing


def save_plan(
    member: Member, turn: int, actions: Sequence[str], now: datetime, *, is_careful: bool, may_return: bool
) -> bool:
    """`actions` are named as in links. If `turn` has just come, the plan is followed at once: then this gives True."""
    with writing() as session:
        seat, steps = lock_seat(session, member), [read_action_name(name) for name in actions if name]
        return table_steps.save_plan(session, seat, turn, steps, now, is_careful=is_careful, may_return=may_return)


def drop_plan(member: Member, turn: int) -> None:
    with writing() as session:
        seat = lock_seat(session, member)
        if turn < seat.game.turn:
            raise Stale("turn_played", turn=turn)
        seat.plan = None
