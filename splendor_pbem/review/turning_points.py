"""Making a review: every turn is judged, the biggest swings again with more work, and these are the turning points."""

from collections.abc import Callable
from operator import attrgetter

from splendor_pbem.judge.search import Chances
from splendor_pbem.review.chances import calibrated, public_chances
from splendor_pbem.review.reasons import why_better, why_good, why_lucky
from splendor_pbem.review.report import Review, TurningPoint
from splendor_pbem.review.turns import JudgedTurn, judged, options
from splendor_pbem.rules import Record, Replay, apply, write_move

_USUAL_TURNING_POINTS, _MOST_TURNING_POINTS = 3, 5
#: The work for one round's chances, and as much again for its moves.
WORK_FOR_A_ROUND = 50_000
#: Later rounds get less and less, which bounds the time for any record.
_FULL_ROUNDS = 35
_SECOND_LOOKS, _WORK_FOR_A_SECOND_LOOK = 7, 120_000
#: The swing that a turning point needs, and one beyond the usual number.
_LEAST_SWING, _LEAST_FURTHER_SWING = 0.05, 0.1
_FIRST_LOOKS_SHARE_OF_TIME = 0.7

_by_swing = attrgetter("swing")


def review(game: Replay, report: Callable[[float], None] = lambda share: None) -> Review:
    """The game is trusted as recorded, whatever today's rules say. `report` is told the share that is done."""
    record, turns = game.record, []
    by_turn = [_stated_chances(game, 0, _left_after(record, 0))]
    for done, (_, move, by) in enumerate(record.turns):
        report(_FIRST_LOOKS_SHARE_OF_TIME * done / len(record.turns))
        left, left_later = _left_after(record, done), _left_after(record, done + 1)
        after = _stated_chances(game, done + 1, left)
        turn = JudgedTurn(game.positions[done], move, game.positions[done + 1], left, by_turn[-1], after)
        turn = turn._replace(is_by_stand_in=by == "stand-in")
        turns.append(judged(turn, work_at(turn.position.round, record.deal.players)))
        by_turn.append(after if left_later == left else _stated_chances(game, done + 1, left_later))
    if game.result:
        winners = game.result.winners
        by_turn[-1] = tuple((seat in winners) / len(winners) for seat in range(record.deal.players))

    for done, turn in enumerate(sorted(turns, key=_by_swing, reverse=True)[:_SECOND_LOOKS]):
        report(_FIRST_LOOKS_SHARE_OF_TIME + (1 - _FIRST_LOOKS_SHARE_OF_TIME) * done / (_SECOND_LOOKS + 2))
        if turn.swing >= _LEAST_SWING:
            turns[turn.position.turn - 1] = judged(turn, _WORK_FOR_A_SECOND_LOOK)
    points = sorted(map(_turning_point, _biggest_swings(turns)), key=attrgetter("turn"))
    report(1.0)
    return Review(tuple(by_turn), tuple(points), tuple(turn.graded() for turn in turns))


def work_at(round_number: int, players: int) -> int:
    """It can't depend on the game's length, or a chance would depend on later turns."""
    return int(WORK_FOR_A_ROUND / players * min(1.0, _FULL_ROUNDS / round_number) ** 3)


def _stated_chances(game: Replay, turn: int, left: tuple[int, ...]) -> Chances:
    position = game.positions[turn]
    judges = public_chances(position, work_at(position.round, len(position.hands)), left)
    return tuple(round(chance, 4) for chance in calibrated(judges, position, left))


def _left_after(record: Record, turn: int) -> tuple[int, ...]:
    return tuple(departure.seat for departure in record.left if departure.after_turn <= turn)


def _biggest_swings(turns: list[JudgedTurn]) -> list[JudgedTurn]:
    """A move that a player missed turn after turn is shown once."""
    chosen: list[JudgedTurn] = []
    for turn in sorted(turns, key=_by_swing, reverse=True):
        least = _LEAST_SWING if len(chosen) < _USUAL_TURNING_POINTS else _LEAST_FURTHER_SWING
        if turn.swing < least or len(chosen) == _MOST_TURNING_POINTS:
            break
        if not any(_is_same_miss(turn, earlier) for earlier in chosen):
            chosen.append(turn)
    return chosen


def _is_same_miss(one: JudgedTurn, other: JudgedTurn) -> bool:
    if not (one.better and other.better and one.seat == other.seat and _cause(one) == _cause(other) == "mistake"):
        return False
    return one.better.action == other.better.action and abs(one.position.round - other.position.round) <= 2


def _cause(turn: JudgedTurn) -> str:
    """Whichever explains most, for the seat whose chance moved furthest."""
    seat = max(range(len(turn.changes)), key=lambda each: abs(turn.changes[each]))
    luck = turn.luck[seat] if turn.luck else 0.0
    if abs(luck) > (turn.loss if turn.is_mistake else abs(turn.changes[seat] - luck)):
        return "luck"
    return "mistake" if turn.is_mistake else "strong-move"


def _turning_point(turn: JudgedTurn) -> TurningPoint:
    seat, view, cause = turn.seat, turn.view, _cause(turn)
    better = turn.better if turn.is_mistake else None
    luck, better_chance = turn.graded().luck, None
    is_lucky = cause == "luck" or abs(luck) >= _LEAST_SWING
    if better:
        end = apply(view, better)
        winners = end.result(turn.left).winners
        unknown_to_mover = 0.0 if turn.buys_secret and is_lucky else luck
        estimate = min(max(0.0, turn.after[seat] - unknown_to_mover) + turn.loss, 0.995)
        better_chance = (seat in winners) / len(winners) if end.over else round(estimate, 4)
        reasons = why_better(view, better, turn.played, turn.left)
    else:
        reasons = () if cause == "luck" else why_good(view, turn.played, turn.left)
    return TurningPoint(
        turn.position.turn,
        seat,
        turn.before[seat],
        turn.after[seat],
        write_move(better, view) if better else None,
        better_chance,
        reasons=reasons,
        cause=cause,
        luck=luck,
        luck_reasons=why_lucky(turn.position, turn.played, turn.next_position, turn.luck) if is_lucky else (),
        options=options(turn, _WORK_FOR_A_SECOND_LOOK) if better else (),
    )
