import re

import pytest

from splendor_pbem.board.hints import hints
from splendor_pbem.rules import GOAL, NOBLES, Gems, Hand, Move, apply, completions, legal_actions, replay
from tests.support.positions import a_position, a_random_game, cards, with_other_hidden_cards

NAMES = ("Ada", "Bo", "Cy", "Di")
#: In `a_position`, 3B gives 4 points for 7 black, and 2C gives 2 points for 5 red.
NEAR_3B = Hand(points=11, tokens=Gems(black=7))
NEAR_2C = Hand(points=13, tokens=Gems(red=5))
FULL = cards(80, 81, 82)


def hints_for(*hands, **changes):
    return hints_in(a_position(*hands, **changes))


def hints_in(position):
    return tuple(map(str, hints(position.seen_by(position.mover), NAMES[: len(position.hands)])))


def test_an_early_seat_at_the_goal_leaves_the_later_ones_a_turn():
    assert hints_for(NEAR_3B, players=3) == (
        "You can reach 15 with 3B.",
        "After that, Bo and Cy would still have one turn.",
    )


def test_the_last_seat_at_the_goal_ends_the_game():
    assert hints_for(Hand(), NEAR_2C, turn=2) == (
        "You can reach 15 with 2C.",
        "You have the last seat, so nobody moves after that: the game ends at once.",
    )


def test_a_noble_counts_towards_the_goal():
    assert hints_for(Hand(points=12, bonuses=Gems(white=3, blue=4)))[0] == "You can reach 15 with 1B and a noble."


def test_a_waiting_noble_needs_no_card():
    hand = Hand(points=12, bonuses=Gems(white=4, blue=4))

    assert hints_for(hand)[0] == "You can reach 15 with any move, as a noble is waiting."


def test_a_finish_warns_of_a_later_seat_that_can_overtake_it():
    assert hints_for(NEAR_2C, NEAR_3B._replace(points=13))[-1] == "Beware: Bo could then reach 17."


def test_a_rival_cannot_answer_with_the_card_that_was_just_bought():
    assert "Beware" not in str(hints_for(NEAR_3B, NEAR_3B))


def test_a_finish_that_falls_short_names_the_leader():
    assert hints_for(Hand(points=17), NEAR_2C, turn=2)[1].startswith("Ada has 17 points.")


def test_nothing_is_planned_on_a_last_turn():
    assert hints_for(Hand(points=15), Hand(tokens=Gems(red=4)), turn=2) == (
        "This is your last turn, so only points count. Ada has 15 points.",
    )


@pytest.mark.parametrize(
    ("hand", "advice"),
    [
        (Hand(), "Reserve it first."),
        (Hand(tokens=Gems(black=7)), "Reserve it, or buy it first."),
        (Hand(tokens=Gems(black=7), reserved=FULL), "Buy it first."),
        (Hand(reserved=FULL), "You can’t afford it, and you have no room to reserve it."),
    ],
)
def test_a_threat_comes_first_with_the_defences_that_are_legal(hand, advice):
    assert hints_for(hand, NEAR_3B)[0] == f"Bo can reach 15 with 3B. {advice}"


def test_a_rivals_reserved_card_cannot_be_taken_away():
    rival = Hand(points=12, tokens=Gems(black=7), reserved=cards(70))

    assert hints_for(Hand(), rival)[0] == (
        "Bo can reach 15 with a reserved card. You can’t take that away, so score what you can."
    )


def test_a_rivals_unseen_card_is_not_given_away():
    rival = Hand(points=12, tokens=Gems(green=6), reserved=cards(58), secret=cards(58))

    assert "Bo can reach" not in str(hints_for(Hand(), rival))


def test_two_threats_cannot_be_blocked_with_one_move():
    assert hints_for(Hand(), Hand(points=11, tokens=Gems(white=3, black=7)))[0] == (
        "Bo can reach 16 with 3D. Another card would do it too, so taking one away is not enough."
    )


def test_just_under_the_goal_a_big_card_is_pointed_out():
    assert hints_for(Hand(points=13, tokens=Gems(black=5)))[0].startswith("3B would take you from 13 to 17.")


def test_seat_order_is_explained_once_the_end_is_near():
    assert hints_for(Hand(points=10), players=3)[0] == (
        "If you reach 15, Bo and Cy can still move once. Cy’s 15 ends the game at once."
    )
    assert hints_for(Hand(points=10), turn=2)[0].startswith("You have the last seat.")
    assert "at once" not in str(hints_for(Hand(points=9)))


