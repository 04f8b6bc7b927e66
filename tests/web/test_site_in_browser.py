"""The site in Chromium: from the home page to a rematch, and every page under axe."""

from contextlib import ExitStack

import pytest
from flask import template_rendered
from playwright.sync_api import expect

from splendor_pbem import bots
from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.rules.notation import action_name
from tests.support.browser import (
    AWKWARD_PLAYERS,
    DESKTOP,
    MARKUP,
    PHONE,
    complaints_of,
    faults,
    look_again,
    scrolls_sideways,
    served,
)
from tests.support.club import ADA, BO, CY
from tests.support.replies import reply_to

#: By test_browser.py, which has a trial, and by test_host_page.py.
CHECKED_ELSEWHERE = {"web/mailbox.html", "web/mailbox_mail.html", "host/base.html"}


@pytest.fixture
def open_page(browser):
    """Opens a browser with its own cookies."""
    with ExitStack() as stack:
        yield lambda viewport=PHONE, **options: stack.enter_context(
            browser.new_context(viewport=viewport, reduced_motion="reduce", **options)
        ).new_page()


@pytest.fixture
def club(make_club):
    with served(make_club, reply_address="play@example.org") as reachable:
        yield reachable


class TouchUser:
    """A user who taps gems and cards."""

    has_scripts = True

    def __init__(self, page):
        self.page = page

    def press(self, control):
        control.click()

    def write(self, label, text):
        self.page.get_by_label(label).fill(text)

    def go(self, label, role="button"):
        with self.page.expect_navigation():
            self.press(self.page.get_by_role(role, name=label))
        assert not scrolls_sideways(self.page)

    def catch_up(self):
        look_again(self.page)

    def link(self, action):
        return self.page.locator(f"a[data-action='{action}']")

    def choose(self, action):
        verb, *colours = action.split("-")
        if verb != "take":
            self.choose_card(action)
            return
        for colour in colours:
            self.press(self.page.locator(f"#pile-{colour}"))
        if (only_one := self.page.get_by_role("button", name="Take one")).is_visible():
            self.press(only_one)

    def choose_card(self, action):
        if not self.link(action).count():
            # A card that can be bought opens on its buy, which offers the reserve.
            self.press(self.link(action.replace("reserve", "buy")))
        self.press(self.link(action))


class KeyboardUser(TouchUser):
    """A user who has only a keyboard."""

    def reach(self, control):
        compare = "to => to === document.activeElement ? 0 : to.compareDocumentPosition(document.activeElement)"
        for _ in range(100):
            # It is found anew each time, since a live board may be redrawn meanwhile.
            if not (position := control.evaluate(compare)):
                return
            is_behind = position & 4  # Node.DOCUMENT_POSITION_FOLLOWING
            self.page.keyboard.press("Shift+Tab" if is_behind else "Tab")
        pytest.fail(f"Tab never reaches {control}")

    def press(self, control):
        self.reach(control)
        self.page.keyboard.press("Enter")

    def write(self, label, text):
        self.reach(self.page.get_by_label(label))
        self.page.keyboard.press("ControlOrMeta+A")
        self.page.keyboard.type(text)


class NoScriptUser(TouchUser):
    has_scripts = False

    def catch_up(self):
        self.page.reload()

    def choose(self, action):
        self.choose_card(action)


def newest_link(club, kind, to):
    club.run_jobs()
    return club.inbox.find(kind, to=to)[-1].links[0]


def sign_in(user, club, address):
    user.page.goto(club.url)
    user.write("Your email address", address)
    user.go("Email me a sign-in link")
    user.page.goto(newest_link(club, "sign-in", address))
    user.go("Sign in")


def game_at(page):
    return page.url.rpartition("/")[2]


def play_out(user, club, game):
    """Ada plays at the page, and the others from their mail."""
    club.run_jobs()
    own_seat = names_at(user.page).index("Ada")
    while not club.table(game).ending:
        position = club.position(game)
        action = action_name(bots.choose("medium", position, 1))
        if position.mover != own_seat:
            club.play(game, action)
            user.catch_up()
            continue
        expect(user.page.locator(".game")).to_have_attribute("data-turn", str(club.table(game).turn))
        user.choose(action)
        user.go("Play this move")
        club.run_jobs()


def names_at(page):
    return page.locator(".hand h3 bdi").all_inner_texts()


