"""Taking a move back, by reply and on the pages."""

import pytest

from tests.support.club import ADA, BO, CY
from tests.support.replies import answer_to, say


def test_undo_removes_the_move_and_no_earlier_mail_plays(any_club):
    club = any_club
    own = club.turn_mail(game := club.new_game(turn_time="2d"))
    played = say(club, own, "take 2 red")
    theirs = played[BO, "turn"]

    mails = say(club, played[ADA, "receipt"], "undo")

    assert (set(mails), mails[ADA, "turn"].turn) == ({(ADA, "turn"), (BO, "notice")}, 1)
    assert (club.record(game)["turns"], set(mails[ADA, "turn"].actions)) == ([], set(own.actions))
    for turn in (1, 2):
        for mail in (own, theirs):
            assert "taken back" in answer_to(club, mail, "take 2 blue").text
            assert club.post(mail.actions["take-blue-blue"]).status == 409
        assert club.table(game).turn == turn
        club.play(game, "reserve-deck-1")
    assert club.differences() == []


@pytest.mark.parametrize(
    ("actions", "options", "said"),
    [
        ((), {}, "no move to take back"),
        (("reserve-deck-2",), {}, "showed a new card"),
        (("take-red-red", "take-blue-blue"), {}, "too late"),
        (("take-red-red",), {"allows_undo": False}, "can’t be taken back"),
    ],
)
def test_a_refused_undo_says_why(club, actions, options, said):
    own = club.turn_mail(game := club.new_game(ADA, BO, CY, **options))
    for action in actions:
        club.play(game, action)

    assert said in answer_to(club, own, "undo").text
    assert club.table(game).turn == len(actions) + 1


@pytest.mark.parametrize("rival", [BO, "bot:easy"])
def test_a_move_beside_undo_is_proposed_for_the_turn_that_comes_back(club, rival):
    game = club.new_game(ADA, rival)
    club.play(game, "take-red-red")

    mails = say(club, club.inbox.find("turn", to=ADA)[-1], "undo\ntake white green black")

    assert (club.table(game).turn, mails[ADA, "help"]["X-Splendor-Proposal"]) == (1, "take white green black")


def test_a_turn_is_undone_once(club):
    game = club.new_game()
    say(club, say(club, club.turn_mail(game), "take 2 red")[ADA, "receipt"], "undo")
    receipt = say(club, club.turn_mail(game), "take 2 blue")[ADA, "receipt"]

    assert "allowed once" in answer_to(club, receipt, "undo").text


def test_the_page_after_a_move_and_the_board_offer_undo(club):
    game, bo = club.new_game(), club.signed_in(BO)

    page = club.press(club.play(game, "take-red-red"), "Undo")
    assert ("taken back" in page.text, club.table(game).turn) == (True, 1)
    club.run_jobs()
    club.play(game, "take-blue-blue")
    club.play(game, "take-red-red")
    bo.press(f"/games/{game}", "Undo")

    assert [turn["move"] for turn in club.record(game)["turns"]] == [{"take": ["blue", "blue"]}]


@pytest.mark.slow
def test_the_replay_review_and_results_of_a_game_with_an_undo_agree(club):
    game = club.new_game()
    club.press(club.play(game, "take-red-red"), "Undo")
    club.run_jobs()
    club.play_out(game)
    plain = club.new_game()
    club.play_out(plain)

    club.post(f"/games/{game}/review")
    club.run_reviews()

    assert [club.record(game)[part] for part in ("turns", "result")] == [
        club.record(plain)[part] for part in ("turns", "result")
    ]
    assert [club.open(f"/games/{game}/{page}").status for page in ("replay?turn=1", "review")] == [200, 200]
    assert club.differences() == []
