import re
from datetime import timedelta

import pytest

from splendor_pbem.services.core.keys import PATTERN
from tests.support.browser import PHONE, faults, served
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import say


@pytest.fixture
def club(make_club):
    return make_club(admins=f"{CY.upper()}; other@example.org", reply_address="play@example.org")


def test_the_trace_says_what_became_of_each_mail_and_shows_no_key_or_plan(club):
    mail = club.turn_mail(club.new_game())
    say(club, mail, "buy 3a")
    say(club, mail, "take 2 red", From=DI)
    say(club, mail, "I am away", Auto_Submitted="auto-replied")
    say(club, mail, "take 2 red")
    club.inbox.refusing[ADA] = f"452 4.2.2 No room for mail from {mail.sender}"
    say(club, mail, "plan reserve 2b")
    host = club.signed_in(CY)

    page = host.open(f"/host/player?address={ADA}")

    for said in (
        "cannot afford (a reply about Friday Gems, turn 1)",
        f"{DI} ",
        "stranger",
        "automatic reply",
        "played",
        "No room for mail from play+KEY@",
    ):
        assert said in page.text
    assert not re.search(f"{PATTERN}|plan|reserve", page.text + host.open("/host").text)


def test_the_host_retries_readdresses_blocks_and_ends(club):
    club.inbox.refusing[ADA] = "452 4.2.2 Mailbox full"
    game, host = club.new_game(), club.signed_in(CY)
    assert "Mailbox full" in host.open("/host").text
    club.inbox.refusing.clear()
    host.press("/host", "again now")
    club.run_jobs()
    assert club.inbox.one("turn").to == ADA

    moved = host.press(host.press(f"/host/player?address={ADA}", "Move", new=DI))
    blocked = host.press(host.press(f"/host/player?address={BO}", "Block"))
    host.press(host.press(moved, "End"))

    assert (DI in moved.text, "Unblock" in blocked.text, club.table(game).status) == (True, True, "over")
    assert "No player has the address" in host.open(f"/host/player?address={ADA}").text


def test_nobody_but_an_admin_who_signed_in_lately_gets_into_any_route(make_club, browser):
    with served(make_club, admins=CY) as club:
        game, stale = club.new_game(), club.signed_in(CY)
        club.now += timedelta(minutes=61)
        visitors = {"guest": club.visitor(), "player": club.signed_in(ADA), "stale": stale, "admin": club.signed_in(CY)}
        rules = [rule for rule in club.app.url_map.iter_rules() if rule.endpoint.startswith("host.")]
        routes = [("GET", f"{rule.rule}?address={ADA}") for rule in rules if "GET" in rule.methods]
        routes += [("POST", f"/host/{action}") for action in ("retry", "end", "block", "unblock", "readdress")]
        assert len(rules) == len(routes) - 4
        for who, visitor in visitors.items():
            token = visitor.open("/" if who == "guest" else "/settings").form()[1]["csrf_token"][0]
            fields = {"csrf_token": token, "game": game, "address": BO, "new": DI}
            with browser.new_context(viewport=PHONE) as context:
                cookie = visitor.client.get_cookie("splendor", "127.0.0.1").value
                context.add_cookies([{"name": "splendor", "value": cookie, "url": club.url}])
                before, page = club.dump(), context.new_page()
                statuses = {
                    context.request.fetch(club.url + path, method=method, form=fields, max_redirects=0).status
                    if method == "POST"
                    else page.goto(club.url + path).status
                    for method, path in routes
                }
                shown = page.content()
                problems = faults(page) if who == "admin" else []
            wanted = {"guest": {200, 303}, "player": {404}, "stale": {403}, "admin": {200, 303}}[who]
            assert (statuses, club.dump() != before, "Host" in shown and who != "stale", problems) == (
                wanted,
                *[who == "admin"] * 2,
                [],
            )
