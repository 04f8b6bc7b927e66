"""A form acts once, knows what it was drawn from, and asks before what can't be undone."""

import json
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO
from threading import Event

import pytest
from flask import request

from splendor_pbem.resources import TEMPLATES
from splendor_pbem.services.accounts import form_posts
from splendor_pbem.services.admin.housekeeping import delete_old_rows
from tests.support.club import ADA, BO, CY

#: They take no form of ours.
NOT_FORMS = ("webhook.", "api.")
#: They change nothing when repeated, which is tested on the real ones below.
REPEATABLE = {"links.play", "links.typed", "games.watching", "languages.choose"}


def tap_twice(club, visitor, link, label="", **typed):
    """Both taps are sent at once, and neither knows the other's cookie."""
    action, fields = visitor.open(link).form(label)
    browsers = [visitor.twin(), visitor]

    def tap(browser):
        files = {name: (BytesIO(value), "a.json") for name, value in typed.items() if isinstance(value, bytes)}
        return browser.open(action, "POST", data=fields | typed | files)

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(tap, browsers)
    assert (first.status, second.status, first.text) == (200, 200, second.text)
    club.run_jobs()
    return second


def test_every_post_route_acts_once_for_overlapping_taps_and_again_for_a_fresh_form(
    make_club, database_url, monkeypatch
):
    club, answer_to = make_club(database_url=database_url, mail_server=None), form_posts.answer_to
    monkeypatch.delitem(club.app.before_request_funcs, "host")
    _, token = club.open("/sign-in").form()
    rules = [rule for rule in club.app.url_map.iter_rules() if "POST" in rule.methods]
    rules = [rule for rule in rules if not rule.endpoint.startswith(NOT_FORMS) and rule.endpoint not in REPEATABLE]
    assert len(rules) > 30
    for rule in rules:
        acts, is_waiting = [], Event()

        def view(acts=acts, is_waiting=is_waiting, **_):
            acts.append(1)
            assert is_waiting.wait(30), "the second tap did not wait for the first"
            return f"act {len(acts)}"

        def tap(form_id, rule=rule):
            path = re.sub("<.*?>", "1", rule.rule)
            return club.twin().post(path, csrf_token=token["csrf_token"], form_id=form_id).html

        monkeypatch.setitem(club.app.view_functions, rule.endpoint, view)
        monkeypatch.setattr(form_posts, "answer_to", lambda digest, it=is_waiting: it.set() or answer_to(digest))
        with ThreadPoolExecutor(2) as pool:
            answers = [*pool.map(tap, "aa"), tap("a"), tap("b")]

        assert answers == ["act 1", "act 1", "act 1", "act 2"], rule


def test_every_form_that_posts_has_an_id_but_the_two_for_a_move():
    forms = [
        (path.name, form)
        for path in TEMPLATES.rglob("*.html")
        for form in re.findall(r'(?s)<form[^>]*method="post".*?</form>', path.read_text())
    ]
    lacking = [
        name for name, form in forms if not re.search(r"\{\{ (csrf\(\)( if member else once\(\))?|once\(\)) \}\}", form)
    ]

    assert (len(forms) > 20, sorted(lacking)) == (True, ["board.html", "confirm.html"])


def test_a_move_with_a_remark_is_played_and_said_once(any_club):
    club = any_club
    game = club.new_game()

    page = tap_twice(club, club, club.turn_mail(game).actions["take-red-red"], say="Quokka")

    assert (club.table(game).turn, club.dump().count("Quokka"), "nothing" in page.text) == (2, 1, False)


def test_both_taps_sign_in_and_another_browser_does_not(club):
    browser, other = club.visitor(), club.visitor()
    browser.press("/sign-in", email=ADA)
    club.run_jobs()
    link = club.inbox.one("sign-in").links[0]
    page, others_page = browser.open(link), other.open(link)
    unanswered = browser.twin()

    pages = [each.press(page) for each in (browser, unanswered, browser)]
    other.press(others_page)
    other.press(page)

    assert ["Settings" in each.text for each in (*pages, other.open("/"))] == [True, True, True, False]


