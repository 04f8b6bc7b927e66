"""Each player has their own language."""

import re
from random import Random

import pytest

from splendor_pbem.board.examples import as_typed
from splendor_pbem.i18n.languages import language_for
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import answer_to, say
from tests.support.scenes import eager_move


def language_of(page):
    return re.search('<html lang="([a-z]+)', page.html)[1]


def language_of_mail(mail):
    return mail["Content-Language"][:2]


@pytest.mark.parametrize(
    ("asked", "used"),
    [("de-AT,de;q=0.9", "de"), ("it,fr;q=0.8,en;q=0.5", "fr"), ("zh-TW", "zh"), ("it", "es"), ("fr;q=0", "es")],
)
def test_a_visitor_gets_the_browsers_language_or_the_default(make_club, asked, used):
    assert language_of(make_club(default_language="es").open("/rules", headers={"Accept-Language": asked})) == used


def test_a_new_player_starts_with_the_browsers_language_and_a_stranger_cannot_change_it(club):
    for asked in ("fr", "de"):
        browser = club.visitor()
        browser.client.environ_base["HTTP_ACCEPT_LANGUAGE"] = asked
        browser.press("/sign-in", email=ADA)
        club.run_jobs()
        page = browser.press(club.inbox.mails[-1].links[0])

        assert (language_of_mail(club.inbox.mails[-1]), language_of(page)) == ("fr", "fr")


def test_an_invitee_gets_the_organisers_choice_unless_they_have_their_own(club):
    club.signed_in(CY)

    club.signed_in(ADA, "Ada").press("/new", people=f"{BO}, {CY}", language="zh")
    club.run_jobs()

    assert [language_of_mail(club.inbox.one("invite", to=each)) for each in (BO, CY)] == ["zh", "en"]
    assert language_of(club.open(club.inbox.one("invite", to=BO).links[0])) == "zh"


def test_the_language_is_changed_from_a_mailed_links_page_for_its_mails_too(club):
    board, browser = club.turn_mail(game := club.new_game()).board, club.visitor()

    page = browser.press(next(link for link in browser.open(board).links if "/language" in link), "Deutsch")
    club.play(game)
    club.play(game)

    assert (page.url, language_of(page), language_of(browser.open("/rules"))) == (board, "de", "de")
    assert [language_of_mail(mail) for mail in club.inbox.find("turn")] == ["en", "en", "de"]


@pytest.mark.slow
def test_four_players_play_one_game_by_reply_in_four_languages(make_club):
    club, names = (
        make_club(reply_address="play@example.org"),
        {"de": "Deutsch", "es": "espanol", "fr": "French", "zh": "中文"},
    )
    game = club.new_game(ADA, BO, CY, DI)
    while not (position := club.position(game)).over:
        code, mail = list(names)[position.mover], club.turn_mail(game)
        if position.round == 1:
            mail = answer_to(club, mail, names[code], "done")
        assert language_of_mail(mail) == code

        say(club, mail, language_for(code).show(as_typed(eager_move(position, Random(position.turn)), position)))

        assert club.table(game).turn == position.turn + 1

    assert [language_of_mail(club.inbox.one("game-over", to=each)) for each in (ADA, BO, CY, DI)] == list(names)
    assert club.inbox.find("help") == []
