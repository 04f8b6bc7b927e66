"""The board on a phone, in Chromium: what is in view, and what a tap or an update must not lose."""

from contextlib import ExitStack
from random import Random

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from splendor_pbem.rules import Gems, Hand
from splendor_pbem.rules.notation import action_name
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.store.transactions import writing
from splendor_pbem.table import codec
from tests.support.browser import barriers, complaints_of, look_again, scrolls_sideways, served
from tests.support.club import ADA, BO, CY, DI
from tests.support.positions import a_position
from tests.support.scenes import eager_move

SCREEN, NARROW = {"width": 390, "height": 664}, {"width": 320, "height": 664}
WHOLE_TABLE = ".slot, .deck, [data-noble], [data-pile], .hand"

#: Those that are partly off the screen, or whose middle lies under something else.
OUT_OF_VIEW = """elements => elements.filter((element) => {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  const sheet = element.closest("dialog") ? null : document.querySelector("dialog[open]");
  const isClear = sheet ? bottom <= sheet.offsetTop : element.contains(document.elementFromPoint(x, y));
  return !isClear || left < 0 || top < 0 || right > innerWidth || bottom > innerHeight;
}).map((element) => element.textContent.replace(/\\s+/g, " "))"""


@pytest.fixture
def club(make_club):
    with served(make_club) as reachable:
        yield reachable


@pytest.fixture
def open_phone(browser):
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(
            browser.new_context(viewport=SCREEN, has_touch=True, reduced_motion="reduce", **options)
        ).new_page()


def out_of_view(page, selector):
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(OUT_OF_VIEW)


def open_signed_in(page, club, game, address=ADA):
    cookie = club.signed_in(address).client.get_cookie("splendor", domain="127.0.0.1")
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": club.url}])
    page.goto(f"{club.url}/games/{game}")
    return page


def press(page, label):
    with page.expect_navigation():
        page.get_by_role("button", name=label).tap()


def tap_action(page, action):
    verb, *colours = action.split("-")
    link = page.locator(f"a[data-action='{action}']")
    if verb == "take":
        for colour in colours:
            page.tap(f"#pile-{colour}")
        if (only_one := page.get_by_role("button", name="Take one")).is_visible():
            only_one.tap()
    elif link.count():
        link.tap()
    else:
        page.tap(f"a[data-action='{action.replace('reserve', 'buy')}']")
        link.tap()
    expect(page.locator(f"dialog[open] form[action$='/{action}']")).to_be_visible()


def a_game_with(club, hand):
    """The first player has this hand, in the deal of `a_position`."""
    game = club.new_game()
    state = codec.encode(replace(club.table(game), position=a_position(hand)))
    with writing() as session:
        find_game(session, game).state = state
    return game


def test_four_play_to_the_end_with_the_whole_table_on_one_screen(open_phone, club):
    game = club.new_game(ADA, BO, CY, DI, turn_time="2d")
    page = open_signed_in(open_phone(), club, game)
    complaints = complaints_of(page)

    while not club.table(game).ending:
        if (position := club.position(game)).mover:
            club.play(game)
            continue
        page.set_viewport_size(NARROW if position.round % 2 else SCREEN)
        look_again(page)
        expect(page.locator(".game")).to_have_attribute("data-turn", str(position.turn))
        assert page.title().startswith("Your turn")
        assert out_of_view(page, WHOLE_TABLE) == []
        tap_action(page, action_name(eager_move(position, Random(position.turn))))
        press(page, "Play this move")
        assert out_of_view(page, WHOLE_TABLE) == []
        assert not scrolls_sideways(page)
        club.run_jobs()

    look_again(page)
    expect(page.locator(".standings")).to_be_in_viewport()
    assert complaints == []