def test_two_taps_give_one_holiday_one_remark_one_nudge_and_one_day(club):
    game, bo = club.new_game(turn_time="2d"), club.signed_in(BO)
    deadline = club.table(game).clock.deadline

    tap_twice(club, bo, f"/games/{game}", "Say it", say="Wombat")
    tap_twice(club, bo, f"/games/{game}", "Nudge")
    tap_twice(club, bo, f"/games/{game}", "Give")
    tap_twice(club, bo, "/settings", "holiday", days="7")

    assert club.table(game).clock.deadline == deadline + timedelta(days=1)
    assert (bo.open(f"/games/{game}").text.count("Wombat"), len(club.inbox.find("nudge"))) == (1, 1)
    assert "23 days" in bo.open("/settings").text


def test_two_taps_make_one_practice_game_one_upload_and_one_new_address(club):
    ada, game = club.signed_in(ADA), club.new_game()
    ada.press(f"/games/{game}", "Resign", sure="yes")

    tap_twice(club, ada, "/", "Practise")
    tap_twice(club, ada, "/records", "Upload", file=json.dumps(club.record(game)).encode())
    ada.press("/settings", "confirmation", address=CY)
    club.run_jobs()
    tap_twice(club, ada, club.inbox.one("confirm-address").links[0])

    assert ada.open("/").text.count("Practice game") == 1
    assert len(ada.open("/records").tree.css('[name="game"]')) == 1


def test_a_refused_form_can_be_sent_again_and_an_old_answer_is_forgotten(club):
    ada = club.signed_in(ADA)
    page = ada.open("/settings")
    assert [ada.press(page, "confirmation", address="nonsense").status for _ in range(2)] == [400, 400]
    ada.press(page, "holiday", days="2")

    club.now += timedelta(hours=3)
    delete_old_rows(club.now)

    assert "sent before" in ada.press(page, "holiday", days="2").text
    assert "28 days" in ada.open("/settings").text


def test_a_form_that_met_the_sign_in_page_is_not_recorded_as_done(club):
    game, ada = club.new_game(), club.signed_in(ADA)
    page = ada.open(f"/games/{game}")
    club.signed_in(ADA).press("/settings", "Sign out everywhere")

    assert "Sign in" in ada.press(page, "Say it", say="Quokka").text
    assert club.dump().count("/sign-in?next") == 0


def test_a_post_needs_a_csrf_token_unless_a_key_allows_it_or_anybody_may_send_it(club, monkeypatch):
    ada, acted = club.signed_in(ADA), set()
    monkeypatch.setitem(club.app.before_request_funcs, None, club.app.before_request_funcs[None][:])
    club.app.before_request_funcs[None].append(lambda: acted.add(request.url_rule.rule) or "")

    for rule in club.app.url_map.iter_rules():
        if "POST" in rule.methods and not rule.endpoint.startswith(NOT_FORMS):
            ada.post(re.sub("<.*?>", "1", rule.rule))

    assert "/m/<token>/table/nudge" in acted
    assert {rule for rule in acted if "<token>" not in rule} == {"/games/<game_id>/review"}


def test_a_form_with_no_csrf_token_never_hands_its_cookie_to_another_browser(club):
    link, ada = next(link for link in club.turn_mail(club.new_game()).links if "/u/" in link), club.signed_in(ADA)
    action, fields = ada.open(link).form()
    with ada.client.session_transaction(base_url=club.url) as cookie:
        cookie["_flashes"] = [("success", "Saved.")]
    ada.post(action, **fields)

    (other := club.visitor()).post(action, **fields)

    assert "Settings" not in other.open("/").text