@pytest.mark.parametrize(
    ("kind", "screen"),
    [(TouchUser, PHONE), (KeyboardUser, DESKTOP), (NoScriptUser, PHONE)],
    ids=["taps", "keyboard", "no-script"],
)
def test_a_newcomer_gets_from_the_home_page_through_a_whole_game_to_a_rematch(open_page, club, kind, screen):
    ada, bo = (kind(open_page(screen, java_script_enabled=kind.has_scripts)) for _ in range(2))
    complaints = complaints_of(ada.page)
    sign_in(ada, club, ADA)
    ada.go("Start a new game", "link")
    ada.write("Your name", "Ada")
    ada.write("Invite by email", BO)
    ada.go("Set up the game")
    game = game_at(ada.page)

    bo.page.goto(newest_link(club, "invite", BO))
    bo.write("Your name", "Bo")
    bo.go("Accept and play")
    bo.page.close()
    ada.catch_up()
    expect(ada.page.get_by_role("heading", name="Bank")).to_be_visible()
    ada.page.wait_for_load_state()
    seats = names_at(ada.page)
    assert sorted(seats) == ["Ada", "Bo"]

    play_out(ada, club, game)
    expect(ada.page.locator(".standings")).to_be_visible()
    ada.go("Play a rematch")
    club.press(newest_link(club, "invite", BO))
    ada.catch_up()

    expect(ada.page.locator(".hand h3 bdi")).to_have_text(seats[::-1])
    assert game_at(ada.page) != game
    assert complaints == []


def test_the_browsers_time_zone_is_taken_at_sign_in_and_offered_when_it_changes(open_page, club):
    at_home = TouchUser(open_page(timezone_id="Europe/Paris"))
    sign_in(at_home, club, ADA)
    at_home.go("Settings", "link")
    expect(at_home.page.locator("select[name=zone]")).to_have_value("Europe/Paris")
    expect(at_home.page.locator("[data-offer-zone]")).to_be_hidden()

    abroad = open_page(timezone_id="America/New_York", storage_state=at_home.page.context.storage_state())
    abroad.goto(at_home.page.url)
    abroad.get_by_role("button", name="New York").click()
    expect(abroad.locator("select[name=zone]")).to_have_value("America/New_York")


def test_a_join_link_can_be_copied(open_page, club):
    ada = TouchUser(open_page(permissions=["clipboard-read", "clipboard-write"]))
    sign_in(ada, club, ADA)
    ada.go("Start a new game", "link")
    ada.page.get_by_label("Seats to share by link").select_option("1")
    ada.go("Set up the game")

    ada.page.get_by_role("button", name="Copy the link").click()

    expect(ada.page.get_by_role("button", name="Copied")).to_be_visible()
    assert ada.page.evaluate("navigator.clipboard.readText()") == ada.page.get_by_label("Share this link").input_value()


def test_a_plan_being_chosen_outlasts_another_players_move_and_is_played_when_its_turn_comes(open_page, club):
    game, cy = club.new_game(ADA, BO, CY), TouchUser(open_page())
    card = club.position(game).market[0]
    sign_in(cy, club, CY)
    cy.page.goto(f"{club.url}/games/{game}")
    cy.page.get_by_label("First choice").select_option(f"reserve-{card.id}")
    cy.page.get_by_label("Second choice").select_option(label="Take 2 red")
    club.play(game, "take-blue-blue")
    cy.catch_up()
    expect(cy.page.get_by_role("heading", name="Bo’s turn")).to_be_visible()

    cy.go("Keep this plan")
    cy.page.get_by_label("Second choice").focus()
    club.play(game, f"reserve-{card.id}")
    cy.catch_up()

    expect(cy.page.get_by_label("Latest moves")).to_contain_text("You took")
    expect(cy.page.get_by_label("Second choice")).to_have_value("")
    assert club.record(game)["turns"][2] == {"seat": 2, "move": {"take": ["red", "red"]}, "by": "plan"}


def signed_out_pages(user, club):
    for path in ("/", "/rules", "/nowhere", "/language", "/sign-in"):
        user.page.goto(club.url + path)
        yield path
    user.write("Your email address", "player0@example.org")
    user.go("Email me a sign-in link")
    yield "a sign-in on its way"
    user.page.goto(newest_link(club, "sign-in", "player0@example.org"))
    yield "a sign-in link"
    user.go("Sign in")


