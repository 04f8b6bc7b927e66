"""The judge in the terms of `rules/`: what each move is worth, and each seat's chances.

Every function takes a view, in which the cards that may not be seen are face down. `work` bounds a search, by the
number of positions judged times the number of players, so the same arguments always give the same answer.
"""

from collections.abc import Collection, Iterable
from math import sqrt
from typing import NamedTuple

import numpy as np

from splendor_pbem.judge import engine
from splendor_pbem.judge.compiler import Floats, Ints
from splendor_pbem.judge.network import Network, evaluate, shipped_weights
from splendor_pbem.judge.tree import SEARCHED, STATIC, VISITS, Tree, grow
from splendor_pbem.rules import Move, Position

#: Each seat's chance of winning, if all play as the judge does.
Chances = tuple[float, ...]

#: What a move that was hardly searched is marked down by, in an even game.
_DOUBT = 0.05
#: When all moves win, or all lose, this makes the judge get on with the game.
_WORTH_OF_A_POINT = 0.001


class Verdict(NamedTuple):
    move: Move
    chances: Chances


def verdicts(
    view: Position, moves: Iterable[Move], work: int, seed: int, left: Collection[int] = (), *, evenly: bool = False
) -> list[Verdict]:
    """The best first. Of complete moves with the same effect, only the first is judged.

    The work goes to the moves that look best, unless it is to be shared `evenly`.
    """
    by_code: dict[int, Move] = {}
    for move in moves:
        by_code.setdefault(engine.code_of(view, move), move)
    tree = _grown(engine.state_of(view, left), np.array(list(by_code), np.int64), work, seed, evenly)
    rated = []
    for edge, move in enumerate(by_code.values()):
        chances = _normalised(tree.edge_chances[edge, SEARCHED:], view)
        own = chances[view.mover]
        doubt = _DOUBT * 4 * own * (1 - own) / sqrt(tree.edges[edge, VISITS] + 1)
        points = (move.buy.points + 0.5 if move.buy else 0) + (move.noble.points if move.noble else 0)
        rated.append((own - doubt + _WORTH_OF_A_POINT * points, Verdict(move, chances)))
    return [verdict for _, verdict in sorted(rated, key=lambda each: -each[0])]


def chances(view: Position, work: int, left: Collection[int] = (), samples: int = 1) -> Chances:
    """The mean over what the face-down cards may be.

    The network judges all of that, and a search of `work` corrects it for each of so many `samples`.
    """
    state, network = engine.state_of(view, left), Network.of(shipped_weights())
    moves, static = np.empty(engine.MOST_MOVES, np.int64), np.empty(engine.MOST_SEATS, np.float32)
    possible = 1 if engine.is_over(state) else max(1, engine.outcomes(state))
    mean, samples = np.zeros(engine.MOST_SEATS, np.float32), min(samples, possible)
    for draw in range(possible):
        turned = state.copy()
        engine.turn_up(turned, draw)
        evaluate(network, turned, static)
        mean += static / possible
        if draw < samples and not engine.is_over(state):
            root = _grown(turned, moves[: engine.list_moves(turned, moves)], work, 0, False).node_chances[0]
            mean += (root[SEARCHED:STATIC] - static) / samples
    return _normalised(mean, view)


def _grown(state: Ints, moves: Ints, work: int, seed: int, evenly: bool) -> Tree:
    tree = Tree.with_room_for(work, len(moves))
    grow(tree, Network.of(shipped_weights()), state, moves, work, seed, evenly)
    return tree


def _normalised(found: Floats, view: Position) -> Chances:
    shares = [max(0.0, float(each)) for each in found[: len(view.hands)]]
    return tuple(each / sum(shares) for each in shares)
