"""The replay, the review and "what if" in Chromium."""

import re
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from splendor_pbem.services.history import reviews
from tests.support.browser import DESKTOP, PHONE, complaints_of, look_again, served
from tests.support.club import CY
from tests.support.replays import a_long_record, a_record, a_review, begin_review, imported

LAST = len(a_record()["turns"])


@pytest.fixture
def club(make_club):
    with served(make_club) as reachable:
        yield reachable


@pytest.fixture
def game(club):
    return imported(club)


@pytest.fixture
def open_replay(browser, club, game):
    with ExitStack() as stack:

        def opened(turn, viewport=PHONE, game=game, **options):
            page = stack.enter_context(browser.new_context(viewport=viewport, **options)).new_page()
            page.goto(f"{club.url}/games/{game}/replay?turn={turn}")
            if options.get("java_script_enabled", True):
                expect(page.get_by_role("slider")).to_be_visible()
            return page

        yield opened


def expect_turn(page, turn):
    expect(page.locator("h1")).to_contain_text(f"Turn {turn} of" if turn else "Start of the game")
    expect(page).to_have_url(re.compile(rf"\?turn={turn}\b"))
    expect(page.locator(".turns [aria-current] i")).to_have_text(str(turn))
    expect(page.get_by_label("Turn", exact=True)).to_have_value(str(turn))


