"""Replies to 'which tokens go back?' and 'which noble?'."""

import pytest

from splendor_pbem.rules import NOBLES, Gems, Hand, Move, read_move
from splendor_pbem.typed import read_typed
from tests.support.positions import a_position
from tests.typed.corpus import POSITIONS

FULL = POSITIONS["nine-tokens"]
TAKE = read_move("take white blue red", FULL)


@pytest.mark.parametrize(
    "text",
    ["2 blue", "return 2 blue", "the blue ones", "Two sapphires, thanks", "put back blue blue", "2 bleu", "🔵🔵"],
)
def test_tokens_alone_complete_the_move(text):
    assert read_typed(text, FULL, unfinished=TAKE).move == TAKE._replace(returned=Gems(blue=2))


@pytest.mark.parametrize("text", ["take 2 white", "buy 1a", "reserve 2b", "take white blue red return 2 green"])
def test_a_whole_order_replaces_it(text):
    assert read_typed(f"No, {text}", FULL, unfinished=TAKE).move == read_move(text, FULL)


@pytest.mark.parametrize(
    "text", ["not the blue ones", "2 blue?", "keep the blue ones", "blue or green", "I have 2 blue"]
)
def test_a_doubtful_answer_is_not_played(text):
    assert read_typed(text, FULL, unfinished=TAKE).move is None


def test_a_return_with_no_question_is_refused():
    assert read_typed("return 2 blue", FULL).fault.code == "typed_action_missing"


@pytest.mark.parametrize(
    "text", ["n2", "N2 please", "noble 2", "2", "the second one", "I'll take N2", "the one on the right"]
)
def test_a_noble_alone_completes_the_move(text):
    nobles = (NOBLES[1], NOBLES[2])
    position = a_position(Hand(bonuses=Gems(4, 4, 4, 4, 4)))._replace(nobles=nobles)
    take = Move(take=Gems(red=2))
    assert read_typed(text, position, unfinished=take).move == take._replace(noble=nobles[1])
