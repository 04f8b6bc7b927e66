"""Computer players. Each chooses from what its seat may see."""

from random import Random

from splendor_pbem.bots import easy, hard, master, medium
from splendor_pbem.i18n import one_of
from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import IllegalMove, Move, Position
from splendor_pbem.text import shortened

_BOTS = {"easy": easy.choose, "medium": medium.choose, "hard": hard.choose, "master": master.choose}
LEVELS: tuple[str, ...] = tuple(_BOTS)


def choose(level: str, position: Position, seed: int | str) -> Move:
    """A complete legal move for the mover. The same view and seed give the same move."""
    if level not in _BOTS:
        raise Refusal("no_such_bot", level=shortened(level), levels=one_of(LEVELS))
    if position.over:
        raise IllegalMove("game_over")
    # The turn is part of the seed, so that a position which comes round again is not played the same way for ever.
    return _BOTS[level](position.seen_by(position.mover), Random(f"{seed} {position.turn}"))
