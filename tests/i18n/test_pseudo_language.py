"""A tour of every page and every kind of mail in a pseudo-language. Any English that is left was not translated.

To cover a new page or mail, visit it in one of the STAGES. People, games and talk are named in Greek.
"""

import json
import logging
import re
from collections import defaultdict
from contextlib import closing
from datetime import timedelta
from functools import cache
from io import BytesIO
from logging.handlers import BufferingHandler
from pathlib import Path
from random import Random
from unittest.mock import Mock, patch

import pytest
from flask import request, request_finished
from jinja2 import Environment
from werkzeug.exceptions import InternalServerError

from splendor_pbem.i18n import _, languages
from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.mail.outgoing.short_mail import short_mail
from splendor_pbem.notify import sender
from splendor_pbem.refusals import Unavailable
from splendor_pbem.resources import TEMPLATES
from splendor_pbem.rules import legal_actions, write_move
from splendor_pbem.rules.moves import excess
from splendor_pbem.services.core.notifications import KINDS
from tests.support.club import Club
from tests.support.pseudo_language import catalogue, pseudo_language, untranslated, visible_text
from tests.support.replies import fresh_mail, reply_to
from tests.support.scenes import eager_move

# The stages are run once and shared, so these tests stay in one process.
pytestmark = [pytest.mark.xdist_group("pseudo-language"), pytest.mark.slow]

ANNA, BORIS, CHLOE, DORA, OTHER = (f"xq{letter}@example.org" for letter in "abcde")
#: Until they choose a name, people are called after their address.
GUESSED_NAME = re.compile(r"\bXq[a-e]\b")
NAMES = {ANNA: "Άννα", BORIS: "Βόρις", CHLOE: "Χλόη", DORA: "Δώρα"}
GAME, TALK = "Πετράδια", "Καλή τύχη"
TOO_LONG = "ω" * 5000


class Tour:
    """One installation, and all that it has shown and sent."""

    def __init__(self, club):
        self.club, self.inbox = club, club.inbox
        self.texts, self.typed, self.templates = [], [], set()
        # So that a form can be posted by its address and fields, whatever its button says.
        club.app.config["WTF_CSRF_ENABLED"] = False

    def note_page(self, app, response):
        if response.mimetype == "text/html" and not response.location:
            self.texts.append((f"{request.method} {request.url_rule}", visible_text(response.get_data(as_text=True))))

    def note_mails(self):
        for mail in self.inbox.mails:
            parts = {"subject": mail["Subject"], "text": mail.text, "HTML": visible_text(mail.html)}
            self.texts += [(f"{mail.kind} mail ({part})", text) for part, text in parts.items()]

    def get(self, visitor, link, status=200, **options):
        page = visitor.open(link, **options)
        assert page.status == status, f"{link}: {page.text[:500]}"
        return page

    def post(self, visitor, link, status=200, /, **fields):
        page = self.get(visitor, link, status, method="POST", data=fields)
        self.club.run_jobs()
        return page

    def member(self, address):
        visitor = self.club.signed_in(address)
        self.post(visitor, "/settings/profile", name=NAMES[address], hints="yes", invitations="yes")
        return visitor

    def new_game(self, *players, **options):
        entrants = [f"{NAMES[each]} <{each}>" if each in NAMES else each for each in players or (ANNA, BORIS)]
        return self.club.new_game(*entrants, name=GAME, **options)

    def newest(self, kind, **wanted):
        found = self.inbox.find(kind, **wanted)
        assert found, f"no {kind} mail {wanted} among {self.inbox.mails[-12:]}"
        return found[-1]

    def link(self, kind, path, **wanted):
        return next(link for link in self.newest(kind, **wanted).links if path in link)

    def reply(self, mail, text, answer, **headers):
        before = len(self.inbox.find(answer))
        self.typed.append(text)
        ingest(reply_to(mail, text, **headers), self.club.settings, self.club.now)
        self.club.run_jobs()
        assert len(self.inbox.find(answer)) > before, f"{text!r} got no {answer} mail"

    def upload(self, visitor, text, status):
        self.typed.append(text)
        return self.post(visitor, "/records", status, file=(BytesIO(text.encode()), "games.json"))


