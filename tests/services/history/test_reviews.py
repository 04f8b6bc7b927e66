from datetime import timedelta

import pytest

from splendor_pbem.jobs.judge_process import JudgeProcess
from splendor_pbem.refusals import Forbidden, Refusal
from splendor_pbem.rules import record_to_json
from splendor_pbem.services.history import records, reviews
from tests.support.club import ADA, BO
from tests.support.positions import a_random_game


def a_short_game(club):
    record = a_random_game(2, 1)[0]
    ended = records.referee(record_to_json(record._replace(turns=record.turns[:4], unscored=True)), 1)
    return records.import_game(ended, club.now)


@pytest.mark.slow
def test_a_review_is_made_in_a_job_once_it_is_asked_for_and_reports_its_progress(any_club, monkeypatch):
    club, report_progress, shown = any_club, reviews.report_progress, []
    game = a_short_game(club)

    def watched(*arguments):
        report_progress(*arguments)
        shown.append(reviews.review_status(game).progress)

    monkeypatch.setattr(reviews, "report_progress", watched)
    club.run_reviews()
    assert reviews.review_status(game).progress is None

    reviews.request_review(game, "a network", club.now)
    club.run_reviews()

    assert len(reviews.review_status(game).review.chances) == 5
    assert club.jobs.reviewer.pid is None
    assert shown == sorted(shown)
    assert any(0 < share < 1 for share in shown)
    reviews.request_review(game, "a network", club.now)
    assert reviews.claim(club.now) is None


@pytest.mark.slow
def test_a_review_whose_worker_keeps_dying_is_given_up_and_can_be_asked_for_again(club):
    game = a_short_game(club)
    reviews.request_review(game, "a network", club.now)
    for _ in range(reviews.MOST_ATTEMPTS):
        assert reviews.claim(club.now)
        assert reviews.claim(club.now + timedelta(seconds=1)) is None
        club.now += reviews.LEASE

    club.run_reviews()
    assert reviews.review_status(game).failed

    reviews.request_review(game, "a network", club.now)
    club.run_reviews()
    assert reviews.review_status(game).review


def test_a_running_game_has_no_review(club):
    with pytest.raises(Forbidden):
        reviews.request_review(club.new_game(), "a network", club.now)


def resigned(club, game):
    club.signed_in(ADA).press(f"/games/{game}", "Resign", sure="yes")
    club.run_jobs()
    return game


def test_a_game_between_people_is_queued_as_it_ends_and_its_last_mail_does_not_wait(any_club):
    club = any_club
    games = [club.new_game(ADA, rival) for rival in (BO, "bot:easy")]
    for game in games:
        club.play(game)
        resigned(club, game)

    assert [reviews.review_status(game).progress for game in games] == [0, None]
    assert f"{club.url}/games/{games[0]}/review" in club.inbox.find("game-over", game=games[0])[0].links


def test_a_running_game_between_people_cannot_be_uploaded_with_an_invented_end(any_club):
    club = any_club
    game, with_bot = club.new_game(seed=1), club.new_game(ADA, "bot:easy", seed=2)

    def upload(copied):
        record = club.record(copied) | {"ended": "unscored"}
        record["decks"] = {level: deck[3::-1] + deck[:3:-1] for level, deck in record["decks"].items()}
        deck = record["decks"]["3"]
        deck[0], deck[4] = deck[4], deck[0]
        return records.upload(club.player(BO), [records.referee(record, 1)], club.now)

    with pytest.raises(Refusal, match="still being played"):
        upload(game)
    assert upload(with_bot)
    assert upload(resigned(club, game))

    paused = club.new_game(seed=3, turn_time="1h")
    while club.table(paused).status != "paused":
        club.wait(hours=4)
    with pytest.raises(Refusal, match="still being played"):
        upload(paused)


def test_a_review_waits_for_a_judge_that_could_not_start(club):
    game = a_short_game(club)
    reviews.request_review(game, "", club.now)
    club.jobs.reviewer = JudgeProcess(0, 1, ["false"])

    for _ in range(8):
        club.jobs.review_game()
        club.now += timedelta(minutes=1)

    assert not reviews.review_status(game).failed
