"""The trial and the board's scripts, in Chromium. The rest of the site is in test_site_in_browser.py."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import AWKWARD_PLAYERS, PHONE, complaints_of, faults, look_again, scrolls_sideways, served
from tests.support.product import fetch
from tests.support.programs import wait_for


@pytest.fixture
def phone(browser):
    with browser.new_context(viewport=PHONE, reduced_motion="reduce") as context:
        yield context.new_page()


@pytest.fixture
def club(make_club):
    with served(make_club) as reachable:
        yield reachable


def start_practice(page, trial):
    page.goto(trial.url)
    page.get_by_role("button", name="Play a practice game").click()
    expect(page.locator("iframe")).to_be_visible(timeout=30_000)
    page.wait_for_load_state()


def best_offer(page):
    """A move's link in the open mail, if it has any."""
    mail = page.frame_locator("iframe")
    offers = map(mail.locator, ["a[href*='/buy-']", "a[href*='/take-']", "a[href*='/reserve-']", "a[href$='/pass']"])
    return next((links.first for links in offers if links.count()), None)


def play_until_tokens_must_go_back(club, game):
    while (hand := club.position(game).hand).tokens.total < 10 or not hand.reserved:
        club.play(game)
    return next(link for action, link in club.turn_mail(game).actions.items() if action.startswith("take"))


def pile(page, colour):
    return page.locator(f"#pile-{colour}")


def tap(page, *colours):
    for colour in colours:
        pile(page, colour).click()


def play_the_open_move(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Play this move").click()


def last_move(club, game):
    return club.record(game)["turns"][-1]["move"]


def test_a_newcomer_plays_from_the_trial_mailbox_on_a_phone(phone, trial):
    complaints = complaints_of(phone)
    start_practice(phone, trial)

    for _ in range(3):
        opened = phone.url
        best_offer(phone).click()
        expect(phone.get_by_role("button", name="Play this move")).to_be_in_viewport()
        play_the_open_move(phone)
        wait_for(lambda opened=opened: fetch(f"{trial.url}/mailbox/newest").url != opened, "the next mail")
        phone.goto(f"{trial.url}/mailbox/newest")
        assert not scrolls_sideways(phone)

    assert complaints == []


def test_the_trial_pages_are_accessible_and_fit_the_screen(phone, trial):
    start_practice(phone, trial)
    phone.get_by_text("The same email as plain text").click()
    assert faults(phone) == []

    for path in ("/", "/mailbox"):
        phone.goto(trial.url + path)
        assert faults(phone) == [], path


def test_a_folded_way_to_return_tokens_can_be_chosen_with_no_script(browser, club):
    game = club.new_game(*AWKWARD_PLAYERS)
    confirm = play_until_tokens_must_go_back(club, game)

    with browser.new_context(viewport=PHONE, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(confirm)
        page.get_by_text("more options").click()
        last_way = page.get_by_role("radio").last
        last_way.check()
        chosen = last_way.get_attribute("value")
        page.get_by_role("button", name="Play this move").click()
        expect(page.get_by_role("heading", name="Bank")).to_be_visible()

    returned = club.record(game)["turns"][-1]["move"]["return"]
    assert " ".join(f"{count} {colour}" for colour, count in returned.items()) == chosen


def test_tapping_builds_only_a_legal_take(phone, club):
    game = club.new_game()
    club.play(game, "take-red-red")
    phone.goto(club.turn_mail(game).board)
    expect(pile(phone, "gold")).to_be_disabled()

    tap(phone, "red")
    expect(pile(phone, "red")).to_have_attribute("aria-pressed", "true")
    expect(pile(phone, "red")).to_have_accessible_name("red, 2 in the bank")
    expect(phone.locator(".take-prompt p")).to_have_text("Taking red. Tap another colour.")
    tap(phone, "red")
    expect(pile(phone, "red")).to_have_attribute("aria-pressed", "false")

    tap(phone, "blue", "blue")
    expect(phone.get_by_role("dialog", name="Take 2 blue")).to_be_visible()
    phone.get_by_label("Say something with your move").fill("Mine!")
    phone.get_by_role("button", name="Other moves").click()
    expect(pile(phone, "blue")).to_be_focused()
    expect(pile(phone, "blue")).to_have_attribute("aria-pressed", "false")

    tap(phone, "black", "red", "white")
    play_the_open_move(phone)
    assert last_move(club, game) == {"take": ["white", "red", "black"]}
    expect(phone.locator(".talk")).to_contain_text("Mine!")


def test_tapping_a_card_that_can_be_bought_offers_to_reserve_it_too(phone, club):
    game = club.new_game()
    while not any(action.startswith("buy") for action in club.turn_mail(game).actions):
        club.play(game)
    phone.goto(club.turn_mail(game).board)
    slot = phone.locator(".levels .affordable").first
    card = int(slot.get_attribute("data-card"))

    slot.locator(".card").click()
    phone.get_by_role("dialog", name="Buy").get_by_role("link", name="Reserve").click()
    expect(phone.get_by_role("dialog", name="Reserve")).to_be_visible()
    play_the_open_move(phone)

    assert last_move(club, game)["reserve"] == card


def test_a_confirmation_that_cannot_be_fetched_opens_as_a_page(phone, club):
    game = club.new_game()
    phone.goto(club.turn_mail(game).board)
    phone.route(
        "**/reserve-*", lambda route: route.continue_() if route.request.is_navigation_request() else route.abort()
    )

    phone.get_by_role("img", name="Level 2 deck").click()

    expect(phone).to_have_url(club.turn_mail(game).actions["reserve-deck-2"])


def test_the_board_follows_the_game_and_keeps_what_is_being_typed(phone, club):
    game = club.new_game()
    for _ in range(15):
        club.play(game)
    phone.goto(club.turn_mail(game).board)
    tap(phone, *next(name for name in club.turn_mail(game).actions if name.startswith("take")).split("-")[1:])
    play_the_open_move(phone)
    talk = phone.get_by_label("Say something", exact=True)
    talk.fill("Good luck")
    phone.keyboard.press("Home")
    place = talk.bounding_box()["y"]

    club.run_jobs()
    club.play(game)

    expect(phone.locator("h1")).to_contain_text("Your turn")
    expect(phone.locator("[aria-live]")).to_contain_text("Your turn")
    assert phone.title().startswith("Your turn")
    assert talk.bounding_box()["y"] == pytest.approx(place, abs=1)
    phone.keyboard.type("Oh. ")
    expect(talk).to_have_value("Oh. Good luck")


def test_an_open_confirmation_outlasts_talk_but_not_its_turn(phone, club):
    game = club.new_game()
    board = club.turn_mail(game).board
    phone.goto(board)
    tap(phone, "red", "red")
    expect(phone.get_by_role("dialog")).to_be_visible()

    with phone.expect_request_finished(lambda request: request.url == board):
        club.press(board, "Say it", say="Hurry up")
        look_again(phone)
    expect(phone.get_by_role("dialog")).to_be_visible()
    expect(phone.get_by_text("Hurry up")).to_have_count(0)

    club.play(game)
    expect(phone.get_by_role("dialog")).to_be_hidden()
    expect(phone.get_by_text("Hurry up")).to_be_visible()