def signing_in(tour):
    guest = tour.club.visitor()
    for path in ("/", "/rules", "/settings", "/language"):
        tour.get(guest, path)
    for address in ("", "ω", "ω@ω", "ω ω@example.org"):
        tour.post(guest, "/sign-in", 400, email=address)
    tour.post(guest, "/sign-in", email=ANNA)
    link = tour.link("sign-in", "/in/")
    tour.get(guest, link)
    tour.post(guest, link)
    tour.get(guest, "/new")
    tour.get(guest, "/results")
    tour.post(guest, "/sign-out")
    tour.get(guest, link, 409)
    tour.post(tour.member(BORIS), "/sign-out", everywhere="yes")
    assert 429 in [guest.post("/sign-in", email=CHLOE).status for _attempt in range(12)]


def error_pages(tour):
    club = tour.club
    tour.texts.append(("the doctor's mail", short_mail("test", club.settings.language(None), site=club.url).text))
    for path in ("/nowhere", "/games/ω", "/m/damaged", "/i/damaged", "/join/damaged", "/u/damaged", "/mailbox"):
        tour.get(club, path, 404)
    tour.post(club, "/rules", 405)
    tour.post(club, "/sign-in", 413, email="ω" * 100_000)
    with patch.dict(club.app.config, WTF_CSRF_ENABLED=True):
        tour.post(club, "/sign-in", 400, email=ANNA)
    endpoint, _arguments = club.app.url_map.bind("").match("/rules")
    for fault, status in ((InternalServerError(), 500), (Unavailable("The database is down."), 503)):
        with patch.dict(club.app.view_functions, {endpoint: Mock(side_effect=fault)}):
            tour.get(club, "/rules", status)


def settings(tour):
    anna, game = tour.member(ANNA), tour.new_game(turn_time="2d")
    for section, fields in (
        ("profile", {"name": ""}),
        ("profile", {"name": TOO_LONG}),
        ("hours", {"zone": "ω"}),
        ("hours", {"zone": "UTC", "quiet_from": "ω"}),
        ("hours", {"zone": "UTC", "quiet_from": "01:00", "quiet_until": "23:00"}),
        ("holiday", {"days": "ω"}),
        ("holiday", {"days": "0"}),
        ("holiday", {"days": "999"}),
        ("address", {"address": "ω"}),
        ("address", {"address": ANNA}),
        ("erase", {}),
    ):
        tour.post(anna, f"/settings/{section}", 400, **fields)
    tour.post(anna, "/settings/hours", zone="Europe/Berlin", quiet_from="22:00", quiet_until="07:00")
    tour.post(anna, "/settings/holiday", days="3")
    for path in ("/", f"/games/{game}"):
        tour.get(anna, path)
    tour.post(anna, "/settings/holiday", end="yes")
    tour.post(anna, "/settings/mail", topic=["turns", "news"])
    stop = tour.link("turn", "/u/")
    tour.get(tour.club, stop)
    tour.post(tour.club, stop)
    tour.get(anna, "/settings")
    tour.get(tour.member(BORIS), f"/games/{game}")
    tour.post(tour.club, stop, resume="yes")
    tour.post(anna, "/settings/mail", resume="yes")
    tour.post(anna, "/settings/address", address=OTHER)
    link = tour.link("confirm-address", "/address/")
    tour.get(anna, link)
    tour.post(anna, link)
    tour.post(anna, "/settings/erase", sure="yes")
    tour.get(tour.club, f"/games/{game}")


