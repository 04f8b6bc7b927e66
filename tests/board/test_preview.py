import pytest

from splendor_pbem.board.preview import preview
from splendor_pbem.rules import Gems, Hand, IllegalMove, legal_actions, play, read_move
from tests.support.positions import a_position, a_random_game, a_stuck_position


def shown(position, typed):
    return preview(position.seen_by(position.mover), read_move(typed, position))


def test_every_action_has_a_preview_that_can_be_played_as_it_stands():
    for position in a_random_game(3, seed=4)[1][::6]:
        for action in legal_actions(position):
            page = preview(position.seen_by(position.mover), action)
            hand = play(position, page.move).hands[position.mover]
            assert (page.move.action, page.after.tokens, page.after.points) == (action, hand.tokens, hand.points)
            for options in filter(None, (page.payments, page.returns)):
                assert sum(option.chosen for option in options) == 1


def test_a_plain_take_leaves_nothing_to_choose():
    page = shown(a_position(), "take white blue red")
    assert (str(page.title), page.payments, page.returns, page.nobles) == ("Take white, blue and red", (), (), ())


def test_a_preview_does_not_show_the_top_of_a_deck():
    page = shown(a_position(), "reserve deck 3")
    assert (page.card.face_down, page.card.level, page.after.reserved) == (True, 3, (page.card,))


def test_gold_is_a_choice_with_colours_preselected():
    page = shown(a_position(Hand(Gems(blue=3, gold=1))), "buy 1b")
    assert [(option.value, option.chosen) for option in page.payments] == [("3 blue", True), ("2 blue 1 gold", False)]


def test_a_choice_that_was_made_is_kept_while_the_other_gets_a_default():
    position = a_position(Hand(Gems(green=9), bonuses=Gems(white=4, blue=4, black=4)))
    page = shown(position, "take 2 red noble n2")
    assert (page.move.noble, page.move.returned.total) == (position.nobles[1], 1)
    assert [spot.place for spot in page.nobles] == ["N1", "N2"]
    assert shown(position, "take 2 red return red").move.returned == Gems(red=1)


@pytest.mark.parametrize(
    ("position", "typed", "effect"),
    [
        (a_position(bank=Gems(red=4)), "reserve 1a", "The bank has no gold left, so you get none."),
        (a_position(Hand(Gems(green=10))), "take 2 red", "You may hold 10 tokens, so 2 must go back."),
        (a_position(Hand(bonuses=Gems(blue=3))), "buy 1b", "Your cards cover the whole cost."),
        (a_position(Hand(bonuses=Gems(3, 4))), "buy 1b", "A noble visits you, for 3 points."),
        (
            a_position(Hand(), Hand(Gems(red=5), points=14), turn=2),
            "buy 2c",
            "You reach 16 points, which ends the game.",
        ),
        (a_stuck_position(), "pass", "You can’t take, buy or reserve anything this turn."),
    ],
)
def test_a_preview_says_what_follows(position, typed, effect):
    assert effect in map(str, shown(position, typed).effects)


def test_an_illegal_move_has_no_preview():
    with pytest.raises(IllegalMove, match="can’t afford"):
        shown(a_position(), "buy 3a")


def test_a_card_that_can_be_bought_and_reserved_offers_both():
    position = a_position(Hand(Gems(blue=3)))
    for typed in ("buy 1b", "reserve 1b"):
        assert [action.name for action in shown(position, typed).card_actions] == ["buy-2", "reserve-2"]
    assert shown(position, "reserve 3a").card_actions == ()
