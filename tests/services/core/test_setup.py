import pytest

from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core.setup import Entrant, Setup, read_entrant, read_name, read_turn_time


@pytest.mark.parametrize(
    ("typed", "name", "address"),
    [
        (" Ada@Example.ORG ", "Ada", "ada@example.org"),
        ("ada.white+games@example.org", "Ada", "ada.white+games@example.org"),
        ('"White, Ada" <ada@example.org>', "White, Ada", "ada@example.org"),
        ("Zoë <zoe@bücher.example.org>", "Zoë", "zoe@xn--bcher-kva.example.org"),
        ("ada@example.org <ada@example.org>", "Ada", "ada@example.org"),
        ("mailto:ada@example.org", "Ada", "ada@example.org"),
    ],
)
def test_a_player_is_read_as_people_write_one(typed, name, address):
    assert read_entrant(typed) == Entrant(name, address, was_typed=True)


@pytest.mark.parametrize(
    "typed", ["ada", "ada@", "ada@example", "zoë@example.org", "a@b.org\nbcc: c@d.org", "bot:wise"]
)
def test_what_is_no_player_is_quoted_in_the_refusal(typed):
    with pytest.raises(Refusal, match=typed[-3:]):
        read_entrant(typed)


@pytest.mark.parametrize(
    ("typed", "seconds"), [("2d", 172800), ("12 Hours", 43200), ("1d 12h", 129600), ("1s", 1), ("None", None)]
)
def test_turn_times(typed, seconds):
    assert read_turn_time(typed) == seconds


@pytest.mark.parametrize("typed", ["", "2", "0s", "-1d", "2 months", "400d", "soon"])
def test_what_is_no_turn_time(typed):
    with pytest.raises(Refusal, match="no turn time"):
        read_turn_time(typed)


def test_one_address_cannot_have_two_seats():
    with pytest.raises(Refusal, match="more than one seat"):
        Setup((read_entrant("ada@example.org"), read_entrant("ADA@example.org")))


def test_players_who_share_a_name_can_be_told_apart(club):
    game = club.new_game("ada@example.org", "ada@example.net", "bo@example.org")

    assert club.record(game)["names"] == ["Ada (1)", "Ada (2)", "Bo"]


@pytest.mark.parametrize("typed", ["\u200d", "\u2060 \xad", "\u3164", "\u2800", "\ufe0f\u200e", "\U000e0041"])
def test_a_name_of_invisible_characters_is_no_name(typed):
    assert (read_name(typed), read_entrant(f"{typed} <ada@example.org>").name) == ("", "Ada")


@pytest.mark.parametrize("typed", ["👩\u200d🚀", "می\u200cنا", "-"])
def test_a_name_keeps_the_joiners_that_it_needs(typed):
    assert read_name(typed) == typed