def lobby(tour):
    anna, guest = tour.member(ANNA), tour.club.visitor()
    usual = {"name": GAME, "turn_time": "none", "on_timeout": "stand-in", "level": "easy", "order": "first"}
    for wrong in ({}, {"people": "ω"}, {"bots": "4"}, {"bots": "ω"}, {"bots": "1", "level": "ω"}):
        tour.post(anna, "/new", 400, **usual | wrong)
    for wrong in ({"turn_time": "ω"}, {"turn_time": "999"}, {"name": TOO_LONG}):
        tour.post(anna, "/new", 400, **usual | wrong, bots="1")

    page = tour.post(anna, "/new", **usual, people=f"{BORIS}, {CHLOE}", open_seats="1")
    join = re.search(r"/join/[\w-]+", page.html)[0]
    seats = list(dict.fromkeys(field.attributes["value"] for field in page.tree.css('input[name="seat"]')))
    for link in (page.url, join, tour.link("invite", "/i/", to=BORIS)):
        tour.get(guest, link)
    tour.get(anna, "/")
    tour.get(anna, join)
    tour.post(anna, f"{page.url}/seats", 400, change="start")
    tour.post(guest, tour.link("invite", "/i/", to=BORIS), 400, answer="accept", name=TOO_LONG)
    tour.post(guest, tour.link("invite", "/i/", to=BORIS), answer="accept", name=NAMES[BORIS])
    tour.post(guest, tour.link("invite", "/i/", to=CHLOE), answer="decline")
    tour.newest("lobby", to=ANNA)
    dora = tour.member(DORA)
    tour.get(dora, join)
    tour.post(dora, join, name=NAMES[DORA])
    tour.post(dora, f"{page.url}/seats", 403, change="cancel")
    tour.post(anna, f"{page.url}/seats", 400, change="address", seat=seats[2], address=BORIS)
    tour.post(anna, f"{page.url}/seats", change="address", seat=seats[2], address=OTHER)
    tour.post(anna, f"{page.url}/seats", change="earlier", seat=seats[2])
    tour.post(anna, f"{page.url}/seats", change="bot", seat=seats[2], bot="easy")
    tour.get(guest, tour.link("invite", "/i/", to=BORIS))
    tour.get(anna, "/new")

    tour.inbox.refusing[OTHER] = "550 5.1.1 No such user"
    clock = {"turn_time": "2d", "on_timeout": "forfeit"}
    page = tour.post(anna, "/new", **usual | clock, people=f"{BORIS}, {CHLOE}, {OTHER}")
    tour.post(guest, tour.link("invite", "/i/", to=BORIS), answer="accept", name=NAMES[BORIS])
    for days in (4, 11):
        tour.club.wait(days=days)
        tour.get(anna, page.url)
    tour.get(guest, tour.link("invite", "/i/", to=CHLOE))
    tour.post(guest, tour.link("invite", "/i/", to=CHLOE), answer="never")
    tour.post(anna, f"{page.url}/seats", change="cancel")
    tour.get(guest, tour.link("invite", "/i/", to=BORIS))
    tour.post(anna, "/practice", level="easy")

    page = tour.post(anna, "/new", **usual, open_seats="2")
    seats = list(dict.fromkeys(field.attributes["value"] for field in page.tree.css('input[name="seat"]')))
    tour.post(dora, re.search(r"/join/[\w-]+", page.html)[0], name=NAMES[DORA])
    tour.post(anna, f"{page.url}/seats", change="open", seat=seats[1])


