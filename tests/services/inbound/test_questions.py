"""Proposals, choices and confirmations."""

from random import Random

import pytest

from splendor_pbem.rules import legal_actions, move_to_json, with_defaults, write_move
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import answer_to, deliver, fresh_mail, reply_to, say

DOUBTFUL = "Can I take red, blue and green?"


def moves(club, game):
    return [turn["move"] for turn in club.record(game)["turns"]]


@pytest.fixture
def nine_tokens(club):
    """A game in which Ada holds three white, three blue and three green."""
    game = club.new_game(ADA, BO, CY, DI)
    for _ in range(3):
        for action in ("take-white-blue-green", *["reserve-deck-1"] * 3):
            club.play(game, action)
    return game


def test_a_likely_move_is_proposed_and_yes_plays_it_with_its_remark(any_club):
    club = any_club
    question = answer_to(club, club.turn_mail(game := club.new_game()), f"{DOUBTFUL}\nsay Here goes")
    assert (question["X-Splendor-Proposal"], moves(club, game)) == ("take blue green red", [])

    mails = say(club, question, "Yes please")

    assert moves(club, game) == [{"take": ["blue", "green", "red"]}]
    assert "Here goes" in mails[BO, "turn"].text


def test_a_proposals_link_plays_the_same_move(club):
    question = answer_to(club, club.turn_mail(game := club.new_game()), DOUBTFUL)

    club.press(question.links[0])

    assert moves(club, game) == [{"take": ["blue", "green", "red"]}]


def test_a_question_is_closed_by_no_and_another_move_can_answer_it(club):
    question = answer_to(club, club.turn_mail(game := club.new_game()), DOUBTFUL)

    answer_to(club, question, "no", "done")
    assert "has been answered" in answer_to(club, question, "yes").text
    say(club, question, "take 2 black")

    assert moves(club, game) == [{"take": ["black", "black"]}]


def test_a_question_dies_with_its_turn(club):
    mail = club.turn_mail(game := club.new_game())
    questions = [answer_to(club, mail, text) for text in (DOUBTFUL, "resign", "end game")]

    for _ in range(2):
        club.play(game, "reserve-deck-1")
        for question in questions:
            answer_to(club, question, "yes")

    assert (len(moves(club, game)), club.table(game).status, club.table(game).end_votes) == (2, "running", ())


def test_yes_to_the_turn_mail_confirms_nothing(club):
    mail = club.turn_mail(game := club.new_game())
    answer_to(club, mail, "resign")
    assert "asked no question" in answer_to(club, mail, "yes").text
    answer_to(club, mail, DOUBTFUL)

    assert answer_to(club, mail, "yes")["X-Splendor-Proposal"] == "take blue green red"
    assert (moves(club, game), club.table(game).status) == ([], "running")


@pytest.mark.parametrize("choice", ["2 blue", "return 2 blue"])
def test_a_choice_alone_finishes_the_move(club, nine_tokens, choice):
    question = answer_to(club, club.turn_mail(nine_tokens), "take green red black")
    assert question["X-Splendor-Proposal"] is None

    say(club, question, choice)

    assert moves(club, nine_tokens)[12] == {"take": ["green", "red", "black"], "return": {"blue": 2}}


def test_a_choice_that_could_be_a_new_move_is_only_proposed_when_sent_to_the_turn_mail(club, nine_tokens):
    answer_to(club, mail := club.turn_mail(nine_tokens), "take green red black")

    assert answer_to(club, mail, "2 blue")["X-Splendor-Proposal"] == "take green red black return 2 blue"


def test_a_proposal_that_lacks_a_choice_names_one_so_that_yes_is_enough(club, nine_tokens):
    question = answer_to(club, club.turn_mail(nine_tokens), "Can I take green, red and black?")

    say(club, question, "yes")

    assert "and give back" in question.text
    assert sum(moves(club, nine_tokens)[12]["return"].values()) == 2


def test_words_that_may_be_quoted_only_lead_to_a_question(club):
    mail = club.turn_mail(game := club.new_game())
    raw = fresh_mail(ADA, f"take 2 red\n\nOpen the board: {mail.board}", To=mail["Reply-To"])

    [answer] = deliver(club, raw)

    assert (answer["X-Splendor-Proposal"], moves(club, game)) == ("take 2 red", [])


def test_yes_resigns_only_from_the_address_on_file(any_club):
    club = any_club
    question = answer_to(club, club.turn_mail(game := club.new_game()), "resign")
    answer_to(club, question, "yes", From=CY)
    assert club.table(game).status == "running"

    assert set(say(club, question, "yes")) == {(ADA, "game-over"), (BO, "game-over")}
    assert club.record(game)["result"]["winners"] == [1]


def test_a_game_is_ended_by_agreement(club):
    question = answer_to(club, club.turn_mail(game := club.new_game()), "end game")
    offer = say(club, question, "yes")[BO, "notice"]

    assert set(say(club, offer, "yes")) == {(ADA, "game-over"), (BO, "game-over")}

    assert (club.table(game).status, club.record(game)["result"]) == ("over", None)


@pytest.mark.parametrize("sender", [ADA, "ada@example.net"])
def test_yes_allows_another_address_also_from_that_address(club, sender):
    mail = club.turn_mail(game := club.new_game())
    question = answer_to(club, mail, "take 2 red", From="ada@example.net")

    answer_to(club, question, "yes", "done", From=sender)
    say(club, mail, "take 2 red", From="ada@example.net")

    assert len(moves(club, game)) == 1


def test_a_holidays_length_is_asked_for_and_can_be_given_alone(club):
    question = answer_to(club, club.turn_mail(club.new_game(turn_time="2d")), "holiday")

    assert set(say(club, question, "5 days")) == {(ADA, "done"), (BO, "notice")}


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_what_is_played_is_what_was_written_and_what_the_receipt_says(club, seed):
    game, random = club.new_game(seed=seed), Random(seed)
    for address in (ADA, BO):
        club.signed_in(address).press("/settings", "Save your email settings", all_receipts="yes")
    for turn in range(1, 25):
        position = club.position(game)
        move = with_defaults(position, random.choice(legal_actions(position)))

        mails = deliver(club, reply_to(club.turn_mail(game), write_move(move, position)))

        assert moves(club, game)[-1].items() >= move_to_json(move).items()
        [receipt] = [mail for mail in mails if mail.kind == "receipt"]
        verb = "took" if move.take else "bought" if move.buy else "reserved"
        assert (receipt.turn, f"You {verb}" in receipt.text) == (turn, True)
        assert all(str(colour) in receipt.text for colour in (move.take.each() if move.take else ()))
