"""What a review says. It is stored as JSON, so a new field needs a default. Reading one does not load the judge."""

from math import exp
from statistics import fmean

from msgspec import Struct

from splendor_pbem.i18n import CodedMessage
from splendor_pbem.rules import Replay, checked, move_to_json, read_move
from splendor_pbem.rules.records import Json

#: Each grade, and the loss from which it is given.
GRADES = {"best": 0.0, "good": 0.005, "inaccuracy": 0.03, "mistake": 0.07, "blunder": 0.15}
#: A move that loses this much counts as 37% accurate.
_ACCURACY_SCALE = 0.1

Reasons = tuple[CodedMessage, ...]


def grade_of(loss: float) -> str:
    return [grade for grade, least in GRADES.items() if loss >= least][-1]


class GradedMove(Struct, frozen=True):
    seat: int
    #: The chance of winning that the mover gave away, judged from what they could see.
    loss: float = 0.0
    #: In the strict spelling, for the position before the turn. None if the move played was as good as any.
    better: str | None = None
    #: What the card that the turn showed added to the mover's chance, beside an average card.
    luck: float = 0.0
    #: False if the stand-in made it, or a bot after the player had left.
    is_own: bool = True

    @property
    def grade(self) -> str:
        return grade_of(self.loss)


class Option(Struct, frozen=True, array_like=True):
    """A legal action at a turning point, in the strict spelling with its best choices."""

    move: str
    loss: float


class TurningPoint(Struct, frozen=True):
    #: Counting from 1: the move played in this turn.
    turn: int
    seat: int
    #: The mover's winning chance before the turn, and after it.
    before: float
    after: float
    #: None unless the move played gave away enough to matter.
    better: str | None
    #: Like `played_chance`, before any card is turned up.
    better_chance: float | None
    #: Only in reviews that release 1.0 stored: English, in which {0} to {3} stand for the seats' names.
    reason: str = ""
    reasons: Reasons = ()
    #: "mistake", "strong-move" or "luck". Release 1.0 stored none of the fields from here on.
    cause: str | None = None
    luck: float = 0.0
    #: Why the card that the turn showed mattered.
    luck_reasons: Reasons = ()
    #: Every action, if there was a better move to find.
    options: tuple[Option, ...] = ()

    @property
    def shows_secret(self) -> bool:
        """The mover bought a card that only they knew, so it was no luck to them."""
        return any(reason.code == "review_secret_shown" for reason in self.luck_reasons)

    @property
    def played_chance(self) -> float:
        return self.after if self.shows_secret else max(0.0, min(self.after - self.luck, 1.0))


class Review(Struct, frozen=True):
    #: By the number of turns played (0 is the deal), one chance for each seat.
    chances: tuple[tuple[float, ...], ...]
    #: In turn order.
    turning_points: tuple[TurningPoint, ...]
    #: One for each turn. Release 1.0 stored none.
    moves: tuple[GradedMove, ...] = ()

    def accuracy(self, seat: int) -> float | None:
        """From 0 to 1. None if the seat has no graded move of its own."""
        own = [exp(-move.loss / _ACCURACY_SCALE) for move in self.moves if move.seat == seat and move.is_own]
        return fmean(own) if own else None

    def count(self, seat: int, grade: str) -> int:
        return sum(move.seat == seat and move.is_own and move.grade == grade for move in self.moves)


def review_to_json(game: Replay, made: Review) -> Json:
    """As the command and the API give it."""
    moves = []
    for position, move in zip(game.positions, made.moves, strict=False):
        better = move_to_json(checked(position, read_move(move.better, position))) if move.better else None
        facts = {"seat": move.seat, "loss": move.loss, "grade": move.grade, "better": better, "luck": move.luck}
        moves.append({"turn": position.turn, **facts})
    return {
        "name": game.record.name,
        "chances": made.chances,
        "moves": moves,
        "accuracy": [share and round(share, 3) for share in map(made.accuracy, range(game.record.deal.players))],
        "turning_points": [{"turn": point.turn, "cause": point.cause} for point in made.turning_points],
    }