def table_actions(tour):
    club, anna, boris = tour.club, tour.member(ANNA), tour.member(BORIS)
    game = tour.new_game(ANNA, BORIS, CHLOE, turn_time="2d")
    page = f"/games/{game}"
    tour.post(boris, f"{page}/table/say", say=TALK)
    tour.post(boris, f"{page}/table/say", 400, say=TOO_LONG)
    tour.post(boris, f"{page}/table/notes", notes=TALK)
    club.wait(hours=13)
    for action in ("nudge", "more-time", "offer-end"):
        tour.post(boris, f"{page}/table/{action}")
    for action in ("nudge", "start-clock", "resign", "nothing"):
        assert boris.post(f"{page}/table/{action}").status >= 400
    tour.newest("nudge")
    tour.get(anna, page)
    tour.post(boris, f"{page}/table/play-on")
    tour.post(anna, "/mail-my-turns")
    tour.post(anna, "/mail-my-turns")
    tour.get(anna, "/")
    for path in ("review", "record.json"):
        tour.get(club, f"{page}/{path}", 403)
    tour.get(boris, f"{page}/replay")
    tour.post(boris, f"{page}/table/resign", sure="yes")
    tour.post(anna, f"{page}/table/resign", sure="yes")

    page = f"/games/{tour.new_game()}"
    club.wait(days=15)
    tour.get(boris, page)
    for visitor, action in ((boris, "start-clock"), (boris, "offer-end"), (anna, "offer-end")):
        tour.post(visitor, f"{page}/table/{action}")
    tour.get(anna, "/results")


def move_links(tour):
    club, game = tour.club, tour.new_game(turn_time="2d")
    mail = club.turn_mail(game)
    tour.get(club, mail.board)
    for action in ("take-red-red", "reserve-deck-1", next(name for name in mail.actions if name[8:].isdigit())):
        tour.get(club, mail.actions[action])
    for action in ("buy-90", "take-red", "pass", "damaged"):
        tour.get(club, f"{mail.board}/{action}", 400)
    tour.typed += ["take 2 purple", "buy 9z", "take 2 red or buy 1a", "help"]
    for move in (TALK, "buy 3a", *tour.typed):
        tour.post(club, f"{mail.board}/table/type", 400, move=move)
    tour.post(club, f"{mail.board}/table/type", move="take 2 red")
    tour.post(club, mail.actions["take-red-red"], 400, say=TOO_LONG)
    tour.post(club, mail.actions["take-red-red"], say=TALK)
    tour.get(club, mail.actions["take-blue-blue"], 409)
    for action in ("say", "more-time", "sign-in"):
        tour.post(club, f"{mail.board}/table/{action}", say=TALK)
    tour.get(club, f"/games/{game}")
    club.play(game)
    tour.get(club, mail.board)
    club.play(game)
    club.wait(minutes=11)
    for _attempt in range(2):
        tour.post(club, mail.board)
    tour.newest("board")


def plans(tour):
    club, boris, game = tour.club, tour.member(BORIS), tour.new_game()
    plan = f"/games/{game}/plan"
    tour.post(boris, plan, 400, turn="2")
    tour.post(boris, plan, turn="2", step=["take-red-red", "reserve-deck-1"])
    tour.post(boris, plan, turn="2", drop="yes")
    tour.post(boris, plan, turn="2", step=["take-blue-blue"])
    tour.post(club, club.turn_mail(game).actions["take-red-red"], say=TALK)
    tour.newest("plan")
    tour.post(boris, plan, turn="4", step=["take-green-green"], is_careful="yes")
    club.play(game, "take-green-green")
    tour.get(boris, f"/games/{game}")
    tour.post(boris, plan, turn="4", step=["take-white-white"])


