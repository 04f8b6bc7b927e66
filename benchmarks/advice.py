"""Whether a review's better moves gain what it says, and what a review costs.

At each turning point that has a better move, equal bots play to the end: once after the move played and once after
the better one, on the same fresh deals of the cards that the mover had not seen.
"""

import argparse
import time
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev

from benchmarks import mixed_games
from splendor_pbem.review.turning_points import review
from splendor_pbem.rules import LEVELS, Move, Position, play, read_move
from splendor_pbem.rules.cards import cards_of_level


def dealt_at_random(view: Position, rng: Random) -> Position:
    """A position that the view could stand for: each face-down card becomes one that has not been seen."""
    seen = {*view.market, *(card for hand in view.hands for card in hand.cards + hand.reserved)}
    unseen = {level: [card for card in cards_of_level(level) if card not in seen] for level in LEVELS}
    for cards in unseen.values():
        rng.shuffle(cards)
    hands = []
    for hand in view.hands:
        reserved = tuple(unseen[card.level].pop() if card.face_down else card for card in hand.reserved)
        secret = tuple(card for card, was in zip(reserved, hand.reserved, strict=True) if was in hand.secret)
        hands.append(hand._replace(reserved=reserved, secret=secret))
    return view._replace(decks=tuple(tuple(unseen[level]) for level in LEVELS), hands=tuple(hands))


def gain(position: Position, better: Move, played: Move, level: str, rng: Random) -> float:
    deal, seed, shares = dealt_at_random(position.seen_by(position.mover), rng), rng.random(), []
    for move in (better, played):
        end = mixed_games.play_on(play(deal, move), [(level, 0.0)] * len(deal.hands), Random(seed))[1]
        winners = end.result().winners
        shares.append((position.mover in winners) / len(winners))
    return shares[0] - shares[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=36, help="how many to review (default: %(default)s)")
    parser.add_argument("--first-game", type=int, default=0, help="the number of the first")
    parser.add_argument("--deals", type=int, default=12, help="for each turning point (default: %(default)s)")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the games for the next run")
    options = parser.parse_args()
    seconds, gains, stated, points = [], {"medium": [], "master": []}, [], 0
    for number in range(options.first_game, options.first_game + options.games):
        game, rng, started = mixed_games.game(number, options.keep), Random(number), time.process_time()
        reviewed = review(game)
        seconds.append(time.process_time() - started)
        points += len(reviewed.turning_points)
        for point in reviewed.turning_points:
            if point.better and point.better_chance is not None:
                position, played = game.positions[point.turn - 1], game.record.turns[point.turn - 1].move
                better = read_move(point.better, position)
                stated.append(point.better_chance - point.played_chance)
                for level, found in gains.items():
                    found.append(fmean(gain(position, better, played, level, rng) for _ in range(options.deals)))
                real = ", ".join(f"{level} {found[-1]:.3f}" for level, found in gains.items())
                print(f"game {number}, turn {point.turn}: stated {stated[-1]:.3f}, {real}", flush=True)
    print(f"{len(seconds)} reviews, CPU seconds: median {median(seconds):.1f}, most {max(seconds):.1f}")
    print(f"{points} turning points, {len(stated)} with a better move, whose stated gain is {fmean(stated):.1%}")
    for level, found in gains.items():
        margin = 1.96 * stdev(real - said for real, said in zip(found, stated, strict=True)) / len(found) ** 0.5
        print(f"played out by {level}: {fmean(found):.1%} ± {margin:.1%} (95%)")


if __name__ == "__main__":
    main()
