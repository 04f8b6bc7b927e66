from random import Random

import msgspec
import pytest

from splendor_pbem.board.lessons import reasons_in_words
from splendor_pbem.bots import choose
from splendor_pbem.i18n import sentences
from splendor_pbem.review.reasons import why_better, why_good, why_lucky
from splendor_pbem.review.report import GRADES, GradedMove, Review, grade_of
from splendor_pbem.review.turning_points import review
from splendor_pbem.rules import (
    CARDS,
    BrokenRecord,
    Deal,
    Departure,
    Gems,
    Hand,
    Move,
    Record,
    Replay,
    Turn,
    apply,
    checked,
    legal_actions,
    play,
    read_move,
    replay,
    with_defaults,
)
from tests.support.positions import a_deal, a_position, a_random_game, cards

pytestmark = pytest.mark.usefixtures("quick_reviews")

NAMES = ("Ada", "Bo", "Cy", "Di")


def a_game(deal, pick, most_turns=400):
    position, turns = replay(Record("", deal)).positions[0], []
    while not position.over and len(turns) < most_turns:
        turns.append(Turn(position.mover, pick(position)))
        position = apply(position, turns[-1].move)
    return Record("", deal, tuple(turns))


def a_bot_game(players, seed):
    return a_game(Deal.shuffled(players, Random(seed)), lambda position: choose("easy", position, seed))


def typed_game(*typed, deal=None):
    moves = iter(typed)
    return a_game(deal or a_deal(), lambda position: checked(position, read_move(next(moves), position)), len(typed))


def review_of(record):
    return review(replay(record))


def in_words(reasons):
    return str(reasons_in_words(reasons, NAMES))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_review_grades_every_move_and_names_the_biggest_swing(players):
    game, shares = replay(a_bot_game(players, seed=5)), []

    made = review(game, shares.append)

    assert len(made.chances) == len(game.positions)
    assert made.chances[-1] == tuple(seat in game.result.winners for seat in range(players))
    assert [move.seat for move in made.moves] == [turn.seat for turn in game.record.turns]
    assert (shares, shares[0], shares[-1]) == (sorted(shares), 0, 1)

    def swing(turn):
        changes = (abs(after - before) for before, after in zip(*made.chances[turn - 1 : turn + 1], strict=True))
        return max(made.moves[turn - 1].loss, *changes)

    turns = [point.turn for point in made.turning_points]
    assert turns == sorted(set(turns))
    assert max(range(1, len(made.chances)), key=swing) in turns
    assert min(map(swing, turns)) >= 0.05
    for point in made.turning_points:
        position = game.positions[point.turn - 1]
        assert [point.before, point.after] == [each[position.mover] for each in made.chances[point.turn - 1 :][:2]]
        assert in_words(point.reasons + point.luck_reasons).endswith(".")
        if point.better:
            assert point.better == made.moves[point.turn - 1].better
            assert point.played_chance < point.better_chance <= 1
            assert play(position, read_move(point.better, position)) != game.positions[point.turn]
            tries = [checked(position, read_move(option.move, position)) for option in point.options]
            assert {move.action for move in tries} == set(legal_actions(position))
    for turn, move in zip(game.record.turns, made.moves, strict=True):
        assert not move.luck or turn.move.buy or turn.move.reserve


def test_a_review_repeats_survives_json_and_never_looks_ahead():
    record = a_bot_game(2, seed=5)
    made = review_of(record)

    assert msgspec.json.decode(msgspec.json.encode(review_of(record)), type=Review) == made
    assert review_of(record._replace(turns=record.turns[:20], unscored=True)).chances == made.chances[:21]


def test_grades_and_accuracy_follow_the_loss():
    made = Review((), (), (GradedMove(0), GradedMove(1, 0.1), GradedMove(0), GradedMove(1, 0.0)))

    assert [grade_of(loss) for loss in (0, 0.01, 0.03, 0.1, 1)] == ["best", "good", "inaccuracy", "mistake", "blunder"]
    assert [made.accuracy(seat) for seat in range(3)] == [1, pytest.approx(0.684, abs=0.001), None]
    assert made.count(1, "mistake") == 1