def replies(tour):
    club, anna, game = tour.club, tour.member(ANNA), tour.new_game(turn_time="2d")
    first = club.turn_mail(game)
    for text in ("help", "buy 3a", f"take 2 purple\nsay {TALK}", TALK, "take 2 red or take 2 blue"):
        tour.reply(first, text, "help")
    tour.reply(first, "take 2 red", "receipt")
    tour.reply(first, "take 2 blue", "help")
    tour.reply(first, f"say {TALK}", "receipt")
    tour.reply(first, "board", "board")

    for action in ("take-blue-blue", "take-green-green", "take-white-white", "take-black-black"):
        club.play(game, action)
    tour.reply(tour.newest("turn", to=ANNA), "help", "help", From=OTHER)
    tour.get(club, tour.link("help", "/confirm/"))
    tour.post(club, tour.link("help", "/confirm/"))
    tour.get(anna, "/settings")
    tour.post(anna, "/settings/aliases", alias=OTHER)

    for action in ("reserve-deck-1", "take-white-blue-green", "reserve-deck-1", "reserve-deck-1", "reserve-deck-1"):
        club.play(game, action)
    position = club.position(game)
    too_many = next(action for action in legal_actions(position) if action.take and excess(position, action))
    tour.reply(club.turn_mail(game), write_move(too_many, position), "help")
    tour.get(club, tour.link("help", "return="))

    tour.reply(club.turn_mail(game), "holiday", "help")
    tour.get(club, tour.link("help", "/confirm/"))
    tour.post(club, tour.link("help", "/confirm/"), 400, days="999")
    tour.post(club, tour.link("help", "/confirm/"), days="2")
    tour.reply(club.turn_mail(game), "resign", "help")
    tour.get(club, tour.link("help", "/confirm/"))
    tour.post(club, tour.link("help", "/confirm/"))
    tour.reply(club.turn_mail(game), write_move(eager_move(position, Random(1)), position), "help")


def requests_by_reply(tour):
    club, anna, game = tour.club, tour.member(ANNA), tour.new_game(turn_time="2d")
    first = club.turn_mail(game)
    for text in ("status", "rules", "hint", "yes", "more time", "plan buy 1a", "Can I take 2 red?"):
        tour.reply(first, text, "help")
    tour.reply(tour.newest("help"), "no", "done")
    tour.reply(first, "take red bleu green", "receipt")
    for text in ("plan buy 1a, else reserve 2b", "cancel plan", "nudge", "more time", "holiday 2 days", "back"):
        tour.reply(first, text, "done")
    tour.get(anna, f"/games/{game}")
    tour.reply(first, "undo", "notice")
    tour.get(club, first.actions["take-red-red"], 409)
    club.play(game)
    tour.reply(first, "plan reserve 2b", "help")
    tour.reply(first, "end game", "help")
    tour.reply(tour.newest("help"), "yes", "done")
    for text in ("stop", "start", "English", "daily"):
        tour.reply(first, text, "done")
    tour.new_game(CHLOE, ANNA)
    tour.new_game(ANNA, DORA)
    tour.reply(tour.newest("turn", to=CHLOE), "holiday 2 days", "done")
    club.wait(days=1)
    tour.reply(tour.newest("digest"), "take 2 red", "help")
    tour.reply(tour.newest("digest"), "nudge", "help")
    tour.reply(first, "not daily", "done")
    tour.reply(tour.newest("notice", to=BORIS), "end game", "help")
    tour.reply(tour.newest("help"), "yes", "game-over")
    tour.reply(first, "hint", "help")
    tour.reply(tour.newest("game-over", to=BORIS), f"say {TALK}", "talk")
    tour.reply(tour.newest("talk"), "rematch", "invite")
    tour.reply(tour.newest("invite"), "no", "lobby")

    for text in ("help", "new game"):
        ingest(fresh_mail(ANNA, text, Cc=f"{CHLOE}, {DORA}"), club.settings, club.now)
        club.run_jobs()
    tour.reply(tour.newest("help"), "yes", "invite")
    organisers_mail = tour.newest("done")
    tour.reply(tour.newest("invite", to=DORA), TALK, "help")
    tour.reply(tour.newest("invite", to=CHLOE), "yes", "done")
    for text in ("status", "resign", "start"):
        tour.reply(organisers_mail, text, "help")


def missed_turns(tour):
    club, anna, game = tour.club, tour.member(ANNA), tour.new_game(turn_time="2d")
    club.wait(days=30)
    for kind in ("reminder", "last-call", "timeout"):
        tour.newest(kind)
    assert club.table(game).status == "paused"
    for path in ("/", f"/games/{game}"):
        tour.get(anna, path)
    tour.reply(tour.newest("timeout", to=BORIS), "take 2 red", "help")
    tour.get(club, tour.link("timeout", "/back/", to=BORIS))
    tour.post(club, tour.link("timeout", "/back/", to=BORIS))
    tour.post(anna, f"/games/{game}/table/reclaim")
    tour.newest("notice", to=BORIS)


