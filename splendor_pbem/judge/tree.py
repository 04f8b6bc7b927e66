"""A best-first tree search over the network's chances, in which each seat plays for its own.

A node is a state with every card face up, except at the root. An edge is a move. If a move leaves cards face down,
its edge has a node for each of a growing sample of the cards that they may be.
"""

from math import sqrt
from typing import NamedTuple

import numpy as np

from splendor_pbem.judge.compiler import Floats, Ints, compiled, compiled_part
from splendor_pbem.judge.engine import (
    MOST_MOVES,
    MOST_SEATS,
    PLAYERS,
    STATE_SIZE,
    apply,
    copy,
    is_over,
    list_moves,
    mover,
    outcomes,
    scrambled,
    turn_up,
)
from splendor_pbem.judge.network import Network, evaluate

# Columns of `nodes` and `edges`. FIRST and COUNT are of a node's edges, or of an edge's nodes, which NEXT links.
VISITS, FIRST, COUNT, NEXT, MOVE = 0, 1, 2, 3, 3
# Columns of `node_chances` and `edge_chances`: the search's chances, the network's own, and an edge's prior.
SEARCHED, STATIC, PRIOR = 0, MOST_SEATS, 2 * MOST_SEATS
_NODES_USED, _EDGES_USED, _WORK_DONE = 0, 1, 2
_MOST_DEPTH = 60
#: What a step down the tree counts as. One position judged counts as its number of players.
_WORK_OF_A_STEP = 1
#: How far a move that is little searched is preferred to one that looks better.
_CURIOSITY = 0.3
#: Moves are searched in proportion to their odds of winning to this power, but for a share that all get alike.
_PRIOR_POWER, _EVEN_SHARE = 5, 0.1


class Tree(NamedTuple):
    states: Ints
    nodes: Ints
    node_chances: Floats
    edges: Ints
    edge_chances: Floats
    counters: Ints
    path: Ints
    moves: Ints
    scratch: Ints
    chances: Floats

    @classmethod
    def with_room_for(cls, work: int, root_moves: int) -> "Tree":
        edges = work // 2 + root_moves + MOST_MOVES
        nodes = work // 8 + 2
        return cls(
            states=np.empty((nodes, STATE_SIZE), np.int64),
            nodes=np.empty((nodes, 4), np.int64),
            node_chances=np.empty((nodes, PRIOR), np.float32),
            edges=np.empty((edges, 4), np.int64),
            edge_chances=np.empty((edges, PRIOR + 1), np.float32),
            counters=np.zeros(3, np.int64),
            path=np.empty((_MOST_DEPTH, 2), np.int64),
            moves=np.empty(MOST_MOVES, np.int64),
            scratch=np.empty((2, STATE_SIZE), np.int64),
            chances=np.empty(MOST_SEATS, np.float32),
        )


@compiled
def grow(tree: Tree, network: Network, state: Ints, moves: Ints, work: int, seed: int, evenly: bool) -> None:
    """Search the given moves, which become the first edges. `evenly` gives each the same number of visits."""
    counters, nodes, edges, path = tree.counters, tree.nodes, tree.edges, tree.path
    counters[_NODES_USED] = counters[_EDGES_USED] = counters[_WORK_DONE] = 0
    _add_node(tree, network, state, moves, len(moves))
    after = tree.scratch[0]
    while counters[_WORK_DONE] < work and counters[_NODES_USED] < len(nodes):
        node, depth = 0, 0
        while node >= 0 and depth < _MOST_DEPTH:
            edge = nodes[0, VISITS] % len(moves) if evenly and not node else _select(tree, node)
            path[depth, 0], path[depth, 1] = node, edge
            depth += 1
            apply(tree.states[node], edges[edge, MOVE], after)
            node = -1 if is_over(after) else _follow(tree, network, edge, after, scrambled(seed + node))
        counters[_WORK_DONE] += _WORK_OF_A_STEP * depth
        for step in range(depth - 1, -1, -1):
            _update_edge(tree, path[step, 1])
            nodes[path[step, 0], VISITS] += 1
            _update_node(tree, path[step, 0])


@compiled_part
def _add_node(tree: Tree, network: Network, state: Ints, moves: Ints, count: int) -> int:
    counters, nodes, edges, chances = tree.counters, tree.nodes, tree.edges, tree.edge_chances
    node, first, seat, after = counters[_NODES_USED], counters[_EDGES_USED], mover(state), tree.scratch[1]
    counters[_NODES_USED] += 1
    counters[_EDGES_USED] += count
    counters[_WORK_DONE] += (count + 1) * state[PLAYERS]
    copy(state, tree.states[node])
    nodes[node, VISITS], nodes[node, FIRST], nodes[node, COUNT], nodes[node, NEXT] = 0, first, count, -1
    evaluate(network, state, tree.node_chances[node, STATIC:])
    priors = 0.0
    for edge in range(first, first + count):
        edges[edge, VISITS], edges[edge, FIRST], edges[edge, COUNT], edges[edge, MOVE] = 0, -1, 0, moves[edge - first]
        apply(state, edges[edge, MOVE], after)
        evaluate(network, after, chances[edge])
        for each in range(MOST_SEATS):
            chances[edge, STATIC + each] = chances[edge, each]
        odds = (chances[edge, seat] + 0.002) / (1.002 - chances[edge, seat])
        chances[edge, PRIOR] = odds**_PRIOR_POWER
        priors += chances[edge, PRIOR]
    for edge in range(first, first + count):
        chances[edge, PRIOR] = (1 - _EVEN_SHARE) * chances[edge, PRIOR] / priors + _EVEN_SHARE / count
    _update_node(tree, node)
    return int(node)