def test_a_card_that_hands_a_rival_the_win_is_luck_and_no_mistake():
    # Bo can buy 2C for the win, and the next card of its deck too.
    winning = next(card for card in CARDS.values() if card.cost == Gems(blue=5))
    hands = Hand(Gems(black=7), Gems(green=5), 10), Hand(Gems(red=5, blue=5), points=13)
    start = a_position(*hands, market=(*[None] * 6, CARDS[43], *[None] * 2, CARDS[72], None, None))
    start = start._replace(decks=((), (winning, *(card for card in start.decks[1] if card is not winning)), ()))
    move = Move(reserve=CARDS[43])

    made = review(Replay(Record("", a_deal(), (Turn(0, move),), unscored=True), (start, apply(start, move)), None))

    (point,) = made.turning_points
    assert (point.cause, point.better, made.moves[0].grade) == ("luck", None, "best")
    assert point.luck < 0.5 * (point.after - point.before) < 0
    assert in_words(point.luck_reasons) == (
        "The card turned up is 2C (2 points), which Bo can afford. That card is enough to reach 15 points."
    )


def test_luck_is_told_by_whom_the_card_helps():
    def told(rival, luck, typed="reserve 3a", own=None):
        position = a_position(own or Hand(), rival)
        move = checked(position, read_move(typed, position))
        return in_words(why_lucky(position, move, apply(position, move), luck))

    near = Hand(CARDS[75].cost.beyond(Gems.of(CARDS[75].cost.each()[:2])))
    assert told(near, (-0.1, 0.1)).endswith("and Bo is only 2 tokens away from it.")
    assert told(Hand(), (0.1, -0.1)).endswith("which helps Bo less than an average card would.")
    secret = Hand(CARDS[5].cost, reserved=cards(5), secret=cards(5))
    assert told(Hand(), (0.1, -0.1), "buy r1", secret).startswith("Ada had reserved this card unseen")


def test_a_review_that_release_1_0_stored_still_decodes():
    stored = (
        '{"chances":[[0.5,0.5],[0.4,0.6]],"turning_points":[{"turn":1,"seat":0,"before":0.5,"after":0.4,'
        '"better":"reserve 3b","better_chance":0.6,"reason":"Reserving 3B would have kept it from {1}."}]}'
    )
    (point,) = msgspec.json.decode(stored, type=Review).turning_points
    assert (point.reason, point.reasons) == ("Reserving 3B would have kept it from {1}.", ())


def test_a_move_that_todays_rules_forbid_is_not_graded():
    start, move = a_position(), Move(take=Gems(4, 4, 4))
    record = Record("", a_deal(), (Turn(0, move), Turn(1, Move())), unscored=True)

    made = review(Replay(record, (start, after := apply(start, move), apply(after, Move())), None))

    assert made.moves == (GradedMove(0), GradedMove(1))
    assert [sum(each) for each in made.chances] == pytest.approx([1] * 3)


def test_a_win_missed_in_a_close_game_is_a_turning_point():
    games = (replay(a_bot_game(2, seed)) for seed in range(200))
    game = next(each for each in games if each.result.points[1] > each.result.points[0] >= 15)
    last = game.positions[-2]
    blunder = Turn(1, with_defaults(last, next(action for action in legal_actions(last) if not action.buy)))

    point = review_of(game.record._replace(turns=(*game.record.turns[:-1], blunder))).turning_points[-1]

    assert in_words(point.reasons).endswith("The move played ends the game with Ada ahead.")
    assert (point.turn, point.better_chance) == (last.turn, 1)
    assert " wins the game" in in_words(point.reasons)


def test_the_advice_does_not_depend_on_cards_that_nobody_has_seen():
    record = typed_game("reserve 3a", "take white blue green", "take white blue green", "take 2 red")
    decks = tuple(deck[:5] + deck[:4:-1] for deck in record.deal.decks)

    assert any(move.better for move in review_of(record).moves)
    assert review_of(record._replace(deal=record.deal._replace(decks=decks))) == review_of(record)


def test_the_stand_ins_moves_do_not_count_for_the_players_accuracy():
    first, second = (record := a_random_game(2, 1)[0]).turns[:2]

    made = review_of(record._replace(turns=(first._replace(by="stand-in"), second), unscored=True))

    assert [made.accuracy(seat) is None for seat in range(2)] == [True, False]


def test_a_game_without_turns_has_only_the_deal():
    assert review_of(Record("", a_deal(), left=(Departure(0, 0, "resigned"),))) == Review(((0, 1),), ())