@pytest.mark.parametrize("has_script", [True, False])
def test_the_button_never_covers_a_choice_of_noble_or_payment(open_phone, club, has_script):
    game = a_game_with(club, Hand(Gems(red=5, gold=2), bonuses=Gems(white=4, blue=4, black=4)))
    page = open_phone(java_script_enabled=has_script)
    page.goto(club.turn_mail(game).board)

    page.tap("[data-place='2C'] a")

    expect(page.locator("[name=pay]")).to_have_count(3)
    expect(page.locator("[name=noble]")).to_have_count(2)
    assert out_of_view(page, ".confirm .choice, .own-hand") == []
    page.set_viewport_size({"width": 320, "height": 400})
    button, last_choice = page.locator(".confirm-buttons").bounding_box(), page.locator(".confirm .choice").last
    assert button["y"] >= last_choice.bounding_box()["y"] + last_choice.bounding_box()["height"]


def test_tokens_are_returned_with_their_counts_the_hand_and_the_cards_in_view(open_phone, club):
    game, page = a_game_with(club, Hand(Gems(2, 2, 2, 2, 1))), open_phone()
    page.goto(club.turn_mail(game).board)

    tap_action(page, "take-white-blue-red")

    assert out_of_view(page, ".slot, .own-hand, .confirm fieldset > .choices .choice, .confirm-buttons .primary") == []
    expect(page.locator(".own-hand")).to_contain_text("12/10")
    expect(page.get_by_role("radio", name="2 white", exact=True, include_hidden=True).locator("..")).to_have_text("2")
    assert barriers(page) == []
    page.get_by_role("button", name="Other moves").tap()
    expect(page.locator("h1")).to_be_in_viewport()


def test_a_tap_on_a_player_shows_their_reserved_cards_with_no_script(open_phone, club):
    game, page = club.new_game(), open_phone(java_script_enabled=False)
    club.play(game, f"reserve-{club.position(game).market[0].id}")
    page.goto(club.turn_mail(game).board)
    expect(page.locator(".kept .card")).to_be_hidden()

    page.locator(".hand").first.tap()

    expect(page.locator(".kept .card")).to_be_in_viewport()


def test_what_is_typed_outlasts_any_other_form(open_phone, club):
    page = open_signed_in(open_phone(), club, club.new_game(), BO)
    page.get_by_role("link", name="Notes").tap()
    notes, remark = page.get_by_label("Only you can see"), page.get_by_label("Say something")
    expect(notes).to_be_in_viewport()
    notes.fill("Go for red")
    remark.fill("Hello")
    page.get_by_label("First choice").select_option(label="Take 2 red")

    for label, unsent in (("Nudge", "Hello"), ("Say it", "")):
        press(page, label)
        expect(notes).to_have_value("Go for red")
        expect(remark).to_have_value(unsent)
        expect(page.get_by_label("First choice")).to_have_value("take-red-red")


def test_an_update_brings_newer_notes_unless_they_are_being_edited(open_phone, club):
    game, elsewhere = club.new_game(), club.signed_in(ADA)
    page = open_signed_in(open_phone(), club, game)
    notes = page.get_by_label("Only you can see")

    def change_elsewhere(text):
        elsewhere.press(f"/games/{game}", "Say it", say=text, notes=text)
        look_again(page)
        expect(page.locator(".talk")).to_contain_text(text)

    notes.focus()
    change_elsewhere("First")
    expect(notes).to_have_value("First")
    notes.fill("Mine")
    change_elsewhere("Second")
    expect(notes).to_have_value("Mine")
    expect(page.locator("[name=was]")).to_have_value("First")


def test_a_form_that_is_being_sent_is_not_sent_again(open_phone, club):
    page, posts = open_phone(), []
    page.goto(club.turn_mail(club.new_game()).board)
    # An empty answer leaves the page as a slow one would.
    page.route("**/table/say", lambda route: (posts.append(route.request), route.fulfill(status=204)))
    page.get_by_label("Say something").fill("Hello")

    with page.expect_response("**/table/say"):
        page.get_by_role("button", name="Say it").tap()
    page.get_by_role("button", name="Say it").tap()
    page.goto(club.url)

    assert len(posts) == 1


def test_a_tab_in_the_background_says_when_the_turn_has_come(open_phone, club):
    game, page = club.new_game(), open_phone()
    page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    open_signed_in(page, club, game, BO)
    assert page.title().startswith("Ada’s turn")

    club.play(game)
    page.clock.run_for(3000)

    expect(page).to_have_title("Your turn · Friday Gems · Splendor by email")
