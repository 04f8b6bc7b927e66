import json
import re
from random import Random

import pytest

from splendor_pbem.rules import Deal
from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.lobby import host_games
from tests.support.club import ADA, BO


@pytest.mark.slow
def test_the_record_opens_only_once_the_game_is_over(club):
    game = club.new_game()
    assert club.open(f"/games/{game}/record.json").status == 403

    club.play_out(game)

    record = club.open(f"/games/{game}/record.json").html
    assert json.loads(record) == club.record(game)
    assert "@" not in record


@pytest.mark.parametrize(("asked", "onward"), [("0", 1), ("1", 2), ("-4", 1), ("x", 1), ("", 1), ("9" * 5000, 1)])
@pytest.mark.slow
def test_every_replay_address_opens_and_leads_on(club, asked, onward):
    game = club.new_game()
    club.play(game)
    club.play(game)

    page = club.open(f"/games/{game}/replay?turn={asked}")

    assert page.status == 200
    assert any(re.search(rf"turn={onward}\b", link) for link in page.links)


@pytest.mark.parametrize("path", ["/games/nothing", "/games/%00/replay", "/games/é/record.json", "/nowhere"])
def test_what_does_not_exist_is_a_page_that_says_so(any_club, path):
    page = any_club.open(path)

    assert (page.status, "Page not found" in page.text) == (404, True)


def test_games_that_differ_only_in_hidden_cards_look_the_same(club):
    deal = Deal.shuffled(2, Random(5))
    twin = deal._replace(decks=tuple(deck[:4] + deck[:3:-1] for deck in deal.decks))
    seen = []
    for each in (deal, twin):
        game = host_games.start_game(Setup((read_entrant(ADA), read_entrant(BO)), "Twins", None, deal=each), club.now)
        club.run_jobs()
        own = club.play(game, "reserve-deck-3").html
        mail = club.turn_mail(game)
        links = (mail.board, mail.actions["reserve-deck-1"], f"/games/{game}", f"/games/{game}/replay?turn=1")
        texts = [own, mail["Subject"], mail.text, mail.html, *(club.open(link).html for link in links)]
        seen.append([re.sub(rf"{game}|[a-z2-7]{{32}}|(csrf_token|form_id).*", "", text) for text in texts])

    assert seen[0][0] != seen[1][0]
    assert seen[0][1:] == seen[1][1:]


def test_names_stay_text(club):
    name = '<i>Zoë</i> & "Gems" {{7*191}}'
    game = club.new_game(f'"<b>Al</b>" <{ADA}>', BO, name=name)

    for page in (club.open(f"/games/{game}"), club.open(club.turn_mail(game).board)):
        assert name in page.text
        assert "<b>Al</b>" in page.text


def test_healthz_gives_the_age_of_the_sweep_and_of_stuck_mail(club):
    club.inbox.stop()
    club.new_game()
    club.wait(seconds=90)

    assert json.loads(club.open("/healthz").html) == {
        "database": "up",
        "last_sweep_age": 0,
        "oldest_unsent_mail_age": 90,
    }


def test_while_the_database_is_down_pages_say_so_and_a_move_can_be_made_again(make_club, postgres):
    club = make_club(database_url=postgres.new_database())
    game = club.new_game()
    link = club.turn_mail(game).actions["take-red-red"]

    postgres.kill()
    try:
        assert club.open("/healthz").status == club.post(link).status == 503
    finally:
        postgres.start()

    assert club.post(link).status == 200