def test_an_unscored_game_ends_in_an_estimate():
    assert 0 < review_of(typed_game("take 2 red")._replace(unscored=True)).chances[-1][0] < 1


def test_a_seat_that_leaves_has_no_chance_from_then_on_and_is_not_blamed():
    record = a_bot_game(3, seed=1)
    made = review_of(record._replace(turns=record.turns[:12], left=(Departure(1, 4, "resigned"),), unscored=True))

    assert [bool(each[1]) for each in made.chances] == [True] * 4 + [False] * 9
    assert [move.loss for move in made.moves[4::3]] == [0] * 3
    assert sum(made.count(1, grade) for grade in GRADES) == 1


def test_a_resignation_ends_the_curve_with_the_other_seat_winning():
    record = typed_game("take 2 red", "take 2 blue")._replace(left=(Departure(0, 2, "resigned"),))
    assert review_of(record).chances[-1] == (0, 1)


def test_a_game_in_which_all_pass_ends_as_it_stands():
    dear_first = tuple(tuple(sorted(deck, key=lambda card: -max(card.cost))) for deck in a_deal().decks)
    record = typed_game(
        *["reserve 3a"] * 6,
        *["take white blue green"] * 2,
        *["take red black white"] * 2,
        *["take blue green red return 2 gold", "take blue green red return gold"],
        *["take black return gold"] * 2,
        *["pass"] * 2,
        deal=a_deal()._replace(decks=dear_first),
    )
    assert review_of(record).chances[-1] == (0.5, 0.5)


def test_a_very_long_game_is_reviewed_to_its_end():
    def dawdle(position):
        if position.bank.gold:
            return Move(reserve_deck=3)
        take = next(action.take for action in legal_actions(position) if action.take)
        return Move(take=take, returned=Gems.of(take.each()[: max(0, position.hand.tokens.total + take.total - 10)]))

    made = review_of(a_game(a_deal(), dawdle, most_turns=400)._replace(unscored=True))

    assert (len(made.chances), len(made.moves)) == (401, 400)


def test_a_broken_record_is_refused_before_it_can_be_reviewed():
    with pytest.raises(BrokenRecord, match="Turn 1"):
        review_of(Record("", a_deal(), (Turn(0, Move()),)))


# The table: 2C is 2 points for 5 red, 3B is 4 points for 7 black, 1B costs 3 blue, and all give a white bonus.
# N1 asks for 4 white and 4 blue.
def reason(position, better, played):
    moves = (checked(position, read_move(text, position)) for text in (better, played))
    return in_words(why_better(position, *moves))


def test_a_win_is_claimed_only_when_the_game_ends():
    hand = Hand(Gems(red=5), points=13)

    assert reason(a_position(Hand(), hand, turn=2), "buy 2c", "take 2 blue") == (
        "The better move wins the game with 15 points."
    )
    assert reason(a_position(hand), "buy 2c", "take 2 blue") == (
        "The better move reaches 15 points, more than any rival can match with the visible cards."
    )
    assert reason(a_position(hand, Hand(Gems(black=7), points=12)), "buy 2c", "take 2 blue") == (
        "The better move reaches 15 points."
    )


def test_a_block_names_the_rival_and_the_points():
    position = a_position(Hand(), Hand(Gems(black=7), points=12))
    assert "keeps the card from Bo, who could buy it to reach 16 points" in reason(
        position, "reserve 3b", "take 2 blue"
    )


def test_a_block_is_not_claimed_if_the_rival_has_as_good_a_buy_or_no_turn_left():
    two_buys = Hand(Gems(white=3, black=7), Gems(red=3), points=12)
    assert "Bo" not in reason(a_position(Hand(), two_buys), "reserve 3b", "take 2 blue")
    has_moved = a_position(Hand(Gems(black=7), points=15), turn=2, players=3)
    assert "keeps the card" not in reason(has_moved, "reserve 3b", "take 2 blue")


def test_taking_the_card_that_a_rival_is_close_to_is_told():
    assert "from Bo, who could afford it." in reason(a_position(Hand(), Hand(Gems(blue=3))), "reserve 1b", "take 2 red")
    near = a_position(Hand(), Hand(Gems(black=6)))
    assert "from Bo, who is only 1 token away from it." in reason(near, "reserve 3b", "take 2 red")