def test_a_form_that_is_changed_after_going_back_makes_the_game_that_it_now_describes(club):
    ada = club.signed_in(ADA, "Ada")
    page = ada.open("/new")

    made = [ada.press(page, bots="1", name=name).url for name in ("Opal", "Opal", "Jade")]

    assert made[0] == made[1] != made[2]


def test_more_time_and_a_nudge_do_not_land_on_the_next_player(club):
    game, bo = club.new_game(CY, ADA, BO, turn_time="2d"), club.signed_in(BO)
    page = bo.open(f"/games/{game}")
    club.play(game)
    before = club.table(game)

    assert [bo.press(page, label).status for label in ("Give", "Nudge")] == [409, 409]
    assert club.table(game) == before


def test_notes_from_an_older_page_overwrite_nothing_and_both_are_shown(club):
    game, ada = club.new_game(), club.signed_in(ADA)
    older = ada.open(f"/games/{game}")
    ada.press(f"/games/{game}", "Save notes", notes="newer")

    refused = ada.press(older, "Save notes", notes="older")

    assert (refused.status, "“newer”" in refused.text, refused.form("Save notes")[1]["notes"]) == (409, True, ["older"])
    assert ada.press(refused, "Save notes").form("Save notes")[1]["notes"] == ["older"]


@pytest.fixture
def lobby(club):
    """Ada has invited Bo and kept a seat open. Gives her browser and her page."""
    ada = club.signed_in(ADA, "Ada")
    page = ada.press("/new", people=BO, open_seats="1", order="first")
    club.run_jobs()
    return ada, page


def accept(club):
    club.press(club.inbox.find("invite", to=BO)[-1].links[0], "Accept", name="Bo")


def test_a_lobby_page_from_before_an_answer_removes_nobody(club, lobby):
    ada, page = lobby
    accept(club)

    refused = ada.press(page, "Add the bot")

    assert (refused.status, "Bo ready" in refused.text) == (409, True)


def test_a_player_whose_seat_is_given_away_is_told_after_the_organiser_has_confirmed(club, lobby):
    ada, page = lobby
    accept(club)
    question = ada.press(page.url, "Add the bot")
    assert ("Give away the seat of Bo?" in question.text, "Bo ready" in ada.open(page.url).text) == (True, True)

    ada.press(question)
    club.run_jobs()

    assert "somebody else" in club.inbox.one("lobby", to=BO).text
    assert "has been replaced" in club.open(re.search(r"/join/[\w-]+", page.html)[0]).text


def test_cancelling_asks_first_but_not_a_program(club, lobby):
    ada, page = lobby
    action, fields = page.form("Cancel the game")
    assert "Cancel this game?" in ada.press(page, "Cancel the game").text
    assert "was cancelled" not in ada.open(page.url).text

    assert "was cancelled" in ada.post(action, csrf_token=fields["csrf_token"], change="cancel").text


def test_an_offer_that_would_end_the_game_at_once_asks_first(club):
    game, ada = club.new_game(ADA, "bot:easy"), club.signed_in(ADA)

    question = ada.press(f"/games/{game}", "Offer to end")
    assert club.table(game).status == "running"

    assert "The game has ended." in ada.press(question).text


def test_a_seat_that_was_taken_by_link_and_declined_is_open_again(club, lobby):
    join = re.search(r"/join/[\w-]+", lobby[1].html)[0]
    cy = club.signed_in(CY, "Cy")
    own = next(link for link in cy.press(join).links if "/i/" in link)
    cy.press(own, "Decline")

    assert "Di you ready" in club.signed_in("di@example.org", "Di").press(join).text


def test_one_who_declined_can_be_asked_again(club, lobby):
    club.press(club.inbox.one("invite").links[0], "Decline")
    club.wait(minutes=11)

    lobby[0].press(lobby[1].url, "Send again")
    club.run_jobs()

    assert len(club.inbox.find("invite", to=BO)) == 2
