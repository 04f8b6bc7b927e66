"""The pages of a review, from asking for one to reading it."""

import json

import pytest

from splendor_pbem.board.pieces import card_in_full, card_in_words
from splendor_pbem.rules import record_from_json, replay
from splendor_pbem.services.history import reviews
from tests.support.replays import a_record, begin_review, graded_review, imported, review


def refreshes(page):
    return 'http-equiv="refresh"' in page.html


def test_a_running_game_has_no_review(club):
    address = f"/games/{club.new_game()}/review"

    assert [club.open(address).status, club.post(address).status, club.open(f"{address}/version").status] == [403] * 3
    assert club.open(f"{address}/1?move=take-red-red").status == 403


def test_looking_asks_for_nothing_and_a_press_needs_no_sign_in(club):
    game = imported(club)
    page = club.open(f"/games/{game}/review")
    assert (reviews.review_status(game).progress, refreshes(page)) == (None, False)

    page = club.visitor().press(page, "Review this game")

    assert ("About to start" in page.text, refreshes(page), page.buttons) == (True, True, [])


def test_progress_is_shown_and_changes_the_version_that_an_open_page_watches(club):
    game = imported(club)
    assignment = begin_review(club, game)
    before = club.open(f"/games/{game}/review/version").html

    reviews.report_progress(assignment, 0.4, club.now)

    page, after = club.open(f"/games/{game}/review"), club.open(f"/games/{game}/review/version").html
    assert page.tree.css_first("progress").attributes["value"] == "40"
    assert json.loads(before)["version"] != json.loads(after)["version"]
    assert page.tree.css_first("[data-live]").attributes["data-version"] == json.loads(after)["version"]


def test_a_review_that_failed_can_be_tried_again(club):
    game = imported(club)
    begin_review(club, game)
    while not reviews.review_status(game).failed:
        club.now += reviews.LEASE
        reviews.claim(club.now)
    page = club.open(f"/games/{game}/review")
    assert ("The review failed" in page.text, refreshes(page)) == (True, False)

    assert refreshes(club.press(page, "Try again"))


def test_a_stored_1_0_turning_point_shows_both_moves_the_reason_and_the_ways_to_it(club):
    game, card = imported(club), replay(record_from_json(a_record())).positions[1].row(3)[0]
    review(club, game)

    page = club.open(f"/games/{game}/review")

    _, second, third = page.tree.css(".lesson")
    text = " ".join(second.text().split())
    for part in ("Bo’s chances went from 70%", "Played · 40% to win Bo ", "Better · 75%", "Bo let a good card go."):
        assert part in text
    assert f"Reserve 3A ({card_in_words(card)})." in text
    assert str(card_in_full(card)) in second.css_first(".better .card").attributes["aria-label"]
    assert [link.attributes["href"] for link in second.css("a")] == [
        f"/games/{game}/replay?turn=2",
        f"/games/{game}/replay?turn=1#what-if",
    ]
    assert "no better move" in third.text()
    assert [mark.attributes["href"] for mark in page.tree.css(".chart a")] == ["#point-1", "#point-2", "#point-3"]
    assert "Accuracy" not in page.text
    assert not refreshes(page)


def test_the_chances_are_also_a_table(club):
    game = imported(club)
    review(club, game)

    rows = club.open(f"/games/{game}/review").tree.css(".numbers tbody tr")

    assert len(rows) == len(a_record()["turns"]) + 1
    assert [[cell.text() for cell in row.iter()] for row in rows[:2]] == [["Start", "60%", "40%"], ["1", "30%", "70%"]]


def test_the_winner_is_marked_with_a_gold_gem(club):
    game = imported(club)
    review(club, game)

    icon = club.open(f"/games/{game}/review").tree.css_first(".winner use")

    assert icon.attributes["href"].endswith("#gem-gold")