@compiled_part
def _select(tree: Tree, node: int) -> int:
    nodes, edges, chances, seat = tree.nodes, tree.edges, tree.edge_chances, mover(tree.states[node])
    # Moves differ less in chances when the game is nearly decided.
    chance = tree.node_chances[node, seat]
    curiosity = _CURIOSITY * (0.15 + 3.4 * chance * (1 - chance)) * sqrt(nodes[node, VISITS] + 1)
    chosen, highest = 0, -1.0
    for edge in range(nodes[node, FIRST], nodes[node, FIRST] + nodes[node, COUNT]):
        score = chances[edge, seat] + curiosity * chances[edge, PRIOR] / (1 + edges[edge, VISITS])
        if score > highest:
            chosen, highest = edge, score
    return chosen


@compiled_part
def _follow(tree: Tree, network: Network, edge: int, after: Ints, draw: int) -> int:
    """The node to go on to, or -1 if this visit ends with something new."""
    nodes, edges, possible = tree.nodes, tree.edges, outcomes(after)
    if possible and not edges[edge, VISITS]:
        _average(network, after, draw, tree.edge_chances[edge, STATIC:], tree.scratch[1], tree.chances)
        tree.counters[_WORK_DONE] += possible * after[PLAYERS]
        return -1
    if edges[edge, COUNT] < max(1, min(possible, sqrt(edges[edge, VISITS]))):
        turn_up(after, draw + edges[edge, COUNT])
        node = _add_node(tree, network, after, tree.moves, list_moves(after, tree.moves))
        nodes[node, NEXT], edges[edge, FIRST] = edges[edge, FIRST], node
        edges[edge, COUNT] += 1
        if not possible:
            for each in range(MOST_SEATS):
                tree.edge_chances[edge, STATIC + each] = tree.node_chances[node, STATIC + each]
        return -1
    chosen = node = edges[edge, FIRST]
    while node >= 0:
        if nodes[node, VISITS] < nodes[chosen, VISITS]:
            chosen = node
        node = nodes[node, NEXT]
    return int(chosen)


@compiled_part
def _average(network: Network, state: Ints, draw: int, mean: Floats, turned: Ints, chances: Floats) -> None:
    """Write the network's mean chances over the cards that the face-down ones may be."""
    possible = max(1, outcomes(state))
    for each in range(MOST_SEATS):
        mean[each] = 0
    for outcome in range(possible):
        copy(state, turned)
        turn_up(turned, draw + outcome)
        evaluate(network, turned, chances)
        for each in range(MOST_SEATS):
            mean[each] += chances[each] / possible


@compiled_part
def _update_edge(tree: Tree, edge: int) -> None:
    """The mean over all cards, corrected by what the search found in the sample. So a lucky sample adds nothing."""
    nodes, edges, chances, change = tree.nodes, tree.edges, tree.edge_chances, tree.chances
    edges[edge, VISITS] += 1
    for each in range(MOST_SEATS):
        change[each] = 0
    node, weights = edges[edge, FIRST], 1e-9
    while node >= 0:
        weight = sqrt(nodes[node, VISITS] + 1)
        weights += weight
        for each in range(MOST_SEATS):
            change[each] += weight * (tree.node_chances[node, each] - tree.node_chances[node, STATIC + each])
        node = nodes[node, NEXT]
    for each in range(MOST_SEATS):
        chances[edge, each] = max(0.0, min(chances[edge, STATIC + each] + change[each] / weights, 1.0))


@compiled_part
def _update_node(tree: Tree, node: int) -> None:
    """Between the best move's chances, which errors raise, and the mean of the moves visited, which is too low."""
    nodes, edges, chances, seat = tree.nodes, tree.edges, tree.edge_chances, mover(tree.states[node])
    best, weights, mean = nodes[node, FIRST], 0.0, tree.chances
    for each in range(MOST_SEATS):
        mean[each] = 0
    for edge in range(nodes[node, FIRST], nodes[node, FIRST] + nodes[node, COUNT]):
        if chances[edge, seat] > chances[best, seat]:
            best = edge
        if edges[edge, VISITS]:
            weight = edges[edge, VISITS] ** 2
            weights += weight
            for each in range(MOST_SEATS):
                mean[each] += weight * chances[edge, each]
    for each in range(MOST_SEATS):
        usual = (mean[each] + chances[best, each]) / (weights + 1)
        tree.node_chances[node, each] = (chances[best, each] + usual) / 2
