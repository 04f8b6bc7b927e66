"""How near a review's chances come to how often players win, on games of mixed strength.

Every eleventh position of each game is judged. Games from number 100,000 on are for `--fit`, and no others are.
"""

import argparse
import pickle
import subprocess
import sys
from itertools import product
from math import log, sqrt
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from benchmarks import mixed_games
from splendor_pbem.review.chances import calibrated, public_chances
from splendor_pbem.review.turning_points import work_at
from splendor_pbem.rules import Position

FIRST_GAME_TO_FIT = 100_000
STEP = 11
BINS = 10
_RELEASE_1_0 = """
import pickle, sys
from splendor_pbem.bots.chances import chances
pickle.dump([chances(each) for each in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
"""

Chances = tuple[float, ...]


class Sample(NamedTuple):
    game: int
    position: Position
    judged: Chances
    result: Chances


def samples_of(number: int, kept: Path | None) -> list[Sample]:
    game = mixed_games.game(number, kept)
    if not game.result:
        return []
    players, winners = game.record.deal.players, game.result.winners
    result = tuple((seat in winners) / len(winners) for seat in range(players))
    return [
        Sample(number, position, public_chances(position, work_at(position.round, players)), result)
        for position in game.positions[number % STEP : -1 : STEP]
    ]


def fit(samples: list[Sample]) -> tuple[float, ...]:
    def log_loss(powers: tuple[float, float]) -> float:
        stated = ((calibrated(each.judged, each.position, (), powers), each.result) for each in samples)
        return -sum(won * log(chance) for row in stated for chance, won in zip(*row, strict=True))

    return min(product([step / 10 for step in range(4, 25)], repeat=2), key=log_loss)


def reliability(rows: list[tuple[Sample, Chances]]) -> list[tuple[int, float, float]]:
    """For each tenth of the scale: how many chances were stated, their mean, and how often those seats won."""
    bins: list[list[tuple[float, float]]] = [[] for _ in range(BINS)]
    for sample, stated in rows:
        for chance, won in zip(stated, sample.result, strict=True):
            bins[min(BINS - 1, int(chance * BINS))].append((chance, won))
    return [(len(each), fmean(chance for chance, _ in each), fmean(won for _, won in each)) for each in bins if each]


def brier_by_game(rows: list[tuple[Sample, Chances]]) -> list[float]:
    """Summed over the seats."""
    games: dict[int, list[float]] = {}
    for sample, stated in rows:
        errors = ((chance - won) ** 2 for chance, won in zip(stated, sample.result, strict=True))
        games.setdefault(sample.game, []).append(sum(errors))
    return [fmean(each) for each in games.values()]


def measure(samples: list[Sample], models: dict[str, list[Chances]]) -> None:
    for sizes in ((2,), (3,), (4,), (2, 3, 4)):
        scores = []
        for name, stated in models.items():
            rows = [row for row in zip(samples, stated, strict=True) if len(row[1]) in sizes]
            table, brier = reliability(rows), brier_by_game(rows)
            gap = sum(count * abs(chance - won) for count, chance, won in table) / sum(count for count, *_ in table)
            print(f"{sizes} players, {len(brier)} games, {name}: Brier score {fmean(brier):.3f}, mean gap {gap:.1%}")
            print("  stated/won " + " ".join(f"{chance:.0%}/{won:.0%}" for _, chance, won in table))
            scores.append(brier)
        if len(scores) == 2:
            gains = [old - new for new, old in zip(*scores, strict=True)]
            print(f"  better by {fmean(gains):.3f} ± {1.96 * stdev(gains) / sqrt(len(gains)):.3f} (95%)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=240, help="how many to play (default: %(default)s)")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the games for the next run")
    parser.add_argument("--fit", action="store_true", help="print the best POWERS for review/chances.py")
    parser.add_argument("--against", type=Path, help="a checkout of release 1.0, whose chances to compare")
    options = parser.parse_args()
    if options.games < 9:
        parser.error("--games must be at least 9")
    first = FIRST_GAME_TO_FIT if options.fit else 0
    samples = [each for number in range(first, first + options.games) for each in samples_of(number, options.keep)]
    if options.fit:
        for sizes in ((2,), (3,), (4,), (2, 3, 4)):
            print(f"{sizes} players: {fit([each for each in samples if len(each.result) in sizes])}")
        return
    models = {"today": [calibrated(each.judged, each.position) for each in samples]}
    if options.against:
        positions = pickle.dumps([each.position for each in samples])
        old = subprocess.check_output([sys.executable, "-c", _RELEASE_1_0], input=positions, cwd=options.against)
        models["release 1.0"] = pickle.loads(old)
    measure(samples, models)


if __name__ == "__main__":
    main()
