"""Whether a review's better moves gain what it says, and what a review costs.

At each turning point that has a better move, the game's own players play to the end: once after the move played and
once after the better one, on the same fresh deals of the cards that the mover had not seen.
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


def share_won(position: Position, move: Move, number: int, seed: float) -> float:
    winners = (
        mixed_games.play_on(play(position, move), mixed_games.players_of(number), Random(seed))[1].result().winners
    )
    return (position.mover in winners) / len(winners)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=36, help="how many to review (default: %(default)s)")
    parser.add_argument("--first-game", type=int, default=0, help="the number of the first")
    parser.add_argument("--deals", type=int, default=12, help="for each turning point (default: %(default)s)")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the games for the next run")
    options = parser.parse_args()
    seconds, gains, stated, points = [], [], [], 0
    for number in range(options.first_game, options.first_game + options.games):
        game, rng, started = mixed_games.game(number, options.keep), Random(number), time.process_time()
        reviewed = review(game)
        seconds.append(time.process_time() - started)
        points += len(reviewed.turning_points)
        for point in reviewed.turning_points:
            if point.better and point.better_chance is not None:
                position, played = game.positions[point.turn - 1], game.record.turns[point.turn - 1].move
                better, gained = read_move(point.better, position), []
                for _ in range(options.deals):
                    deal, seed = dealt_at_random(position.seen_by(point.seat), rng), rng.random()
                    gained.append(share_won(deal, better, number, seed) - share_won(deal, played, number, seed))
                gains.append(fmean(gained))
                stated.append(point.better_chance - point.played_chance)
                print(f"game {number}, turn {point.turn}: stated {stated[-1]:.3f}, real {gains[-1]:.3f}", flush=True)
    print(f"{len(seconds)} reviews, CPU seconds: median {median(seconds):.1f}, most {max(seconds):.1f}")
    print(f"{points} turning points, {len(gains)} with a better move")
    margin = 1.96 * stdev(real - said for real, said in zip(gains, stated, strict=True)) / len(gains) ** 0.5
    print(f"gain in winning chance: stated {fmean(stated):.1%}, played out {fmean(gains):.1%} ± {margin:.1%} (95%)")


if __name__ == "__main__":
    main()