def test_a_card_within_reach_is_worth_reserving_while_there_is_room():
    hand = Hand(tokens=Gems(red=4))
    advice = "You need 1 more token for 2C, worth 2 points. If your plan depends on it, reserve it."

    assert hints_for(hand)[0] == f"{advice} The gold helps too."
    assert hints_for(hand, bank=Gems(red=1))[0] == advice
    assert "reserve" not in str(hints_for(hand._replace(reserved=FULL)))


def test_a_level_1_card_with_a_point_is_noticed():
    market = (None, *cards(8), *[None] * 10)
    notice = "1B carries a point, as only 5 of the 40 level 1 cards do."

    assert hints_for(market=market)[0] == f"{notice} You need 4 more tokens for it."
    assert hints_for(Hand(tokens=Gems(green=3, gold=1)), market=market)[0] == f"{notice} You can buy it now."


def test_a_colour_is_advised_while_several_nobles_need_more_of_it():
    nobles = (NOBLES[1], NOBLES[4], NOBLES[2])

    assert hints_for(nobles=nobles) == (
        "2 of the nobles ask for white cards, such as 1A. One card brings each nearer.",
    )
    assert hints_for(Hand(bonuses=Gems(white=4)), nobles=nobles) == ()


@pytest.fixture(scope="module")
def positions():
    return [each for players in (2, 3, 4) for seed in range(6) for each in a_random_game(players, seed)[1]]


def scores_open_to(position, seat):
    """By the rules themselves: each action's best score, if it were that seat's turn in the mover's view."""
    turn = position.seen_by(position.mover)._replace(turn=seat + 1)
    return {
        action: max(apply(turn, move).hands[seat].points for move in completions(turn, action))
        for action in legal_actions(turn)
    }


def test_hints_are_few_and_short_and_stop_with_the_game(positions):
    for position in positions:
        given = hints_in(position)
        assert len(given) <= (0 if position.over else 3)
        assert all(len(hint) < 160 for hint in given)


def test_hints_never_depend_on_hidden_cards(positions):
    for position in positions:
        assert hints_in(position) == hints_in(with_other_hidden_cards(position, position.mover))


def test_a_finish_is_announced_exactly_when_the_rules_allow_one(positions):
    for position in positions:
        if not position.over and position.hand.points >= GOAL - 8:
            best = max(scores_open_to(position, position.mover).values())
            announced = re.findall(r"You can reach (\d+)", str(hints_in(position)))
            assert announced == ([str(best)] if best >= GOAL else [])


def test_what_a_hint_says_can_be_done_is_legal(positions):
    claims = set()
    for position in positions:
        for hint in hints_in(position):
            place = re.search(r"\b[123][A-D]\b", hint)
            card = place and next(card for card in position.market if card and position.place_of(card) == place[0])
            if card and (reach := re.match(r"(\w+) can reach (\d+)", hint)):
                seat = position.mover if reach[1] == "You" else NAMES.index(reach[1])
                assert scores_open_to(position, seat)[Move(buy=card)] == int(reach[2])
                claims.add("finish" if reach[1] == "You" else "threat")
            if re.search(r"Reserve it|, reserve it", hint):
                assert Move(reserve=card) in legal_actions(position)
                claims.add("reserve")
            if "buy it" in hint.lower():
                assert Move(buy=card) in legal_actions(position)
                claims.add("buy")
            if re.search(r"short of|can’t afford", hint):
                assert Move(buy=card) not in legal_actions(position)
    assert claims == {"finish", "threat", "reserve", "buy"}


@pytest.mark.parametrize("left", range(3))
def test_no_hint_names_a_seat_that_has_left(left):
    positions = replay(a_random_game(3, 1)[0]).positions
    told = {
        gone: " ".join(str(hint) for each in positions for hint in hints(each, NAMES[:3], gone))
        for gone in ((), (left,))
    }
    threat = a_position(*(NEAR_2C if seat == left else Hand() for seat in range(3)), turn=(left + 1) % 3 + 1)

    assert told[()] != told[left,]
    assert NAMES[left] not in told[left,]
    assert [NAMES[left] in str(hints(threat, NAMES[:3], gone)[0]) for gone in told] == [True, False]
