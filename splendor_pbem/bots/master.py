"""Plays the move that the judge finds best."""

from random import Random

from splendor_pbem.rules import Move, Position, legal_moves

WORK = 150_000


def choose(position: Position, rng: Random, work: int = WORK) -> Move:
    # Imported here, since numba would double the memory of every process that only lists the levels.
    from splendor_pbem.judge.search import verdicts

    moves = legal_moves(position)
    return moves[0] if len(moves) == 1 else verdicts(position, moves, work, rng.getrandbits(30))[0].move
