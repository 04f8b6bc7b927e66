"""Counts after colours, remark prefixes, accents and names, in each language that has them."""

import pytest

from splendor_pbem.rules import Gems, read_move
from splendor_pbem.typed import read_typed
from tests.typed.corpus import POSITIONS

FULL = POSITIONS["nine-tokens"]
TAKE = read_move("take white blue red", FULL)


@pytest.mark.parametrize(
    ("language", "text", "returned"),
    [
        ("en", "red 2 blue 1", Gems(red=2, blue=1)),
        ("en", "red 1, blue 2", Gems(red=1, blue=2)),
        ("en", "red 2, blue", Gems(red=2, blue=1)),
        ("en", "red, 2 blue", Gems(red=1, blue=2)),
        ("en", "2 red blue 1", Gems(red=2, blue=1)),
        ("en", "red 2x blue 1x", Gems(red=2, blue=1)),
        ("en", "3 tokens red 2 blue 1", Gems(red=2, blue=1)),
        ("en", "red 2 blue", None),
        ("zh", "红2蓝1", Gems(red=2, blue=1)),
        ("zh", "退红色两个蓝色一个", Gems(red=2, blue=1)),
        ("zh", "红2蓝", None),
        ("de", "ein grün und ein schwarz zurück", Gems(green=1, black=1)),
    ],
)
def test_a_count_goes_to_its_own_colour(language, text, returned):
    move = read_typed(text, FULL, unfinished=TAKE, language=language).move
    assert (move and move.returned) == returned


@pytest.mark.parametrize(
    ("language", "text", "is_remark"),
    [
        ("zh", "说：gg", True),
        ("zh", "留言：gg", True),
        ("zh", "发言 gg", True),
        ("de", "Sag: gg", True),
        ("fr", "dis : gg", True),
        ("es", "di: gg", True),
        ("zh", "我看了发言，预留2b", False),
        ("zh", "发言很好，预留2b", False),
        ("zh", "小明说：gg", False),
        ("zh", "说，gg", False),
        ("de", "Sag mal, gg", False),
        ("fr", "dis donc, gg", False),
        ("es", "di dos rojas", False),
    ],
)
def test_only_a_prefix_makes_a_remark(language, text, is_remark):
    assert read_typed(text, FULL, language=language).remarks == (("gg",) if is_remark else ())


@pytest.mark.parametrize(
    ("language", "text", "name"),
    [("es", "Sí", "yes"), ("zh", "认输", "resign"), ("zh", "孩子吵闹，认输", None), ("zh", "是的。孩子放学了", None)],
)
def test_a_request_of_one_word_must_stand_apart_from_chat(language, text, name):
    request = read_typed(text, FULL, language=language).request
    assert (request and request.name) == name
