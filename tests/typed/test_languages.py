"""The reader holds no English: with a few words of another language, it reads that too."""

import pytest

from splendor_pbem.rules import read_move
from splendor_pbem.typed import read_typed, vocabulary
from tests.typed.corpus import POSITIONS

POSITION = POSITIONS["opening"]
WORDS = """
[words]
take = "nehme, nehmen, 拿"
reserve = "预留"
filler = "ich, möchte, 我, 个"
and = "und, 和"
negation = "nicht, 不"
colour = { red = "rot, rote, 红, 红色", blue = "blau, 蓝, 蓝色", green = "grün, 绿, 绿色", white = "weiß" }
number = { 2 = "zwei, 两" }
"""


@pytest.fixture(autouse=True)
def _another_language(tmp_path, monkeypatch):
    (tmp_path / "xx.toml").write_text(WORDS, "utf-8")
    monkeypatch.setitem(vocabulary._FILES, "xx", tmp_path / "xx.toml")


@pytest.mark.parametrize(
    ("text", "strict"),
    [
        ("Ich nehme Weiss, Blau und Grun", "take white blue green"),
        ("Ich möchte rot, blau und grün nehmen", "take red blue green"),
        ("我拿红色、蓝色和绿色。", "take red blue green"),
        ("拿两个红", "take 2 red"),
        ("预留２Ｂ", "reserve 2b"),
        ("I'll take two reds", "take 2 red"),
        ("Ich nehme nicht zwei rote", None),
        ("我不拿红蓝绿", None),
        ("拿红蓝绿？", None),
    ],
)
def test_a_language_is_read_together_with_english(text, strict):
    assert read_typed(text, POSITION, language="xx").move == (strict and read_move(strict, POSITION))