def forfeits_and_bounces(tour):
    club = tour.club
    for _game in range(2):
        tour.new_game(turn_time="2d", on_timeout="forfeit")
    club.wait(days=3)
    tour.newest("digest")
    tour.newest("game-over")
    tour.inbox.refusing |= {CHLOE: "550 5.1.1 No such user", OTHER: "452 4.2.2 Mailbox full"}
    games = [tour.new_game(address, DORA, turn_time="2d") for address in (CHLOE, OTHER)]
    club.wait(days=3, hours=3)
    dora = tour.member(DORA)
    for game in games:
        tour.newest("notice", game=game)
        tour.get(dora, f"/games/{game}")


def whole_game(tour):
    club, anna, boris, game = tour.club, tour.member(ANNA), tour.member(BORIS), tour.new_game()
    page = f"/games/{game}"
    while not club.table(game).ending:
        if club.position(game).goal_reached:
            tour.get(anna, page)
        club.play(game)
    assert any(club.position(game).hands[seat].nobles for seat in (0, 1)), "choose a deal in which a noble is won"
    for visitor, path in ((anna, page), (boris, page), (club, page), (anna, "/"), (anna, "/results")):
        tour.get(visitor, path)
    tour.get(club, f"{page}/review")
    assert club.post(f"{page}/review").status == 200
    club.run_reviews()
    review = tour.get(anna, f"{page}/review")
    again = tour.get(anna, next(link for link in review.links if "/review/" in link))
    for link in again.tree.css(".attempts a"):
        tour.get(anna, again.url + link.attributes["href"].partition("#")[0])
    for link in {link.partition("#")[0] for link in review.links if "/replay" in link}:
        tour.get(anna, link)
    tour.get(club, f"{page}/replay?turn=9&decks=1")
    for turn in range(0, club.position(game).turn, 7):
        tour.get(anna, f"{page}/replay/frame?turn={turn}")
    tour.get(anna, f"{page}/replay?turn={club.position(game).turn - 1}")
    tour.post(anna, f"{page}/what-if", 400, turn="999", seat="0")
    tour.post(anna, f"{page}/what-if", turn="10", seat="0", bot="easy")
    tour.post(anna, f"{page}/rematch")
    tour.get(boris, page)
    tour.get(boris, tour.link("invite", "/i/", to=BORIS))


def leagues(tour):
    club, anna, dora = tour.club, tour.member(ANNA), tour.member(DORA)
    usual = {"name": GAME, "table_size": "2", "turn_time": "2d", "on_timeout": "stand-in", "weekends_off": "yes"}
    tour.post(anna, "/leagues/new", 400, **usual)
    page = tour.post(anna, "/leagues/new", **usual, people=f"{BORIS} {CHLOE}", has_link="yes", plays="yes")
    join, home = re.search(r"/leagues/join/\w+", page.html)[0], page.url
    for visitor, link in ((club, join), (dora, join), (club, home), (anna, "/"), (club, tour.link("invite", "/l/"))):
        tour.get(visitor, link)
    tour.post(dora, join)
    tour.reply(tour.newest("invite", to=CHLOE), "no", "done")
    tour.reply(tour.newest("invite", to=BORIS), "yes", "done")
    tour.post(anna, f"{home}/start", form_id="1")
    tour.post(anna, f"{home}/start")
    tour.get(anna, f"{home}/rounds/1")
    for fixture in (1, 2):
        anna.post(f"{home}/rounds/1", fixture=fixture, ruling="draw")
    tour.post(anna, f"{home}/members", member="2", change="replace", address=OTHER)
    tour.post(dora, f"{home}/withdraw")
    tour.reply(tour.newest("league", to=ANNA), "status", "help")
    tour.post(anna, f"{home}/end")
    for path in ("", "/rounds/1", "/rounds/2", "/cross-table", "/members"):
        tour.get(anna, home + path)
    tour.post(anna, f"{tour.post(anna, f'{home}/next-season').url}/end")
    tour.post(anna, "/leaderboard", join="yes")
    tour.get(dora, "/leaderboard")

    page = f"/games/{tour.new_game(ANNA, BORIS, DORA, turn_time='2d')}"
    tour.post(anna, f"{page}/table/offer-pause", until=f"{club.now + timedelta(days=5):%F}")
    tour.get(dora, page)
    tour.get(club, link := tour.link("notice", "/confirm/", to=DORA))
    tour.post(club, link)
    tour.reply(tour.newest("notice", to=BORIS), "yes", "done")
    tour.get(dora, page)


