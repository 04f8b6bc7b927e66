"""When a move can be taken back."""

from splendor_pbem.refusals import Refusal
from splendor_pbem.table.events import Undone
from splendor_pbem.table.state import Played, Table


def undoable_turn(table: Table, seat: int) -> int | None:
    found = _last_move(table, seat)
    return found.turn if isinstance(found, Played) else None


def undo(table: Table, seat: int, turn: int) -> Undone:
    """`turn` is that of the move, or the seat's next if that has come. Raises a Refusal."""
    found = _last_move(table, seat)
    if isinstance(found, str):
        raise Refusal(found)
    if turn != found.turn and (turn, seat) != (table.turn, table.mover):
        raise Refusal("undo_not_last")
    return Undone(seat, found.turn)


def _last_move(table: Table, seat: int) -> Played | str:
    """The seat's last move if it can be undone, or else the code of the reason."""
    played = next((each for each in table.recent if each.seat == seat), None)
    if table.ending:
        return "game_ended"
    if played is None:
        return "undo_no_move"
    if played.by not in ("player", "plan") or not table.seats[seat].is_present:
        return "undo_not_own"
    if all(each.bot for number, each in enumerate(table.seats) if number != seat):
        return played
    if not table.allows_undo:
        return "undo_off"
    if played.turn == table.undone_turn:
        return "undo_once"
    if played.turn < max(table.turn - 1, table.undone_turn):
        return "undo_too_late"
    return "undo_card_seen" if played.refill or played.drawn else played
