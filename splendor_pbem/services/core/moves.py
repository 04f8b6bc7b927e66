"""The one way in which a person moves or takes a move back, whether by link, page or reply."""

from datetime import datetime

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import Move, Turn
from splendor_pbem.services.core import game_log, notify, players, remarks
from splendor_pbem.services.core.actors import Actor, KeyHolder, lock_seat
from splendor_pbem.services.core.notifications import KINDS, MoveUndone, YourTurn
from splendor_pbem.services.core.players import record_sign_of_life
from splendor_pbem.store import outbox
from splendor_pbem.store.models import Seat
from splendor_pbem.table.commands import Play
from splendor_pbem.table.decide import decide
from splendor_pbem.table.evolve import rebuild
from splendor_pbem.table.undo import undo

_ABOUT_ONE_TURN = [kind.name for kind in KINDS.values() if kind.playable or kind.topic == "receipts"]


def play_move(session: Session, actor: Actor, turn: int | None, move: Move, now: datetime, remark: str = "") -> bool:
    """The same move for the same turn changes nothing again. It then gives False if its remark is a new one.

    With no `turn`, it is the one that the actor's key was made for.
    """
    if isinstance(actor, KeyHolder):
        _, seat, keyed_turn, is_undone = actor.lock(session)
        if turn not in (None, keyed_turn):
            raise Stale("link_outdated")
        turn = keyed_turn
        record_sign_of_life(seat.player)
    else:
        seat, turn, is_undone = lock_seat(session, actor), turn or 0, False
    table = game_log.load_table(session, seat.game)
    if 0 < turn < table.turn:
        earlier = game_log.load_replay(session, seat.game).record.turns[turn - 1]
        filled = move._replace(pay=move.pay or earlier.move.pay, noble=move.noble or earlier.move.noble)
        if earlier == Turn(seat.number, filled, "player"):
            return not remark or remarks.was_said(session, seat, turn, remark)
    if is_undone:
        raise Stale("key_undone")
    events = decide(table, Play(seat.number, turn, move), now)
    if remark:
        remarks.add_remark(session, seat, remark, now)
    game_log.record_events(session, seat.game, table, events, now)
    return True


def undo_move(session: Session, seat: Seat, turn: int, now: datetime, mail: YourTurn) -> None:
    """`turn` is as `table.undo.undo` takes it. The seat then gets `mail`."""
    game, before = seat.game, game_log.load_table(session, seat.game)
    undone = undo(before, seat.number, turn)
    if undone.turn <= (game.parent_turns or 0):
        raise Refusal("undo_no_move")
    game_log.save(session, game, [undone], rebuild([*game_log.load_events(session, game), (undone, now)]), now)
    for each in game.seats:
        # A plan that the move spoilt is tried again.
        each.plan = each.plan | {"dropped": None} if each.plan and each is not seat else None
    unsent = outbox.drop_unsent(session, game.id, undone.turn, _ABOUT_ONE_TURN)
    cause = str(game.sequence)
    notify.queue_notification(session, seat, mail, cause, now, undone.turn)
    if before.waits_for not in (None, seat.number):
        rival = game.seats[before.mover]
        if (rival.player_id, YourTurn.kind.name) not in unsent:
            notice = MoveUndone(seat.number, any_topic=players.wants(rival.player, YourTurn()))
            notify.queue_notification(session, rival, notice, cause, now, undone.turn)
