"""The evaluation: a small network that turns each seat's facts into its chance of winning.

A seat's facts are summed into a first layer. A second layer sees the seat's own first layer and its rivals', and gives
a score. The chances are the softmax of the scores. All weights are rows of one matrix.
"""

from functools import cache
from importlib import resources
from math import exp
from typing import NamedTuple

import numpy as np

from splendor_pbem.judge.compiler import Floats, Ints, compiled
from splendor_pbem.judge.engine import LEFT, MOST_SEATS, PLAYERS, is_over, write_result
from splendor_pbem.judge.features import COUNT, FEATURES, SCRATCH_SIZE, list_facts

WIDTH = 64
HALF = WIDTH // 2
# After the facts' rows, each number of players has a block: a row for each unit of the first layer (the left half
# feeds the seat's own second layer, the right half its rivals'), then these two.
DIRECT, OUTPUT, BLOCK = WIDTH, WIDTH + 1, WIDTH + 2
ROWS = FEATURES + 3 * BLOCK
# Rows of `Network.layers`, each followed by one for every further seat.
FIRST, MIXED, SECOND = 0, MOST_SEATS, 2 * MOST_SEATS


class Network(NamedTuple):
    """The weights, and room to work in. It serves one thread."""

    weights: Floats
    facts: Ints
    layers: Floats
    active: Ints

    @classmethod
    def of(cls, weights: Floats) -> "Network":
        facts, layers = np.zeros((MOST_SEATS, SCRATCH_SIZE), np.int64), np.zeros((3 * MOST_SEATS, WIDTH), np.float32)
        return cls(weights, facts, layers, np.zeros(WIDTH + 1, np.int64))


@cache
def shipped_weights() -> Floats:
    with resources.files("splendor_pbem.judge").joinpath("weights.npy").open("rb") as file:
        weights: Floats = np.load(file, allow_pickle=False).astype(np.float32)
    if weights.shape != (ROWS, WIDTH):
        raise ValueError(f"weights.npy has the shape {weights.shape}, and the network needs {(ROWS, WIDTH)}.")
    return weights


@compiled
def evaluate(network: Network, state: Ints, chances: Floats) -> None:
    """Write each seat's chance of winning."""
    if is_over(state):
        write_result(state, chances)
        return
    weights, facts, layers, active = network
    players = state[PLAYERS]
    block = FEATURES + (players - 2) * BLOCK
    list_facts(state, facts)
    for seat in range(players):
        first, mixed = layers[FIRST + seat], layers[MIXED + seat]
        for unit in range(WIDTH):
            first[unit] = mixed[unit] = 0
        for index in range(0, facts[seat, COUNT], 4):
            a, b, c, d = facts[seat, index], facts[seat, index + 1], facts[seat, index + 2], facts[seat, index + 3]
            for unit in range(WIDTH):
                first[unit] += weights[a, unit] + weights[b, unit] + weights[c, unit] + weights[d, unit]
        count = 0
        for unit in range(WIDTH):
            first[unit] = max(first[unit], np.float32(0))
        for unit in range(WIDTH):
            active[count] = unit
            count += first[unit] > 0
        for index in range(count):
            value, row = first[active[index]], weights[block + active[index]]
            for unit in range(WIDTH):
                mixed[unit] += value * row[unit]
    best = np.float32(-1e30)
    for seat in range(players):
        second, score = layers[SECOND + seat], np.float32(0)
        for unit in range(HALF):
            second[unit] = layers[MIXED + seat, unit] + weights[block + OUTPUT, HALF + unit]
        for rival in range(players):
            if rival != seat:
                for unit in range(HALF):
                    second[unit] += layers[MIXED + rival, HALF + unit]
        for unit in range(HALF):
            second[unit] = max(second[unit], np.float32(0))
            score += second[unit] * weights[block + OUTPUT, unit]
        for unit in range(WIDTH):
            score += layers[FIRST + seat, unit] * weights[block + DIRECT, unit]
        if state[LEFT] >> seat & 1:
            score = np.float32(-1000)
        chances[seat], best = score, max(best, score)
    whole = np.float32(0)
    for seat in range(MOST_SEATS):
        chances[seat] = exp(chances[seat] - best) if seat < players else 0
        whole += chances[seat]
    for seat in range(players):
        chances[seat] /= whole
