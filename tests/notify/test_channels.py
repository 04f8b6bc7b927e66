"""Notices, delivered by the real courier to a mock on loopback. Nothing here may reach any other address."""

import json
from datetime import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from standardwebhooks.webhooks import Webhook

from splendor_pbem.notify import sender
from splendor_pbem.notify.wording import as_plain_text
from splendor_pbem.services.accounts import preferences
from splendor_pbem.services.channels import managing
from splendor_pbem.services.channels.managing import Owner
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant
from splendor_pbem.services.leagues import organising, reading
from splendor_pbem.services.play import table_actions
from tests.support.club import ADA, BO, CY

PAGE = "/settings/channels"


class Mock(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.posts, self.location, self.host = [], None, f"127.0.0.1:{self.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.posts.append((dict(self.headers), self.rfile.read(int(self.headers["Content-Length"]))))
        self.send_response(307 if self.server.location else 200)
        self.send_header("Location", self.server.location or "")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def make_mock():
    made = []
    yield lambda: made.append(server := Mock()) or Thread(target=server.serve_forever, args=[0.05]).start() or server
    for server in made:
        server.shutdown()
        server.server_close()


@pytest.fixture
def delivered(monkeypatch):
    """In place of the courier, for the tests of what is said and when."""
    notices = []

    def deliver(given, settings):
        notices.extend(given)
        return {str(each["id"]): "refused" if "down" in each["url"] else "sent" for each in given}

    monkeypatch.setattr(sender, "_deliver", deliver)
    return notices


def add(club, address, url="ntfy://127.0.0.1/topic", moves=False, **scope):
    managing.add_channel(Owner(club.player(address), **scope), url, posts_moves=moves)


@pytest.mark.slow
def test_a_webhook_is_signed_and_a_chat_gets_text_with_no_key(make_club, make_mock, database_url):
    hook, chat = make_mock(), make_mock()
    club = make_club(channel_hosts=f"{hook.host} {chat.host}", database_url=database_url)
    ada = club.signed_in(ADA)
    secret = ada.press(PAGE, "Add", url=f"http://{hook.host}/hook").tree.css_first("details code").text()
    ada.press(PAGE, "Add", url=f"ntfy://{chat.host}/topic")

    game = club.new_game(name="@everyone *now*")

    [(headers, body)] = hook.posts
    payload = Webhook(secret).verify(body, headers)
    assert (payload["type"], payload["data"]["name"], payload["data"]["game"]) == ("your_turn", "@everyone *now*", game)
    said = json.loads(chat.posts[0][1])["message"].split()
    assert said == ["It", "is", "your", "turn", "in", "\uff20everyone", "\uff0anow\uff0a.", f"{club.url}/games/{game}"]
    assert (ada.open(PAGE).text.count("was delivered"), "/topic" in ada.open(PAGE).html) == (2, False)


@pytest.mark.slow
def test_a_private_address_is_not_reached_by_name_or_by_a_redirect(make_club, make_mock):
    allowed, private = make_mock(), make_mock()
    club = make_club(channel_hosts=allowed.host)
    allowed.location = f"http://{private.host}/"
    for url in (
        f"http://{private.host}/",
        f"ntfy://localhost:{private.server_port}/topic",
        f"ntfy://{allowed.host}/topic",
    ):
        add(club, ADA, url)

    club.new_game()

    assert (len(allowed.posts), private.posts) == (1, [])
    assert club.signed_in(ADA).open(PAGE).text.count("private network") == 3


def test_a_player_gets_the_turn_the_last_call_and_the_result_outside_quiet_hours(club, delivered):
    add(club, ADA)
    preferences.set_hours(club.player(ADA), "UTC", (time(11), time(13)), club.now)
    club.new_game(turn_time="8h", on_timeout="forfeit")
    assert delivered == []

    club.wait(hours=9)

    assert [each["text"][:12] for each in delivered] == ["It is your t", "Last call in", "Friday Gems:"]


def test_a_group_gets_moves_as_a_spectator_sees_them(club, delivered):
    game = club.new_game()
    add(club, BO, game_id=game, moves=True)
    add(club, BO, "http://127.0.0.1/results", game_id=game)

    club.play(game, "reserve-deck-3")

    [notice] = delivered
    assert (
        "Ada reserved" in notice["text"],
        str(club.position(game).hands[0].reserved[0].bonus) in notice["text"],
    ) == (True, False)
    assert club.signed_in(CY).open(f"/games/{game}/channels").status == 403


def test_a_leagues_channel_gets_each_result_and_the_table(club, delivered):
    league = organising.organise_as_host(
        LeagueSetup("Cup"), list(map(read_entrant, (ADA, BO))), CY, club.now, starts=True
    )
    add(club, CY, league_id=league)
    club.run_jobs()

    table_actions.resign(Member(club.player(BO), reading.whole_league(league)[1][0].game_id), club.now)
    club.run_jobs()

    assert [("Ada won" in each["text"], "Cup is over. At the top: Ada 3" in each["text"]) for each in delivered] == [
        (True, False),
        (False, True),
    ]


def test_a_failed_notice_neither_holds_up_a_new_one_nor_counts_for_a_days_failures(club, delivered, monkeypatch):
    add(club, ADA)
    with monkeypatch.context() as patch:
        patch.setattr(sender, "_deliver", lambda *_: {})
        game = club.new_game()
        club.play(game)
        club.wait(hours=26)
        club.play(game)
        club.wait(minutes=20)

    club.new_game(name="Opal")

    assert ["Opal" in each["text"] for each in delivered] == [False, True]


def test_a_channel_that_keeps_failing_is_switched_off_with_one_mail(club, delivered):
    add(club, ADA, "http://127.0.0.1/down")
    club.new_game()

    for _ in range(12):
        club.wait(hours=4)

    assert len({each["token"] for each in delivered}) == 1 < len(delivered) < 20
    assert "switched off" in club.inbox.one("channel-off", to=ADA).text


@pytest.mark.parametrize(
    "url",
    [
        "",
        "mailto://a@example.org",
        "file:///etc/passwd",
        "discord://1/2?template=/etc/passwd",
        "ntfy://a b",
        "ntfy://a,json://b",
        "http://" + "a" * 500,
    ],
)
def test_an_address_that_is_no_channel_is_refused(club, url):
    assert club.signed_in(ADA).press(PAGE, "Add", url=url).status == 400


def test_the_host_can_turn_channels_off(make_club):
    ada = make_club(channels=False).signed_in(ADA)

    assert (ada.open(PAGE).status, PAGE in ada.open("/settings").html) == (404, False)


@pytest.mark.parametrize(
    "name", ["@room", "<!channel>", "[a](http://b.example)", "*b* _i_ `c` ||s||", ":smile:", "<b>&amp;"]
)
def test_no_markup_or_mention_is_left_in_a_name(name):
    assert not set(as_plain_text(name).removesuffix(":")) & set("@<>[]*_`|&:")