def programs_and_channels(tour):
    club, anna = tour.club, tour.member(ANNA)
    tour.post(anna, "/settings/tokens", 400, name="")
    tour.post(anna, "/settings/tokens", program="yes")
    tour.post(anna, "/settings/tokens", name=GAME)
    tour.post(anna, "/settings/channels", 400, url="ω")
    tour.post(anna, "/settings/channels", url="http://127.0.0.1/1234")
    with patch.object(sender, "_deliver", lambda *_: {}):
        game = tour.new_game()
        tour.post(anna, "/settings/channels", test="1")
        for _wait in range(9):
            club.wait(hours=4)
    tour.newest("channel-off")
    for path in ("/settings/channels", f"/games/{game}/channels", f"/games/{game}"):
        tour.get(anna, path)


def uploads(tour):
    anna, game = tour.member(ANNA), tour.new_game()
    tour.club.play(game)
    tour.post(anna, f"/games/{game}/table/resign", sure="yes")
    record = json.loads(tour.get(anna, f"/games/{game}/record.json").html)
    tour.get(anna, "/records")
    tour.post(anna, "/records", 400)
    illegal = {"turns": [{"seat": 0, "move": {"buy": 90}}]}
    broken = [json.dumps(record | change) for change in ({"players": 9}, {"decks": "ω"}, {"nobles": []}, illegal)]
    for text in (" ", "{", "7", "[" * 99, f"{json.dumps(record)}\n" * 51, *broken):
        tour.upload(anna, text, 400)
    tour.upload(anna, json.dumps(record | {"name": "Α"}), 200)
    page = tour.upload(anna, "\n".join(json.dumps(record | {"name": name}) for name in "ΒΓ"), 200)
    uploaded = page.tree.css_first('[name="game"]').attributes["value"]
    tour.get(anna, f"/games/{uploaded}")
    tour.post(anna, "/records/remove", game=uploaded)


def trial_mailbox(tour):
    club = tour.club
    for path in ("/", "/mailbox", "/mailbox/newest"):
        tour.get(club, path)
    tour.get(club, "/mailbox", 403, headers={"Via": "1.1 proxy"})
    tour.get(club, "/mailbox/99", 404)
    tour.post(club, "/try")
    tour.get(club, "/mailbox")
    tour.get(club, "/mailbox/1")
    links = tour.get(club, "/mailbox/1/html").links
    tour.post(club, next(link for link in links if link.endswith("/take-red-red")))
    tour.post(club, "/sign-in", email=ANNA)


#: Each has an installation of its own, with these settings.
STAGES = {
    signing_in: {},
    error_pages: {},
    settings: {},
    lobby: {},
    table_actions: {},
    move_links: {},
    plans: {},
    replies: {"reply_address": "play@example.org"},
    requests_by_reply: {"reply_address": "play@example.org"},
    missed_turns: {"reply_address": "play@example.org"},
    forfeits_and_bounces: {"admins": DORA},
    whole_game: {},
    leagues: {"reply_address": "play@example.org"},
    programs_and_channels: {},
    uploads: {},
    trial_mailbox: {"mail_server": None},
}


@pytest.fixture(scope="module")
def language():
    return pseudo_language()


