import sys
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from splendor_pbem.i18n import sentences
from splendor_pbem.rules import Gems, Move, checked, legal_moves, write_move
from splendor_pbem.typed import read_typed
from splendor_pbem.typed.orders import is_open
from splendor_pbem.typed.vocabulary import vocabulary_of
from tests.support.positions import a_position, a_stuck_position
from tests.support.strategies import positions
from tests.typed.corpus import POSITIONS, load

ABOVE = ["", "Hi Ruby,", "Hallo zusammen", "Nice move!", "say buy 1a", "CAUTION: Do not open attachments."]
BELOW = [
    "",
    "Thanks,\nAda White",
    "Ruby Green",
    "Black Lane Books | Gold Partner",
    "Sent from my iPhone",
    "Спасибо",
    "This is confidential. Do not pass it on or take any action. We reserve the right to monitor mail.",
]
AWKWARD_CHARACTERS = "take buy 2b#.,:?!-\n\r\t*>'\x00\ud800\u202e\u200d²٣İß¨ﷺ🔴…"
MOVE_WORDS = "take buy reserve pass pay return noble deck red blue 2 2b r1 n2 #3 #0 x2 ² say hi help thanks , : . \n"
KNOWN = sorted(" ".join(key) for key in vocabulary_of("en").classes)


def assert_consistent(reading):
    request = None if reading.move and reading.request and reading.request.days else reading.request
    assert [reading.move, reading.proposal, request, reading.fault].count(None) >= 3
    assert reading.move or reading.proposal or reading.request or reading.fault or reading.remarks
    assert len(reading.understood) <= 200
    assert reading.fault is None or reading.fault.code in sentences()


@settings(max_examples=150)
@given(st.text(AWKWARD_CHARACTERS, max_size=30), st.text(st.characters(), max_size=5))
def test_any_characters_can_be_read(awkward, others):
    assert_consistent(read_typed(awkward + others, a_position()))


@settings(max_examples=150)
@given(st.lists(st.sampled_from(MOVE_WORDS.split(" ")), max_size=7), st.sampled_from(KNOWN))
def test_any_order_of_move_words_can_be_read(words, known):
    for place in range(len(words) + 1):
        assert_consistent(read_typed(" ".join([*words[:place], known, *words[place:]]), a_position()))


@given(positions())
@example(a_stuck_position())
def test_a_move_that_the_product_writes_reads_back_as_itself(position):
    view = position.seen_by(position.mover)
    for move in legal_moves(view):
        for text in {write_move(move), write_move(move, view)}:
            assert checked(view, read_typed(text, view).move) == checked(view, move), text


@given(
    st.just(a_stuck_position()) | positions(),
    st.sampled_from(ABOVE),
    st.lists(st.sampled_from(BELOW), min_size=2, max_size=2, unique=True),
    st.sampled_from(["\n", "\n\n", "\r\n"]),
)
def test_greetings_and_footers_leave_a_move_as_it_is(position, above, below, line_break):
    for move in legal_moves(position)[::5]:
        typed = write_move(move, position)
        text = line_break.join([above, typed, *below])
        assert read_typed(text, position).move == read_typed(typed, position).move, text


@given(positions(), st.sampled_from(["Don't {}", "{}?", "maybe {}", "{} next turn", "{}\nno wait", "Bo said {}"]))
def test_a_move_that_is_denied_asked_about_or_taken_back_is_never_read(position, pattern):
    for move in legal_moves(position)[::5]:
        assert read_typed(pattern.format(write_move(move, position)), position).move is None


def test_any_mix_of_known_words_can_be_read_and_proposes_only_legal_moves():
    chance = Random(1)
    common = [*MOVE_WORDS.split(" "), "card", "level", "top", "with", "b", "first", "plan", "gold", "gren", "to", "?"]
    for _ in range(4000):
        text = " ".join(chance.choice(chance.choice([common, common, KNOWN])) for _ in range(chance.randint(1, 8)))
        position = chance.choice([*POSITIONS.values(), None])
        reading = read_typed(text, position, unfinished=chance.choice([None, Move(take=Gems(white=2))]))
        assert_consistent(reading)
        assert reading.proposal is None or is_open(reading.proposal, position), text


def test_chat_about_colours_is_never_played():
    chance = Random(2)
    openings = ["I saw", "We painted it", "Her dress was", "They sell", "I have", "Did you see", "Love the", "Bo took"]
    things = ["red, white and blue", "two reds", "2 black", "green, red and white", "2b", "rubies, emeralds and onyx"]
    endings = ["", ".", "!", " yesterday.", " at the market.", ", thanks", "\n\nAda"]
    for _ in range(500):
        lines = [
            "{} {}{}".format(*map(chance.choice, (openings, things, endings))) for _ in range(chance.randint(1, 2))
        ]
        assert read_typed("\n".join(lines), POSITIONS["opening"]).move is None, lines


def test_a_text_that_is_not_played_is_not_played_with_a_signature_either():
    for row in load():
        if row.expect == "none" and read_typed(row.text, row.position).move is None:
            assert read_typed(f"Hi Bo,\n\n{row.text}\n\nThanks,\nAda", row.position).move is None, row.text


def calls_to_read(text):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        read_typed(text, POSITIONS["opening"])
    finally:
        sys.setprofile(None)
    return calls


@pytest.mark.parametrize("piece", ["red ", "take 2 red. ", "to be, ", "yes, ", "no\n", "if it rains, ", "x", "redred "])
def test_the_work_is_in_proportion_to_the_text(piece):
    short, long = (calls_to_read(f"take 2 red, {piece * count}") for count in (50, 200))
    assert long < 5 * short