def game_pages(user, club):
    page, game = user.page, club.new_game(*AWKWARD_PLAYERS, name="M" * 60)
    while (position := club.position(game)).mover or position.hand.tokens.total < 8:
        club.play(game)
    mail = club.turn_mail(game)
    take = next(action for action in mail.actions if action.startswith("take"))
    club.press(mail.board, "Say it", say=f"{MARKUP} {'W' * 60}")
    page.goto(mail.actions[take])
    yield "a confirmation"
    page.goto(mail.board)
    page.get_by_text("End the game early").click()
    yield "the board"
    page.get_by_role("button", name="Reserved cards and more about").first.click()
    yield "a player's details"
    page.keyboard.press("Escape")
    user.choose(take)
    expect(page.get_by_role("dialog")).to_be_visible()
    yield "a confirmation over the board"
    page.goto(f"{club.url}/games/{game}/replay?turn=9")
    yield "a replay"
    # Turn mails wait while the board counts as watched.
    club.wait(minutes=5)
    club.play_out(game)
    page.goto(mail.board)
    expect(page.get_by_role("rowheader", name=MARKUP)).to_be_visible()
    yield "a finished game"
    user.go("Review", "link")
    yield "a review under way"
    club.run_reviews()
    page.reload()
    page.get_by_text("as a table").click()
    yield "a review"
    page.get_by_text("Try it again").first.click()
    page.locator(".attempts a").first.click()
    yield "a turn tried again"
    page.get_by_text("Show the answer").click()
    page.get_by_text("Watch turn").first.click()
    page.get_by_text("Show the next cards").click()
    expect(page.locator(".upcoming")).to_be_visible()
    yield "a replay at a turning point"


def organiser_pages(user, club):
    page = user.page
    page.goto(f"{club.url}/new")
    user.go("Set up the game")
    yield "a new game, refused"
    user.write("Invite by email", f"{BO}, {'c' * 50}{CY}")
    page.get_by_label("Seats to share by link").select_option("1")
    user.go("Set up the game")
    page.get_by_text("Change this seat").first.click()
    yield "a lobby"
    page.context.clear_cookies()
    for name, link in (
        ("a join link", page.get_by_label("Share this link").input_value()),
        ("an invitation", newest_link(club, "invite", BO)),
    ):
        page.goto(link)
        yield name
    sign_in(user, club, "player0@example.org")


def signed_in_pages(user, club):
    # The rating's graph needs a game with a fresh deal.
    user.page.goto(f"{club.url}/new")
    user.write("Invite by email", CY)
    user.go("Set up the game")
    rated = game_at(user.page)
    user.page.goto(f"{club.url}/rules")
    club.press(newest_link(club, "invite", CY), name="Cy")
    club.run_jobs()
    club.play_out(rated)
    club.new_game(*AWKWARD_PLAYERS[:2], turn_time="2d")
    waiting = club.new_game(BO, AWKWARD_PLAYERS[0], turn_time="1h", name="Lunch break")
    for path in ("/", "/results", "/records", "/leaderboard", "/settings", "/settings/tokens", "/settings/channels"):
        user.page.goto(club.url + path)
        yield f"{path}, signed in"
    user.page.goto(f"{club.url}/games/{waiting}")
    yield "a plan"
    user.page.goto(club.inbox.find("turn")[-1]["List-Unsubscribe"].strip("<>"))
    yield "stopping mail"
    ingest(reply_to(club.inbox.find("turn")[-1], "holiday"), club.settings, club.now)
    club.run_jobs()
    user.page.goto(club.inbox.one("help").links[0])
    yield "confirming what a reply asked for"
    while not (reclaim_links := [link for mail in club.inbox.mails[-3:] for link in mail.links if "/back/" in link]):
        club.wait(hours=1)
    user.page.goto(reclaim_links[0])
    yield "taking a seat back"


def league_pages(user, club):
    page = user.page
    page.goto(f"{club.url}/leagues/new")
    yield "a new league"
    user.write("League name", "M" * 40)
    user.write("Invite by email", f"{BO}, {CY}")
    page.get_by_label("People can also join by a link").check()
    user.go("Set up the league")
    yield "a league"
    join_link = page.get_by_label("Share this link").input_value()
    page.get_by_text("Change Cy").click()
    user.go("Withdraw Cy")
    yield "a question before something final"
    club.run_jobs()
    page.context.clear_cookies()
    for name, link in (("a league's link", join_link), ("a league's invitation", newest_link(club, "invite", BO))):
        page.goto(link)
        yield name


def every_page(user, club):
    """Leaves the browser at each page in turn, and names it."""
    for tour in (signed_out_pages, game_pages, organiser_pages, signed_in_pages, league_pages):
        yield from tour(user, club)


def test_every_page_is_accessible_and_fits_the_screen_with_any_names(open_page, club):
    user, rendered, templates = TouchUser(open_page()), set(), club.app.jinja_env
    with template_rendered.connected_to(lambda app, template, **_: rendered.add(template.name), club.app):
        found = [f"{name}: {fault}" for name in every_page(user, club) for fault in faults(user.page)]

    assert found == []
    sources = {name: templates.loader.get_source(templates, name)[0] for name in templates.list_templates()}
    # A template that others extend is never rendered by itself.
    rendered.add("web/league_base.html")
    assert {
        name for name, source in sources.items() if 'extends "web/base.html"' in source
    } - rendered == CHECKED_ELSEWHERE
