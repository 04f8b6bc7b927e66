import json
import re

import pytest

from splendor_pbem.services.core import limits
from tests.support.club import ADA, BO, CY


def link_for(club, address, **typed):
    club.visitor().press("/sign-in", email=address, **typed)
    club.run_jobs()
    return club.inbox.find("sign-in")[-1].links[0]


def is_signed_in(visitor):
    return "Sign out here" in visitor.open("/settings").buttons


def test_a_link_outlives_a_scanner_works_once_and_leads_back(any_club):
    club = any_club
    ada, scanner, thief = club.visitor(), club.visitor(), club.visitor()
    ada.press(ada.open("/results"), email=" Ada@Example.ORG ")
    club.run_jobs()
    link = club.inbox.one("sign-in", to=ADA).links[0]
    scanner.open(link)
    stolen = thief.open(link)

    assert ada.press(link).url.endswith("/results")

    assert "has been used" in thief.press(stolen).text
    assert [is_signed_in(each) for each in (ada, scanner, thief)] == [True, False, False]


def test_a_link_lasts_half_an_hour_and_then_offers_a_new_one(club):
    link = link_for(club, ADA, next="/results")
    club.wait(minutes=31)

    page = club.open(link)

    assert page.form("sign-in link")[1]["next"] == ["/results"]


@pytest.mark.parametrize("target", ["//evil.example.org", "https://evil.example.org", "/\\evil.example.org", "/\t/x"])
def test_a_sign_in_never_leads_off_the_site(club, target):
    assert club.press(link_for(club, ADA, next=target)).url == f"{club.url}/"


def test_the_answer_does_not_tell_who_has_an_account(club):
    club.signed_in(ADA)

    known, unknown = (club.press("/", "sign-in", email=each).html.replace(each, "") for each in (ADA, BO))

    assert known == unknown


def test_a_wrong_address_is_named_and_kept(club):
    page = club.press("/", "sign-in", email="ada@example")

    assert (page.status, "not an email address" in page.text) == (400, True)
    assert page.form()[1]["email"] == ["ada@example"]


def test_sign_in_mail_is_limited_by_address_and_by_client(any_club):
    club = any_club
    pages = [club.visitor().press("/", "sign-in", email=ADA) for _ in range(6)]
    assert [page.status for page in pages] == [200] * 5 + [429]
    assert 0 < int(pages[-1].headers["Retry-After"]) <= 900

    statuses = [club.press("/", "sign-in", email=f"p{number}@example.org").status for number in range(30)]

    assert statuses.count(200) == limits.SIGN_INS_FROM_CLIENT.most - 5


def test_behind_a_proxy_each_visitor_has_their_own_limit_and_cookies_are_secure(make_club):
    club = make_club(base_url="https://splendor.example.org", organisers="anyone")
    home = club.open("/")
    action, fields = home.form("sign-in")

    def ask(number, forwarded_for):
        data = fields | {"email": f"p{number}@example.org"}
        return club.open(action, "POST", data=data, headers={"X-Forwarded-For": forwarded_for}).status

    assert [ask(number, f"10.0.0.{number}, 192.0.2.1") for number in range(31)][-1] == 429
    assert ask(99, "192.0.2.2") == 200
    assert re.match(r"__Host-.*Secure; HttpOnly", home.headers["Set-Cookie"])


def test_a_form_without_its_token_does_nothing(club):
    ada = club.signed_in(ADA)

    assert ada.post("/settings/erase", sure="yes").status == 400
    assert is_signed_in(ada)


def test_a_move_link_is_no_sign_in_but_mails_one_that_leads_to_the_game(club):
    game = club.new_game()
    club.press(club.play(game), "Email me a sign-in")
    club.run_jobs()
    assert not is_signed_in(club)

    page = club.press(club.inbox.one("sign-in", to=ADA).links[0])

    assert page.url.endswith(f"/games/{game}")
    assert "Save notes" in page.buttons


def test_signing_out_everywhere_ends_every_sign_in_and_unused_link(club):
    phone, laptop = club.signed_in(ADA), club.signed_in(ADA)
    unused = link_for(club, ADA)

    phone.press("/settings", "everywhere")

    assert not is_signed_in(phone)
    assert not is_signed_in(laptop)
    assert club.open(unused).status == 409


def test_a_confirmed_new_address_keeps_the_seat_and_ends_the_old_links(any_club):
    club = any_club
    game = club.new_game()
    ada, old = club.signed_in(ADA), club.turn_mail(game).board
    ada.press("/settings", "confirmation", address=CY)
    club.run_jobs()
    link = club.inbox.one("confirm-address", to=CY).links[0]
    assert club.press(link, old_address=BO).status == 400
    assert club.open(old).status == 200

    ada.press(link)
    club.run_jobs()

    assert club.open(old).status == 404
    assert club.turn_mail(game).to == CY
    assert is_signed_in(ada)
    club.play(game)


def test_settings_are_saved_and_a_refused_form_keeps_what_was_typed(club):
    ada = club.signed_in(ADA)
    ada.press("/settings", "hours", zone="Asia/Tokyo", quiet_from="22:00", quiet_until="07:30")
    ada.press("/settings", "holiday", days="3")
    ada.press("/settings", "Save your email settings", topic=["turns"])

    refused = ada.press("/settings", "Save your name", name="x" * 41)

    assert (refused.status, refused.form("Save your name")[1]["name"]) == (400, ["x" * 41])
    assert "Friday 6 March, 21:00 Tokyo time" in refused.text
    saved = json.loads(ada.open("/settings/my-data.json").html)["settings"]
    assert (saved["quiet_until"], saved["holiday_days_left"], saved["topics"]) == ("07:30:00", 27, ["turns"])


@pytest.mark.slow
def test_erasing_leaves_the_others_a_game_that_replays_and_nothing_of_the_player(any_club):
    club = any_club
    game = club.new_game(ADA, BO, CY)
    ada = club.signed_in(ADA, "Zelda")
    ada.press(f"/games/{game}", "Save notes", notes="my secret plan")
    link = club.turn_mail(game).board
    club.press(club.turn_mail(game).actions["take-red-red"], say="good luck all")
    data = json.loads(ada.open("/settings/my-data.json").html)["games"][0]
    assert (data["notes"], data["talk"][0]["text"], data["record"]) == ("my secret plan", "good luck all", None)

    ada.press("/settings", "Erase", sure="yes")
    club.run_jobs()
    club.play_out(game)

    assert (is_signed_in(ada), club.open(link).status) == (False, 404)
    assert "Former player" in club.open(f"/games/{game}/replay?turn=1").text
    assert not re.search("Zelda|Ada|ada@|secret plan|good luck", club.dump())
    assert club.differences() == []


def test_an_address_whose_owner_never_came_is_forgotten(any_club):
    club = any_club
    link_for(club, ADA)
    club.signed_in(BO)

    club.wait(days=2)

    assert (ADA in club.dump(), BO in club.dump()) == (False, True)


def test_one_stranger_cannot_lock_somebody_out_for_the_day(club):
    for _ in range(8):
        for _ in range(5):
            club.press("/", "sign-in", email=ADA)
        club.wait(minutes=15)
    action, fields = club.open("/").form("sign-in")

    page = club.open(action, "POST", data=fields | {"email": ADA}, environ_base={"REMOTE_ADDR": "192.0.2.9"})

    assert page.status == 200
