"""The bots against each other: win rates with 95% intervals, and CPU time per move.

One bot meets a table of another. Each deal is played once with it in each seat, and a shared win counts as its share.
"""

import argparse
import platform
import time
from collections import defaultdict
from math import sqrt
from statistics import NormalDist, fmean, variance

from splendor_pbem import bots
from splendor_pbem.bots import master
from splendor_pbem.rules import new_game, play

#: The bot that is measured, its rivals, and the size of the table.
MATCHES = [
    ("medium", "easy", 2),
    ("hard", "easy", 2),
    ("hard", "medium", 2),
    ("master", "hard", 2),
    ("medium", "easy", 3),
    ("hard", "medium", 3),
    ("master", "hard", 3),
    ("medium", "easy", 4),
    ("hard", "medium", 4),
    ("master", "hard", 4),
]
MAX_ROUNDS = 100
_Z = NormalDist().inv_cdf(0.975)

Timings = dict[str, list[float]]


def share_of_win(levels: list[str], seat: int, deal: int, timings: Timings) -> float:
    position = new_game(len(levels), deal)
    while not position.over:
        if position.round > MAX_ROUNDS:
            raise SystemExit(f"Deal {deal} between {levels} is not over after {MAX_ROUNDS} rounds.")
        level, started = levels[position.mover], time.process_time()
        move = bots.choose(level, position, deal)
        timings[level].append(time.process_time() - started)
        position = play(position, move)
    winners = position.result().winners
    return (seat in winners) / len(winners)


def score_on_deal(level: str, rival: str, players: int, deal: int, timings: Timings) -> float:
    return fmean(
        share_of_win([level if each == seat else rival for each in range(players)], seat, deal, timings)
        for seat in range(players)
    )


def interval(scores: list[float], games_per_deal: int) -> tuple[float, float]:
    """Wilson's interval. A deal's games are not independent, so the spread between deals says how many they count as.

    They never count as more than were played, and as one a deal if there is no spread to judge by.
    """
    rate, spread, deals = fmean(scores), variance(scores), len(scores)
    games = deals * (min(games_per_deal, rate * (1 - rate) / spread) if spread else 1)
    centre = rate + _Z**2 / (2 * games)
    reach = _Z * sqrt(rate * (1 - rate) / games + (_Z / (2 * games)) ** 2)
    scale = 1 + _Z**2 / games
    return max(0, centre - reach) / scale, (centre + reach) / scale


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=60, help="for each match, rounded down to whole deals")
    parser.add_argument("--first-deal", type=int, default=0, help="the seed of the first deal")
    parser.add_argument("--bot", choices=bots.LEVELS[1:], help="only this bot's matches")
    parser.add_argument("--players", type=int, choices=(2, 3, 4), help="only this size of table")
    parser.add_argument("--work", type=int, default=master.WORK, help="of the master's search (default: %(default)s)")
    options = parser.parse_args()
    master.WORK = options.work
    if options.games < 8:
        parser.error("--games must be 8 or more, for two deals at a table of four")

    # Its first move loads the judge, or even compiles it.
    bots.choose(options.bot or "master", new_game(2, 0), 0)
    timings: Timings = defaultdict(list)
    print(f"{'bot':<7} {'against':<11} {'games':>5} {'won':>7}  95% interval")
    for level, rival, players in MATCHES:
        if options.bot not in (None, level) or options.players not in (None, players):
            continue
        deals = range(options.first_deal, options.first_deal + options.games // players)
        scores = [score_on_deal(level, rival, players, deal, timings) for deal in deals]
        low, high = interval(scores, players)
        match = f"{level:<7} {players - 1} × {rival:<7} {len(deals) * players:>5}"
        print(f"{match} {fmean(scores):>7.1%}  {low:.1%} to {high:.1%}", flush=True)

    print(f"\nCPU per move, Python {platform.python_version()}")
    print(f"{'bot':<7} {'moves':>7} {'mean':>10} {'worst':>10}")
    for level, spent in timings.items():
        print(f"{level:<7} {len(spent):>7,} {1000 * fmean(spent):>7.1f} ms {1000 * max(spent):>7.1f} ms")


if __name__ == "__main__":
    main()
