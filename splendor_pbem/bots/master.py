"""Plays the move that the judge finds best."""

from random import Random

from splendor_pbem.rules import Move, Position, legal_moves

WORK = 200_000


def choose(position: Position, rng: Random, work: int | None = None) -> Move:
    # Imported here, since numba would double the memory of every process that only lists the levels.
    from splendor_pbem.judge.search import verdicts

    moves = legal_moves(position)
    if len(moves) == 1:
        return moves[0]
    return verdicts(position, moves, work or WORK, rng.getrandbits(30))[0].move
