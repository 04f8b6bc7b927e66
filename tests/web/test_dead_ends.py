"""Wherever a player arrives, there is a way on, and the page says only what is so."""

from splendor_pbem.services.accounts import preferences
from tests.support.club import ADA, BO, CY


def offers_moves(page):
    return any("/take-" in link for link in page.links)


def test_taking_a_seat_back_leads_to_that_seat(club):
    club.new_game(ADA, "bot:easy", turn_time="1h")
    club.wait(hours=8)

    page = club.press(next(link for link in club.inbox.find("timeout")[-1].links if "/back/" in link))
    club.run_jobs()

    assert ("The seat is yours again" in page.text, offers_moves(club.open(page.url))) == (True, True)


def test_an_old_link_shows_a_player_who_is_signed_in_their_seat_as_it_is_now(club):
    old = club.turn_mail(game := club.new_game()).actions["reserve-deck-1"]
    for _ in range(4):
        club.play(game)

    assert [offers_moves(each.open(old)) for each in (club.signed_in(ADA), club.signed_in(BO), club)] == [
        True,
        False,
        False,
    ]


def test_an_offer_to_end_is_answered_from_its_mail(club):
    game = club.new_game()
    club.signed_in(ADA).press(f"/games/{game}", "Offer to end")
    club.run_jobs()

    club.press(club.inbox.one("notice", to=BO).links[0])

    assert club.table(game).status == "over"


def test_a_link_plays_on_against_bots_alone(club):
    alone, shared = club.new_game(ADA, "bot:easy"), club.new_game(ADA, BO, "bot:easy")
    boards = [club.turn_mail(game).board for game in (alone, shared)]
    for game in (alone, shared, shared):
        club.play(game)

    assert [offers_moves(club.open(board)) for board in boards] == [True, False]


def test_a_new_address_is_confirmed_in_another_browser_by_naming_the_old_one(club):
    club.new_game()
    club.signed_in(ADA).press("/settings", "confirmation", address=CY)
    club.run_jobs()
    link, browser = club.inbox.one("confirm-address").links[0], club.signed_in(CY)
    assert ADA not in browser.open(link).html

    assert browser.press(link, old_address=BO).status == 400
    browser.press(link, old_address=ADA.upper())

    assert "Friday Gems" in browser.open("/").text


def test_the_old_address_can_be_guessed_only_a_few_times(club):
    club.signed_in(ADA).press("/settings", "confirmation", address=CY)
    club.run_jobs()
    link = club.inbox.one("confirm-address").links[0]

    assert [club.press(link, old_address=each).status for each in [BO] * 5 + [ADA]] == [400] * 5 + [429]


def test_reloading_the_answer_to_a_refused_form_shows_its_page(club):
    game, ada = club.new_game(), club.signed_in(ADA)

    pages = [ada.open(path).url.removeprefix(club.url) for path in ("/settings/hours", f"/games/{game}/table/say")]

    assert pages == ["/settings", f"/games/{game}"]


def test_all_mail_is_stopped_in_settings_and_no_page_then_promises_one(club):
    mail = club.turn_mail(club.new_game())
    assert "emails are stopped" in club.signed_in(ADA).press("/settings", "Stop all emails").text

    page = club.press(mail.actions["take-red-red"])

    assert ("Bo is next." in page.text, "get an email" in page.text) == (True, False)


def test_no_nudge_is_offered_or_spent_where_none_would_arrive(club):
    game, bo = club.new_game(), club.signed_in(BO)
    preferences.choose_mails(club.player(ADA), ["turns"])
    assert "would not reach them" in bo.press(f"/games/{game}", "Nudge").text
    assert club.table(game).clock.nudged_by == ()

    preferences.take_holiday(club.player(ADA), 3, club.now)

    assert "Nudge" not in bo.open(f"/games/{game}").text


def test_a_copy_of_the_cookie_ends_with_the_sign_out_and_other_browsers_stay_in(club):
    phone, laptop = club.signed_in(ADA), club.signed_in(ADA)
    copy = phone.twin()

    phone.press("/settings", "Sign out")

    assert ["Settings" in each.open("/").text for each in (copy, laptop)] == [False, True]
