"""What the reader makes of a text."""

from msgspec import Struct

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Gems, Move
from splendor_pbem.rules.gems import NO_GEMS


class Request(Struct, frozen=True):
    #: yes, no, undo, board, status, help, rules, hint, nudge, more-time, start-clock, resign, end-game, rematch,
    #: new-game, plan, cancel-plan, holiday, back, stop, start, daily or not-daily.
    name: str
    #: The length of a holiday, or of more time, if one was given.
    days: int | None = None
    #: A plan's moves, in the order in which to try them.
    steps: tuple[Move, ...] = ()
    #: The email addresses in a request for a new game, separated by commas.
    addresses: str = ""


class Reading(Struct, frozen=True):
    #: A clear order, as typed: choices that weren't typed stay unset, and it may be illegal.
    move: Move | None = None
    #: A likely move, to ask about first. It is legal, or lacks only a choice.
    proposal: Move | None = None
    #: Whether it took more than plain words: a typo, a description, or a look at the position.
    is_interpreted: bool = False
    #: Beside a move, only a holiday with its days.
    request: Request | None = None
    #: The text of each line that starts with "say".
    remarks: tuple[str, ...] = ()
    #: The words taken as the move or the attempt, to quote back.
    understood: str = ""
    #: Why nothing was read. None if there is a move, a proposal, a request, or only remarks.
    fault: Refusal | None = None
    #: Whether the text seems to be about making a move.
    is_attempt: bool = False
    #: The colours named in an unclear move, for examples.
    colours: Gems = NO_GEMS
