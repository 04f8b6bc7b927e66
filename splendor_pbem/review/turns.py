"""One turn before the judge: how it changed the chances, what the move gave away, and what the card added."""

from typing import NamedTuple

from splendor_pbem.judge import search
from splendor_pbem.judge.search import Chances, Verdict, verdicts
from splendor_pbem.review.chances import calibrated
from splendor_pbem.review.report import GRADES, GradedMove, Option
from splendor_pbem.rules import Move, Position, apply, legal_moves, write_move

#: The move that looks best is more often overrated than underrated, and a player may not follow it up. So only this
#: share of its lead is stated. `benchmarks.advice` measures it.
TRUSTED_SHARE = 0.7
_CANDIDATES = 3
#: The luck of a card takes a search for each card that could have come, each with this share of the work.
_EVERY_CARD, _SHARE_FOR_A_CARD = 40, 60


class JudgedTurn(NamedTuple):
    position: Position
    played: Move
    next_position: Position
    left: tuple[int, ...]
    #: The stated chances before and after the turn. A seat that left just after it is still in `after`.
    before: Chances
    after: Chances
    better: Move | None = None
    loss: float = 0.0
    #: For each seat. Empty if the turn showed no card.
    luck: Chances = ()
    is_by_stand_in: bool = False

    @property
    def seat(self) -> int:
        return self.position.mover

    @property
    def view(self) -> Position:
        return self.position.seen_by(self.seat)

    @property
    def changes(self) -> Chances:
        return tuple(after - before for before, after in zip(self.before, self.after, strict=True))

    @property
    def swing(self) -> float:
        """How far the turn moved anyone's chance, or what the move gave away, if luck hid that."""
        return max(self.loss, *map(abs, self.changes))

    @property
    def is_mistake(self) -> bool:
        """The move's loss matters in itself, or explains a good part of the mover's fall."""
        fall = (self.luck[self.seat] if self.luck else 0) - self.changes[self.seat]
        return self.loss >= GRADES["inaccuracy"] or (fall >= GRADES["inaccuracy"] and self.loss >= fall / 4)

    @property
    def buys_secret(self) -> bool:
        return self.played.buy in self.position.hand.secret

    def graded(self) -> GradedMove:
        better = write_move(self.better, self.position) if self.better else None
        luck = round(self.luck[self.seat], 4) if self.luck else 0.0
        return GradedMove(self.seat, self.loss, better, luck, not (self.is_by_stand_in or self.seat in self.left))


def judged(turn: JudgedTurn, work: int) -> JudgedTurn:
    """The turn with its better move, loss and luck."""
    better, loss = _better_move(turn, work)
    turn = turn._replace(better=better, loss=loss)
    return turn._replace(luck=_luck(turn, work))


def options(turn: JudgedTurn, work: int) -> tuple[Option, ...]:
    """Every action with its best choices, and what it loses beside the turn's better move."""
    assert turn.better
    view, best_of = turn.view, {turn.better.action: turn.better}
    moves = legal_moves(view)
    for verdict in verdicts(view, moves, work // 2, 3, turn.left):
        best_of.setdefault(verdict.move.action, verdict.move)
    for move in moves:
        # Two takes have the same effect if the tokens that differ go back.
        best_of.setdefault(move.action, move)
    found = []
    better = _alone(turn, turn.better, work // len(best_of))
    for move in best_of.values():
        if move == turn.played:
            loss = turn.loss
        else:
            loss = _stated_loss(turn, better, _alone(turn, move, work // len(best_of)))
        found.append(Option(write_move(move, view), loss))
    return tuple(found)


def _alone(turn: JudgedTurn, move: Move, work: int) -> Verdict:
    return verdicts(turn.view, [move], work, 4, turn.left)[0]


def _better_move(turn: JudgedTurn, work: int) -> tuple[Move | None, float]:
    """One search names the candidates. Another, on other cards, gives them and the move played the same attention."""
    view, moves = turn.view, legal_moves(turn.view)
    # A move may have been made under rules that have changed since.
    if turn.seat in turn.left or turn.played not in moves:
        return None, 0.0
    ranked = [each.move for each in verdicts(view, [turn.played, *moves], work // 2, 1, turn.left)]
    candidates = ranked[: min(ranked.index(turn.played), _CANDIDATES)]
    if not candidates:
        return None, 0.0
    tested = verdicts(view, [turn.played, *candidates], work // 2, 2, turn.left, evenly=True)
    loss = _stated_loss(turn, tested[0], next(each for each in tested if each.move == turn.played))
    return (tested[0].move, loss) if loss >= GRADES["good"] else (None, 0.0)


def _stated_loss(turn: JudgedTurn, better: Verdict, other: Verdict) -> float:
    view = turn.view
    afters = [apply(view, each.move) for each in (better, other)]
    # Both are corrected alike, unless one ends the game.
    high, low = (
        calibrated(each.chances, after if after.over else view, turn.left)[turn.seat]
        for each, after in zip((better, other), afters, strict=True)
    )
    return round(max(0.0, high - low) * (1 if any(after.over for after in afters) else TRUSTED_SHARE), 4)


def _luck(turn: JudgedTurn, work: int) -> Chances:
    shown, move = turn.next_position.seen_by(None), turn.played
    if turn.buys_secret:
        # The mover knew the card. To everybody else, all but the move's own loss is news.
        rivals = len(turn.before) - 1 - len(turn.left)
        return tuple(
            change + (turn.loss if seat == turn.seat else 0 if seat in turn.left else -turn.loss / max(1, rivals))
            for seat, change in enumerate(turn.changes)
        )
    if shown.over or (move.buy or move.reserve or move) not in turn.position.market:
        return ()
    unshown = shown._replace(market=apply(turn.view, move).market)
    if unshown == shown:
        return ()
    actual, average = (
        calibrated(search.chances(view, work // _SHARE_FOR_A_CARD, turn.left, _EVERY_CARD), shown, turn.left)
        for view in (shown, unshown)
    )
    return tuple(one - other for one, other in zip(actual, average, strict=True))
