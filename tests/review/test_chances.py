import pytest

from splendor_pbem.review.chances import calibrated, public_chances
from splendor_pbem.rules import Gems, Hand, new_game
from tests.support.positions import a_position, a_random_game, cards, with_other_hidden_cards

pytestmark = pytest.mark.slow


def chances(position, left=()):
    return calibrated(public_chances(position, 3000, left), position, left)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_chances_add_up_to_one_and_are_certain_only_at_the_end(players):
    *running, end = a_random_game(players, seed=1)[1]
    for position in running[::3]:
        assert min(chances(position)) > 0
        assert sum(chances(position)) == pytest.approx(1)
    assert [seat for seat, chance in enumerate(chances(end)) if chance] == [*end.result().winners]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_deal_is_nearly_fair(players):
    assert chances(new_game(players, 1)) == pytest.approx([1 / players] * players, abs=0.12)


def test_hidden_cards_play_no_part_not_even_the_movers():
    position = a_position(Hand(Gems(red=3), points=6, reserved=cards(50), secret=cards(50)), Hand(points=4))
    assert chances(with_other_hidden_cards(position, None)) == chances(position)


def test_more_points_give_a_better_chance():
    rising = [chances(a_position(Hand(points=points), Hand(points=7)))[0] for points in (2, 7, 12)]
    assert rising[0] < 0.35 < rising[1] < 0.7 < rising[2]


def test_a_winning_buy_at_hand_outweighs_a_small_lead():
    assert chances(a_position(Hand(Gems(black=7), points=11), Hand(points=13)))[0] > 0.9


def test_a_seat_that_left_has_no_chance_however_far_ahead():
    found = chances(a_position(Hand(points=14), Hand(points=9), players=3), left=[0])
    assert found[0] == 0 < found[2] < found[1]


def test_a_tie_is_shared():
    assert chances(a_position(Hand(points=15), Hand(points=3), Hand(points=15), players=3)) == (0.5, 0, 0.5)


def test_in_the_last_round_the_last_buy_decides():
    assert chances(a_position(Hand(points=15), Hand(Gems(red=5), points=12), turn=2))[1] < 0.02
    assert chances(a_position(Hand(points=15), Hand(Gems(red=5), points=14), turn=2))[1] > 0.98


def test_a_card_reserved_unseen_keeps_a_seat_in_the_running():
    rival = Hand(Gems(white=7, gold=3), points=12, reserved=cards(76), secret=cards(76))
    assert 0.05 < chances(a_position(Hand(points=15), rival, turn=2, market=(None,) * 12))[1] < 0.95
