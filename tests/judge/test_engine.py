"""The compiled engine plays the same game as `rules/`."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from splendor_pbem.judge import engine
from splendor_pbem.judge.compiler import cache_folder
from splendor_pbem.rules import CARDS, Gems, Hand, apply, legal_actions, legal_moves
from tests.support.positions import a_position, a_random_game, a_stuck_position, cards, with_other_hidden_cards

pytestmark = pytest.mark.slow


def listed(state):
    moves = np.empty(engine.MOST_MOVES, np.int64)
    return moves[: engine.list_moves(state, moves)].tolist()


def check_position(position):
    view = position.seen_by(position.mover)
    state, legal = engine.state_of(view), {engine.code_of(view, move): move for move in legal_moves(view)}
    assert set(listed(state)) <= set(legal)
    assert {legal[code].action for code in listed(state) if not legal[code].take} == {
        action for action in legal_actions(view) if not action.take
    }
    if view.hand.tokens.total <= 7:
        assert {code for code, move in legal.items() if move.take} <= set(listed(state))
    for code, move in legal.items():
        engine.apply(state, code, after := np.empty_like(state))
        assert after.tolist() == engine.state_of(apply(view, move)).tolist()
        assert engine.is_over(after) == apply(view, move).over


@settings(max_examples=12)
@given(players=st.integers(2, 4), seed=st.integers(0, 10**6))
def test_every_move_of_a_random_game_is_legal_in_both_and_does_the_same(players, seed):
    *running, end = a_random_game(players, seed)[1]
    for position in running:
        check_position(position)
    for left in ((), end.result().winners[:1]):
        engine.write_result(engine.state_of(end, left), shares := np.empty(4, np.float32))
        winners = end.result(left).winners
        assert shares.tolist() == pytest.approx([(seat in winners) / len(winners) for seat in range(4)])


@pytest.mark.parametrize(
    "position",
    [
        a_stuck_position(),
        a_stuck_position()._replace(passes=1, turn=2),
        a_position(Hand(Gems(red=5), Gems(4, 4, 4, 4, 4))),
        a_position(Hand(Gems(red=5)), decks=((), (), ())),
        a_position(Hand(Gems(3, 3, 3)), bank=Gems(0, 1, 0, 4, 0, 0)),
    ],
    ids=["a pass", "the last pass", "three nobles", "empty decks", "a poor bank"],
)
def test_rare_positions_are_the_same_in_both(position):
    check_position(position)


def test_a_state_holds_nothing_that_its_view_hides():
    for position in a_random_game(3, seed=2)[1][::5]:
        one, other = (each.seen_by(0) for each in (position, with_other_hidden_cards(position, 0)))
        assert engine.state_of(one).tolist() == engine.state_of(other).tolist()


def test_successive_draws_turn_up_each_unseen_card_once():
    rival = Hand(reserved=cards(50), secret=cards(50))
    state, turned_up = engine.state_of(a_position(Hand(reserved=cards(60)), rival).seen_by(0)), []
    for draw in range(7, 7 + engine.outcomes(state)):
        engine.turn_up(turned := state.copy(), draw)
        turned_up.append(turned[engine.HANDS + engine.HAND_SIZE + engine.RESERVED])

    assert sorted(turned_up) == [n for n, card in CARDS.items() if card.level == 2 and n not in (41, 42, 43, 44, 60)]


def test_machine_code_is_kept_in_the_first_folder_that_takes_it(tmp_path, caplog):
    (blocked := tmp_path / "a file").touch()

    assert cache_folder([blocked, tmp_path / "cache"]).parent == tmp_path / "cache"
    assert cache_folder([blocked]) is None
    assert str(blocked) in caplog.text
