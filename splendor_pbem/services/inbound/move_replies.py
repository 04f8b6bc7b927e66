"""A move by reply. A clear order is played, and a likely one is proposed."""

from msgspec.structs import replace

from splendor_pbem.board.examples import ways_to_finish
from splendor_pbem.refusals import Stale
from splendor_pbem.rules import MissingChoice, Move, checked, move_to_json
from splendor_pbem.services.core import moves, notify
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.notifications import Help, Receipt
from splendor_pbem.services.core.questions import Question
from splendor_pbem.services.inbound.conversation import Conversation
from splendor_pbem.table.commands import require_turn

#: How many plain replies get a receipt, unless the player wants them all.
FIRST_RECEIPTS = 3


def require_own_turn(talk: Conversation) -> None:
    """The mail that they reply to must be of this turn, or they would move on a board that they have not seen."""
    table, keyed = talk.table, talk.keyed
    if keyed and keyed.is_undone and not table.ending:
        raise Stale("key_undone")
    if keyed and keyed.turn <= 0 and table.waits_for == keyed.seat.number:
        raise Stale("reply_before_first_turn")
    require_turn(table, talk.seat.number, keyed.turn if keyed else 0)


def play(talk: Conversation, move: Move, remark: str, understood: str = "", *, is_interpreted: bool = False) -> str:
    require_own_turn(talk)
    seat, player, turn = talk.seat, talk.player, talk.seat.game.turn
    try:
        moves.play_move(talk.session, Member(player.id, seat.game.public_id), turn, move, talk.now, remark)
    except MissingChoice as fault:
        mail = Help.because(fault.message, "choice", understood=understood, move=move_to_json(fault.move))
        return talk.ask(Question("choice", move=mail.move, remark=remark), mail)
    is_early = not player.all_receipts and player.receipts_sent < FIRST_RECEIPTS
    if is_early or is_interpreted or player.all_receipts:
        player.receipts_sent += is_early
        is_last = is_early and player.receipts_sent == FIRST_RECEIPTS
        receipt = Receipt(understood=understood if is_interpreted else "", is_last=is_last)
        receipt = replace(receipt, in_reply_to=talk.reply.message_id)
        notify.queue_notification(talk.session, seat, receipt, f"receipt:{turn}:{seat.game.undos}", talk.now, turn)
    return "played"


def propose(talk: Conversation, move: Move, remark: str, understood: str = "") -> str:
    """A choice that the move lacks is made for the player, so that "yes" is enough."""
    require_own_turn(talk)
    position = talk.table.position
    try:
        checked(position, move)
    except MissingChoice:
        move = ways_to_finish(position, move)[0]
    mail = Help("proposal", understood=understood, move=move_to_json(move))
    return talk.ask(Question("proposal", move=mail.move, remark=remark), mail)
