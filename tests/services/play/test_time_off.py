"""Weekends off, and a pause by agreement."""

from datetime import UTC, datetime, time, timedelta

import pytest

from splendor_pbem.services.accounts import preferences
from tests.support.club import ADA, BO, CY
from tests.support.replies import say

FRIDAY = datetime(2027, 3, 5, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("zone", "quiet", "turn_time", "hours"),
    [
        ("UTC", None, "1d", 72),
        ("UTC", None, "6h", 6),
        ("Asia/Tokyo", None, "6h", 54),
        ("UTC", (time(22), time(7)), "13h", 67),
    ],
)
def test_no_clock_runs_and_no_last_call_comes_in_the_movers_weekend(club, zone, quiet, turn_time, hours):
    club.now = FRIDAY
    preferences.set_hours(club.player(ADA), zone, quiet, club.now)
    game = club.new_game(turn_time=turn_time, weekends_off=True)
    assert club.table(game).clock.deadline == FRIDAY + timedelta(hours=hours)

    club.wait(hours=hours, minutes=1)

    assert (club.inbox.one("timeout").at, club.inbox.one("last-call").at.weekday() in (0, 4, 6)) == (
        FRIDAY + timedelta(hours=hours),
        True,
    )
    assert zone != "UTC" or all(mail.at.weekday() < 5 for mail in club.inbox.mails)


def test_a_holiday_keeps_the_time_that_was_left_without_the_weekend(club):
    club.now = FRIDAY
    game = club.new_game(turn_time="1d", weekends_off=True)

    preferences.take_holiday(club.player(ADA), 1, club.now)
    club.wait(days=2)

    assert club.table(game).clock.deadline == datetime(2027, 3, 9, tzinfo=UTC)


def test_a_pause_stops_every_clock_once_all_agree_and_costs_no_holiday(make_club):
    club = make_club(reply_address="play@example.org")
    club.now = FRIDAY
    game, bo = club.new_game(ADA, BO, CY, turn_time="1d"), club.signed_in(BO)
    bo.press(f"/games/{game}", "Ask for a pause", until="2027-03-15")
    club.run_jobs()
    club.press(club.inbox.one("notice", to=ADA).links[0])
    assert club.table(game).clock.deadline

    assert (BO, "notice") in say(club, club.inbox.one("notice", to=CY), "yes")
    club.play(game)
    club.wait(days=9)
    assert ("paused the clocks" in bo.open(f"/games/{game}").text, club.table(game).turn) == (True, 2)
    club.wait(days=1)

    assert club.table(game).clock.deadline == datetime(2027, 3, 16, tzinfo=UTC)
    assert "30 days" in bo.open("/settings").text


def test_one_no_ends_the_offer_and_a_bad_date_is_refused(club):
    club.now = FRIDAY
    game, ada, bo = club.new_game(turn_time="1d"), club.signed_in(ADA), club.signed_in(BO)
    page = f"/games/{game}"
    for until in ("soon", "2027-03-05", "2027-05-01", "9999-12-31", "0001-01-01"):
        assert bo.press(page, "Ask for a pause", until=until).status == 400
    bo.press(page, "Ask for a pause", until="2027-03-15")
    asked = ada.open(page)

    ada.press(asked, "No pause")

    assert (ada.press(asked, "Agree to the pause").status, club.table(game).clock.stopped_until) == (409, None)