@pytest.fixture(scope="module")
def toured(language, tmp_path_factory):
    """Gives a stage's Tour, and runs the stage the first time that it is asked for."""
    get_template = Environment.get_template

    @cache
    def run(stage):
        def note_template(*arguments, **options):
            template = get_template(*arguments, **options)
            tour.templates.add(Path(template.filename).resolve())
            return template

        # A mail that can't be written is only logged.
        errors = BufferingHandler(capacity=1000)
        errors.setLevel(logging.ERROR)
        with closing(Club(tmp_path_factory.mktemp(stage.__name__), **STAGES[stage])) as club:
            tour = Tour(club)
            with (
                patch.object(languages, "_load", lambda code: language),
                request_finished.connected_to(tour.note_page, club.app),
                patch.object(Environment, "get_template", note_template),
                patch.object(logging.getLogger("splendor_pbem"), "handlers", [errors]),
            ):
                stage(tour)
            tour.note_mails()
        assert [errors.format(record) for record in errors.buffer] == []
        return tour

    return run


@pytest.mark.parametrize("stage", STAGES, ids=lambda stage: stage.__name__)
def test_no_english_is_left(toured, stage):
    tour, places = toured(stage), defaultdict(set)
    for place, text in tour.texts:
        for line in untranslated(GUESSED_NAME.sub("…", text), tour.typed):
            places[line].add(place)

    if places:
        report = sorted(f"{', '.join(sorted(found)[:3])}: {line[:200]}" for line, found in places.items())
        pytest.fail("\n".join([f"{len(report)} lines were not translated:", *report]), pytrace=False)


def test_the_tour_renders_every_template(toured):
    rendered = {path for stage in STAGES for path in toured(stage).templates}

    assert {path.resolve() for path in TEMPLATES.rglob("*.*") if path.parent.name != "host"} - rendered == set()


def test_the_tour_sends_every_kind_of_mail(toured):
    sent = {mail.kind for stage in STAGES for mail in toured(stage).inbox.mails}

    assert {*KINDS, "digest"} - sent == set()


def test_every_message_that_is_shown_is_extracted_for_translators(toured, language):
    for stage in STAGES:
        toured(stage)
    asked = language.translations.asked

    assert asked
    assert [(context, text) for context, text in asked if catalogue().get(text, context) is None] == []


def test_the_pseudo_language_changes_only_the_words():
    message = _('<a href="%(url)s">Buy</a>&nbsp;%(card)s, 5%%', url="/to", card="2B")

    assert pseudo_language().show(message) == '<a href="/to">Βθυ</a>&nbsp;2B, 5%'


@pytest.mark.parametrize(
    ("html", "found"),
    [
        ("<p>Βθυ 2B or 3C</p>", "Βθυ … or …"),
        ("<p>3 ψαρδs</p>", "3 ψαρδs"),
        ("<p>Splendor rules</p>", "… rules"),
        ("<p>take</p>", "take"),
        ("<p>“never typed”</p>", "“never typed”"),
        ("<title>Rules</title>", "Rules"),
        ("<p hidden>red</p>", "red"),
        ("<template><p>Copied</p></template>", "Copied"),
        ('<nav aria-label="Site"></nav>', "Site"),
        ('<input placeholder="Name">', "Name"),
        ('<select><optgroup label="Buy"></optgroup></select>', "Buy"),
    ],
)
def test_an_english_word_is_noticed(html, found):
    assert untranslated(visible_text(html), typed=["buy 9z"]) == [found]


def test_what_is_never_translated_is_allowed():
    html = """<style>p { color: red }</style><a class="brand" href="/rules">Splendor <i>by email</i></a>
        <p>2B R1 N3 ▲, ada@example.org https://example.org/m/key 13:00 UTC “buy 9z”</p><p>America/New York</p>
        <p>take white blue red return 2 green</p><p>buy 2b pay 1 gold noble n1</p><p translate="no">say</p>"""

    assert untranslated(visible_text(html), typed=["buy 9z"]) == []
