"""The chances that a review states: the judge's, corrected for players who are less exact than it is."""

from collections.abc import Collection

from splendor_pbem.judge import search
from splendor_pbem.judge.search import Chances
from splendor_pbem.rules import GOAL, Position

#: The judge's chances are raised to a power, which goes from the first of these to the second as the leader's points
#: go to the goal. An early lead also shows who plays better, and a late one can still be thrown away.
#: By the number of players. Near what `benchmarks.chances --fit --games 900` finds, and flatter, for a steadier chart.
POWERS = {2: (1.0, 0.6), 3: (2.1, 0.7), 4: (2.2, 0.7)}
#: The network alone and its search err differently, so a mean of the two is steadier than either.
_SHARE_OF_SEARCH = 0.6
#: Anybody can overlook a win, so no seat is out before the end.
_LEAST = 0.001
_SAMPLES_OF_SECRETS = 6


def calibrated(
    judged: Chances, position: Position, left: Collection[int] = (), powers: tuple[float, float] | None = None
) -> Chances:
    if position.over:
        return judged
    progress = min(1.0, max(hand.points for hand in position.hands) / GOAL)
    early, late = powers or POWERS[len(judged)]
    power = early + (late - early) * progress
    odds = [0.0 if seat in left else (chance + _LEAST) ** power for seat, chance in enumerate(judged)]
    return tuple(each / sum(odds) for each in odds)


def public_chances(position: Position, work: int, left: Collection[int] = ()) -> Chances:
    """The judge's own chances, from what a spectator can see."""
    samples = _SAMPLES_OF_SECRETS if any(hand.secret for hand in position.hands) else 1
    view = position.seen_by(None)
    searched = search.chances(view, work // samples, left, samples)
    if position.goal_reached:
        return searched
    unsearched = search.chances(view, 0, left, samples=0)
    return tuple(old + _SHARE_OF_SEARCH * (new - old) for old, new in zip(unsearched, searched, strict=True))
