"""A season in Chromium, from the organiser's form to the final table."""

from playwright.sync_api import expect

from tests.services.leagues.test_seasons import finish_round
from tests.support.browser import MARKUP, PHONE, complaints_of, faults, served
from tests.support.club import ADA, BO, CY, DI

PASTED = f"Chess club, 2027\n\nName\tEmail\n{MARKUP}\t{ADA}\nBo\t{BO}\n{'W' * 40}\t{CY}\nDi\t{DI}\n"


def test_a_season_with_one_withdrawal(make_club, browser):
    with served(make_club) as club, browser.new_context(viewport=PHONE, reduced_motion="reduce") as context:
        page, seen = context.new_page(), {}
        complaints = complaints_of(page)

        def press(label, role="button"):
            with page.expect_navigation():
                page.get_by_role(role, name=label).first.click()
            club.run_jobs()

        def look(name):
            seen[name] = faults(page)

        cookie = club.signed_in("olga@example.org", "Olga").client.get_cookie("splendor", "127.0.0.1")
        as_olga = [{"name": "splendor", "value": cookie.value, "url": club.url}]
        context.add_cookies(as_olga)
        page.goto(club.url)
        press("Start a league", "link")
        page.get_by_label("League name").fill("Winter Cup")
        page.get_by_label("Invite by email").fill(PASTED)
        page.get_by_label("I play too").uncheck()
        page.get_by_label("Rounds open at a time").fill("1")
        look("form")
        press("Set up the league")
        home = page.url
        look("waiting")
        for address in (ADA, BO, CY, DI):
            context.clear_cookies()
            page.goto(club.inbox.one("invite", to=address).links[0])
            press("Accept and play")
        look("invitation")

        finish_round(club, league := home.rpartition("/")[2])
        context.add_cookies(as_olga)
        page.goto(f"{home}/members")
        page.get_by_text("Change Di").click()
        press("Withdraw Di")
        look("question")
        press("Withdraw")
        for _ in range(2):
            finish_round(club, league)

        for tab in ("Schedule", "Cross table", "Standings"):
            press(tab, "link")
            look(tab)
        expect(page.locator("tbody th")).to_have_text([MARKUP, "Bo", "W" * 40, "Di withdrawn"])
        expect(page.get_by_role("button", name="Next season")).to_be_visible()
        assert ({name: found for name, found in seen.items() if found}, complaints) == ({}, [])