def test_names_stay_text_in_a_reason(club):
    game = imported(club, a_record(("<i>{1}</i>", "{0.__class__}")))
    review(club, game)

    for path in ("review", "replay?turn=1"):
        assert "<i>{1}</i> left the red gems to {0.__class__}." in club.open(f"/games/{game}/{path}").text


@pytest.mark.slow
def test_a_game_with_no_moves_has_a_review_and_a_replay(club):
    game = imported(club, a_record() | {"turns": [], "ended": "unscored", "result": None})
    club.post(f"/games/{game}/review")
    club.run_reviews()

    assert "no turning points" in club.open(f"/games/{game}/review").text
    assert "The cards are dealt" in club.open(f"/games/{game}/replay").text


def words(node):
    return " ".join(node.text(separator=" ").split())


def test_a_turning_point_has_its_cause_its_parts_and_the_board_with_both_moves_marked(club):
    game = imported(club)
    graded_review(club, game)

    page = club.open(f"/games/{game}/review")

    mistake, luck, strong, sound = page.tree.css(".lesson")
    assert [words(spot).endswith("Better") for spot in mistake.css(".is-better")] == [True]
    assert "red" in mistake.css_first(".is-better .token").attributes["class"]
    assert len(mistake.css(".is-played")) == len(set(a_record()["turns"][0]["move"].get("take", "a")))
    assert "The better move scores 2 points." in words(mistake)
    assert "From the move −2% From the card shown −28%" in words(luck)
    assert "helps Bo less than an average card" in words(luck)
    assert ["A strong move" in words(strong), "A sound move" in words(sound)] == [True, True]
    assert ["Try it again" in words(each) for each in (mistake, luck)] == [True, False]
    ada, bo = map(words, page.tree.css(".accuracy li"))
    assert ada.endswith("Inaccuracy 1 Mistake 0 Blunder 1")
    assert bo.startswith("Bo 100%")


@pytest.mark.parametrize(
    ("move", "answer", "chance"),
    [
        ("Take 2 red", "You found the better move.", "62%"),
        ("Take 2 blue", "about as good as the better move", "61%"),
        ("Reserve 3A", "beats the move played", "52%"),
        ("deck", "no better than the move played", "12%"),
    ],
)
def test_a_try_is_compared_with_both_moves(club, move, answer, chance):
    game = imported(club)
    graded_review(club, game)
    page = club.open(club.open(f"/games/{game}/review").link("Try it again"))
    assert (page.tree.css(".marker"), "62%" in page.text) == ([], False)

    link = next(each for each in page.tree.css(".attempts a") if move in each.html.partition(">")[2])
    page = club.open(f"/games/{game}/review/1{link.attributes['href'].partition('#')[0]}")

    assert answer in page.text
    assert f"Yours · {chance} to win" in words(page.tree.css_first("#answer"))
    assert len(page.tree.css(".is-tried")) == 1


def test_only_a_turn_with_a_better_move_can_be_tried_and_only_with_its_moves(club):
    game = imported(club)
    assert club.open(f"/games/{game}/review/1").status == 404
    graded_review(club, game)

    assert "no better move to find at turn 2" in club.open(f"/games/{game}/review/2").text
    page = club.open(f"/games/{game}/review/1?move=<b>fly")
    assert (page.status, "“<b>fly” is not one of the moves" in page.text) == (404, True)


def test_the_replay_has_the_chart_and_every_moves_grade(club):
    game = imported(club)
    graded_review(club, game)

    page = club.open(f"/games/{game}/replay?turn=5")

    assert len(page.tree.css(".chances .chart polyline")) == 2
    grades = [words(badge) for badge in page.tree.css(".turns .grade")]
    assert (len(grades), grades[:5]) == (len(a_record()["turns"]), ["Blunder", "Best", "Best", "Best", "Inaccuracy"])
    assert "Beside the best move −5% From the card shown +2% " in words(page.tree.css_first(".turning-point"))
    assert "Better" in words(page.tree.css_first(".turning-point"))
