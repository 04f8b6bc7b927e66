"""Finished games to look back at, stored without being played through the site."""

from random import Random

from splendor_pbem.i18n import coded
from splendor_pbem.review.report import GradedMove, Option, Review, TurningPoint
from splendor_pbem.rules import Deal, Position, Record, Turn, apply, legal_actions, record_to_json, with_defaults
from splendor_pbem.services.history import records, reviews
from splendor_pbem.table.records import replay_of
from tests.support.scenes import NAMES, a_log


def a_record(names=NAMES[:2], seed=3):
    record, _, result = replay_of(a_log(len(names), seed=seed), "Friday Gems", names)
    return record_to_json(record, result)


def a_long_record(length):
    """Both players fill their reserves, so that gold leaves gems in the bank, and then take and return for ever."""
    deal = Deal.shuffled(2, Random(1))
    position, turns = Position.start(deal), []
    while len(turns) < length:
        actions = legal_actions(position)
        move = with_defaults(position, actions[-1] if actions[-1].reserve_deck else actions[0])
        turns.append(Turn(position.mover, move, "player"))
        position = apply(position, move)
    return record_to_json(Record("Marathon", deal, tuple(turns), unscored=True), None)


def imported(club, record=None):
    return records.import_game(records.referee(record or a_record(), 1), club.now)


def begin_review(club, game):
    reviews.request_review(game, "a visitor", club.now)
    return reviews.claim(club.now)


def a_review(turns):
    """As release 1.0 stored it, for two players: the first one's chances are 30% at odd turns and 60% at even ones."""
    return Review(
        chances=tuple((0.3, 0.7) if turn % 2 else (0.6, 0.4) for turn in range(turns + 1)),
        turning_points=(
            TurningPoint(1, 0, 0.6, 0.3, "take 2 red", 0.62, "{0} left the red gems to {1}."),
            TurningPoint(2, 1, 0.7, 0.4, "reserve 3a", 0.75, "{1} let a good card go."),
            TurningPoint(9, 0, 0.6, 0.3, None, None, "Nothing would have helped {0}."),
        ),
    )


def review(club, game):
    reviews.save_review(begin_review(club, game), a_review(len(club.record(game)["turns"])))


def graded_review(club, game):
    """The same chances with grades, a mistake at turn 1, luck at turn 2, and a strong and a sound move."""
    turns = len(club.record(game)["turns"])
    losses = {"take 2 red": 0, "take 2 blue": 0.01, "reserve 3a": 0.1, "reserve deck 1": 0.5}
    options = tuple(Option(*each) for each in losses.items())
    scores, no_help = coded("review_scores", num=2), coded("review_new_card_no_help", rival=1, card="1A")
    points = (
        TurningPoint(1, 0, 0.6, 0.3, "take 2 red", 0.62, reasons=(scores,), cause="mistake", options=options),
        TurningPoint(2, 1, 0.7, 0.4, None, None, cause="luck", luck=-0.28, luck_reasons=(no_help,)),
        TurningPoint(3, 0, 0.3, 0.6, None, None, reasons=(scores,), cause="strong-move"),
        TurningPoint(4, 1, 0.7, 0.4, None, None, reasons=(scores,), cause="strong-move"),
    )
    moves = [GradedMove(turn % 2) for turn in range(turns)]
    moves[0], moves[4] = GradedMove(0, 0.32, "take 2 red"), GradedMove(0, 0.05, "reserve deck 2", luck=0.02)
    reviews.save_review(begin_review(club, game), Review(a_review(turns).chances, points, tuple(moves)))