def swipe(page, across, down=0):
    touch = page.context.new_cdp_session(page)
    for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
        points = [{"x": 180 + across * share, "y": 350 + down * share}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_keys_step_and_the_address_follows_without_filling_the_history(open_replay):
    page = open_replay(0, DESKTOP)
    complaints, entries = complaints_of(page), page.evaluate("history.length")

    for keys, turn in (
        (["ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight"], 3),
        (["Shift+ArrowRight"], 5),
        (["End", "ArrowRight"], LAST),
        (["Home"], 0),
        (["End", "ArrowLeft"], LAST - 1),
    ):
        for key in keys:
            page.keyboard.press(key)
        expect_turn(page, turn)

    assert (page.evaluate("history.length"), complaints) == (entries, [])
    parts = "[document.title, ...[...document.querySelectorAll('[data-part], .points')].map(part => part.textContent)]"
    stepped = page.evaluate(parts)
    page.reload()
    assert page.evaluate(parts) == stepped


def test_on_a_phone_swipes_and_buttons_step_with_the_table_in_view(open_replay):
    page = open_replay(4, has_touch=True, is_mobile=True)

    page.get_by_role("link", name="Next turn").tap()
    expect_turn(page, 5)
    table, controls = (page.locator(part).bounding_box() for part in ("#table", ".replay-controls"))
    assert -1 <= table["y"] < table["y"] + table["height"] <= controls["y"] + 1
    swipe(page, -120)
    expect_turn(page, 6)
    swipe(page, 120)
    expect_turn(page, 5)
    swipe(page, -50, -200)
    page.keyboard.press("Shift+ArrowRight")
    expect_turn(page, 7)

    page.locator(".turns a").nth(9).click()
    expect_turn(page, 9)
    expect(page.locator("#table")).to_be_in_viewport()


def test_the_slider_and_the_chart_jump(open_replay):
    page = open_replay(0, DESKTOP)
    box, cursor = page.get_by_role("slider").bounding_box(), page.locator(".cursor")

    page.mouse.move(box["x"] + 8, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=12)
    page.mouse.up()
    expect_turn(page, LAST // 2)

    marked = cursor.bounding_box()
    page.keyboard.press("Home")
    page.mouse.click(marked["x"] + marked["width"] / 2, marked["y"] + 40)
    expect_turn(page, LAST // 2)


def test_autoplay_stops_at_the_end_starts_again_and_pauses(open_replay):
    page = open_replay(LAST - 3)
    page.get_by_label("Replay speed").select_option("4")

    page.get_by_role("button", name="Play", exact=True).click()
    expect_turn(page, LAST)
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()

    page.locator("h1").click()
    page.keyboard.press("Space")
    expect(page.locator("h1")).to_contain_text(re.compile(r"Turn \d of"))
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.keyboard.press("Space")
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()


@pytest.mark.parametrize(("motion", "flying"), [("no-preference", 3), ("reduce", 0)])
def test_a_step_to_a_neighbour_needs_no_network_and_pieces_fly_unless_motion_is_unwanted(open_replay, motion, flying):
    page = open_replay(60, reduced_motion=motion)
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)

    assert page.evaluate("""() => {
        document.querySelector("[rel=next]").click();
        return [document.querySelector(".replay").dataset.turn, document.querySelectorAll(".flight").length];
    }""") == ["61", flying]


def test_a_late_answer_is_dropped_and_a_failed_one_is_told(open_replay):
    page, held = open_replay(0), []
    page.route("**/frame?turn=30", lambda route: held.append(route))
    page.route("**/frame?turn=50", lambda route: route.abort())
    page.evaluate("""() => {
        window.turnsShown = [];
        const replay = document.querySelector(".replay");
        const watcher = new MutationObserver(() => turnsShown.push(replay.dataset.turn));
        watcher.observe(replay, {attributeFilter: ["data-turn"]});
    }""")

    with page.expect_request("**/frame?turn=30"):
        page.get_by_role("slider").fill("30")
    page.get_by_role("slider").fill("40")
    held[0].continue_()
    expect_turn(page, 40)
    assert page.evaluate("turnsShown") == ["40"]

    page.get_by_role("slider").fill("50")
    expect(page.get_by_role("alert")).to_contain_text("Turn 50 didn’t load")
    expect_turn(page, 40)


def test_a_replay_catches_up_with_a_game_that_has_gone_on(open_replay, club):
    running = club.new_game()
    for _ in range(7):
        club.play(running)
    page = open_replay(0, game=running)
    club.play(running)

    page.keyboard.press("End")
    expect(page.locator("h1")).to_contain_text("Turn 7 of 8")
    page.keyboard.press("ArrowRight")

    expect_turn(page, 8)


def test_the_list_of_a_very_long_game_follows_the_turn(open_replay, club):
    page = open_replay(0, DESKTOP, imported(club, a_long_record(400)))

    page.keyboard.press("End")
    page.locator("#move-398").click()

    expect_turn(page, 398)


def test_with_no_script_links_and_a_form_step(open_replay):
    page = open_replay(0, java_script_enabled=False)

    page.get_by_role("link", name="Next turn").click()
    expect_turn(page, 1)
    page.get_by_role("link", name="Show the next cards").click()
    page.get_by_label("Turn", exact=True).fill("20")
    page.get_by_role("button", name="Go").click()

    expect_turn(page, 20)
    expect(page.locator(".upcoming")).to_be_visible()
    expect(page.locator("[data-play]")).to_be_hidden()


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_review_shows_its_progress_and_then_itself(open_replay, club, game, has_scripts):
    page = open_replay(0, java_script_enabled=has_scripts)
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Review this game").click()
    expect(page.get_by_role("progressbar")).to_be_visible()

    reviews.save_review(begin_review(club, game), a_review(LAST))
    if has_scripts:
        look_again(page)

    page.get_by_role("link", name="Turning point 3").click()
    page.get_by_role("link", name="Watch turn 9").click()
    expect_turn(page, 9)
    expect(page.locator("#lesson")).to_contain_text("Nothing would have helped Ada.")


def test_a_game_is_forked_at_the_turn_stepped_to_with_the_bot_chosen_before(open_replay, club, game):
    page = open_replay(10)
    page.get_by_role("link", name="Sign in to play from here").click()
    page.get_by_label("Your email address").fill(CY)
    with page.expect_navigation():
        page.get_by_role("button", name="Email me a sign-in link").click()
    club.run_jobs()
    page.goto(club.inbox.one("sign-in").links[0])
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("slider")).to_be_visible()

    page.get_by_label("Against").select_option("easy")
    page.get_by_role("link", name="Next turn").click()
    expect_turn(page, 11)
    page.get_by_role("button", name="Play from here").click()

    expect(page.get_by_role("heading", name="Your turn")).to_be_visible()
    fork = page.url.rpartition("/")[2]
    assert [seat.bot for seat in club.table(fork).seats] == ["easy", None]
    assert club.record(fork)["turns"] == club.record(game)["turns"][:11]


def test_the_controls_stay_in_view_on_a_phone_held_sideways(open_replay):
    page = open_replay(9, {"width": 844, "height": 340})

    for place in (0, 400):
        page.evaluate("place => scrollTo(0, place)", place)
        expect(page.locator(".step-buttons")).to_be_in_viewport(ratio=1)
        expect(page.get_by_role("slider")).to_be_in_viewport(ratio=1)
    assert page.locator(".replay-controls").bounding_box()["height"] < 60


def test_the_turn_that_is_shown_can_be_shared(open_replay, club, game):
    page = open_replay(9, permissions=["clipboard-read", "clipboard-write"])
    page.keyboard.press("ArrowRight")

    page.get_by_role("button", name="Share").click()

    expect(page.get_by_role("button", name="Link copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == f"{club.url}/games/{game}/replay?turn=10"