def test_a_take_that_leaves_more_to_buy_is_told():
    told = reason(a_position(Hand(Gems(blue=1))), "take 2 blue", "take 2 white")
    assert "leaves 1 card affordable instead of 0." in told


def test_a_reason_knows_nothing_of_a_card_reserved_unseen():
    def with_secret(card):
        rival = Hand(Gems(black=7), points=12, reserved=cards(card), secret=cards(card))
        return a_position(Hand(Gems(red=5), points=13), rival, market=(*cards(43), *[None] * 11))

    assert reason(with_secret(72), "buy #43", "take 2 blue") == reason(with_secret(71), "buy #43", "take 2 blue")


def test_a_card_that_comes_within_reach_is_named():
    position = a_position(Hand(Gems(black=5)))

    assert reason(position, "take 2 black", "take 2 blue") == (
        "The better move makes 3B (4 points) affordable next turn."
    )
    assert reason(position, "take white blue black", "take white blue green") == (
        "The better move leaves 3B (4 points) 1 token away instead of 2."
    )
    assert reason(a_position(Hand(Gems(black=6), points=11)), "reserve 3b", "take 2 green") == (
        "The better move earns the gold needed to buy 3B (4 points) next turn. That card is enough to reach 15 points."
    )


def test_a_noble_is_counted_in_cards():
    def with_white(count):
        return a_position(Hand(bonuses=Gems(white=count, blue=4)))

    assert "leaves noble N1 only 1 card away" in reason(with_white(2), "buy 1b", "take 2 green")
    assert "wins a noble, for 3 points at once" in reason(with_white(3), "buy 1b", "take 2 green")


def test_an_emptied_pile_is_named_with_the_card_that_it_holds_up():
    position = a_position(Hand(), Hand(Gems(red=4)), bank=Gems(4, 4, 4, 1, 4, 5))
    told = reason(position, "take white blue red", "take white blue green")
    assert "empties the red pile, which Bo needs for 2C (2 points)" in told


@pytest.mark.parametrize(
    ("hand", "played", "fault"),
    [
        (
            Hand(Gems(red=5, green=4)),
            "take 2 white return 1 green",
            "goes over the token limit, so 1 token must go back",
        ),
        (Hand(Gems(red=5)), "reserve 3d", "reserves 3D, which is still 9 tokens away"),
        (Hand(Gems(red=5), reserved=cards(80, 81)), "reserve 1a", "uses up the last place for a reserved card"),
    ],
)
def test_the_fault_of_the_move_played_is_told(hand, played, fault):
    told = reason(a_position(hand), "buy 2c", played)
    assert told.startswith("The better move scores 2 points")
    assert told.endswith(f"The move played {fault}.")


def test_beginning_the_last_round_too_soon_is_told():
    position = a_position(Hand(Gems(red=5), points=13), Hand(Gems(black=7), points=12))
    assert reason(position, "reserve 3b", "buy 2c").endswith("starts the last round, in which Bo can reach 16 points.")


@pytest.mark.parametrize(("players", "winners"), [(3, "Ada and Bo"), (4, "Ada, Bo and Cy")])
def test_a_loss_names_all_who_share_the_win(players, winners):
    hands = [*[Hand(points=15)] * (players - 1), Hand(Gems(red=5), points=14)]
    told = reason(a_position(*hands, players=players, turn=players), "buy 2c", "take 2 blue")
    assert told == f"The better move wins the game with 16 points. The move played ends the game with {winners} ahead."


def test_every_reason_has_a_sentence_and_only_values_that_can_be_stored():
    for position in a_random_game(3, seed=4)[1][:-1]:
        moves = [with_defaults(position, action) for action in legal_actions(position)[::3]]
        for better, played in zip(moves, reversed(moves), strict=True):
            for message in why_better(position, better, played):
                assert message.code in sentences()
                assert {type(value) for value in message.values.values()} <= {int, str}
                assert in_words([message]).endswith(".")


def test_a_good_move_is_told_by_what_it_did():
    position = a_position(Hand(Gems(red=5)))
    reasons = why_good(position, checked(position, read_move("buy 2c", position)))
    assert str(reasons_in_words(reasons, NAMES, has_better=False)) == (
        "The move played scores 2 points. The same move adds a white bonus, which 2 nobles need."
    )
