from concurrent.futures import ThreadPoolExecutor

import pytest

from splendor_pbem.rules import Gems
from tests.support.club import ADA, BO, CY, DI


@pytest.mark.parametrize("players", [(ADA, BO), (ADA, "bot:medium", CY, DI)], ids=["two", "four"])
@pytest.mark.slow
def test_a_whole_game_is_played_by_links(any_club, players):
    club = any_club
    game = club.new_game(*players)

    club.play_out(game)

    record, people = club.record(game), [player for player in players if "@" in player]
    by_people = [number for number, turn in enumerate(record["turns"], 1) if turn["by"] == "player"]
    assert [mail.turn for mail in club.inbox.find("turn")] == by_people
    assert sorted(mail.to for mail in club.inbox.find("game-over")) == people
    assert max(record["result"]["points"]) >= 15
    assert club.open(f"/games/{game}/record.json").status == 200
    assert club.differences() == []


def test_a_scanner_that_opens_every_link_changes_nothing(club):
    game = club.new_game()

    for link in club.turn_mail(game).links:
        assert club.open(link, "HEAD").status == club.open(link).status == 200
    club.run_jobs()

    assert club.record(game)["turns"] == []
    assert len(club.inbox.mails) == 1


def test_after_a_move_the_player_sees_the_board_and_who_is_next(club):
    page = club.play(club.new_game(), "take-white-blue-red")

    assert "You took white, blue and red" in page.text
    assert "Bo is next" in page.text


def test_each_cards_accessible_name_starts_with_its_slot(club):
    cards = club.open(club.turn_mail(club.new_game()).board).tree.css(".slot .card")

    assert [card.attributes["aria-label"].split()[0] for card in cards] == [
        level + column for level in "321" for column in "ABCD"
    ]


def test_a_double_press_plays_once_and_another_move_is_told_what_was_played(club):
    game = club.new_game()
    action, fields = club.open(club.turn_mail(game).actions["take-red-red"]).form()

    first, again = club.post(action, **fields), club.post(action, **fields)
    second = club.post(action.replace("red", "blue"), **fields)

    assert len(club.record(game)["turns"]) == 1
    assert (again.status, again.text) == (200, first.text)
    assert second.status == 409
    assert "already been played" in second.text
    assert "You took 2 red" in second.text


def test_of_links_pressed_at_once_exactly_one_plays(any_club):
    club = any_club
    game = club.new_game()
    links = list(club.turn_mail(game).actions.values())[:8]

    with ThreadPoolExecutor(8) as pool:
        statuses = sorted(page.status for page in pool.map(lambda link: club.visitor().post(link), links))
    club.run_jobs()

    assert statuses == [200] + [409] * 7
    assert len(club.record(game)["turns"]) == 1
    assert len(club.inbox.find("turn", turn=2)) == 1


def test_a_link_from_an_earlier_round_does_not_play_in_this_one(club):
    game = club.new_game()
    old = club.turn_mail(game).actions["reserve-deck-1"]
    club.play(game)
    club.play(game)

    page = club.post(old)

    assert page.status == 409
    assert "your turn again" in page.text
    assert len(club.record(game)["turns"]) == 2


def test_no_changed_letter_of_a_key_is_accepted(any_club):
    club = any_club
    game = club.new_game()
    key = club.turn_mail(game).board.rpartition("/")[2]
    forged = [key[:at] + ("b" if key[at] == "a" else "a") + key[at + 1 :] for at in range(len(key))]

    for token in [*forged, key[:-1], key + "a", "%00", "é" * 32]:
        page = club.post(f"/m/{token}/take-red-red")
        assert (page.status, "damaged" in page.text) == (404, True), token
    assert club.record(game)["turns"] == []


def test_a_key_ignores_letter_case(club):
    game = club.new_game()
    key = club.turn_mail(game).board.rpartition("/")[2]

    assert club.post(f"/m/{key.upper()}/TAKE-RED-RED").status == 200
    assert len(club.record(game)["turns"]) == 1


@pytest.mark.parametrize(
    ("action", "fields", "cause"),
    [
        ("take-gold-gold", {}, "Gold can’t be taken"),
        ("pass", {}, "only when nothing else is possible"),
        ("take-red-blue", {}, "three different colours"),
        ("buy-999", {}, "is not a card"),
        ("dance", {}, "is not a move"),
        ("take-red-red", {"return": "1 red"}, "only when you would hold more than 10"),
        ("take-red-red", {"noble": "\0"}, "is not a noble"),
    ],
)
def test_an_illegal_move_names_its_cause_and_offers_the_legal_ones(club, action, fields, cause):
    game = club.new_game()
    board = club.turn_mail(game).board

    page = club.post(f"{board}/{action}", **fields)

    assert page.status == 400
    assert cause in page.text
    assert f"{board}/take-red-red" in page.links
    assert club.record(game)["turns"] == []


def test_the_tokens_that_the_player_picks_are_the_ones_that_go_back(club):
    game = club.new_game(ADA, BO, CY, DI)
    for _ in range(3):
        club.play(game, "take-white-blue-green")
        for _ in range(3):
            club.play(game, "reserve-deck-1")
    page = club.open(club.turn_mail(game).actions["take-green-red-black"])
    assert "2 must go back" in page.text

    club.press(page, **{"return": "2 white"})

    assert club.position(game).hands[0].tokens == Gems(white=1, blue=3, green=4, red=1, black=1)


def test_an_old_link_shows_the_public_board_and_mails_a_fresh_link_to_the_owner_once(club):
    game = club.new_game()
    old = club.turn_mail(game).board
    for _ in range(3):
        club.play(game)
    page = club.open(old)
    assert "as a spectator" in page.text

    assert "on its way" in club.press(page, "link").text
    assert "in the last ten minutes" in club.press(old, "link").text
    club.run_jobs()

    assert "Bo is next" in club.open(club.inbox.one("board", to=ADA).board).text


def test_a_fresh_link_on_ones_own_turn_is_the_turn_mail_again(club):
    game = club.new_game()
    old = club.turn_mail(game).board
    club.play(game)
    club.play(game)

    club.press(old, "link")
    club.run_jobs()

    assert len(club.inbox.find("turn", turn=3, to=ADA)) == 2


def test_pages_keep_keys_out_of_referers_and_frames(club):
    headers = club.open(club.turn_mail(club.new_game()).board).headers

    assert headers["Referrer-Policy"] == "strict-origin"
    assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]


def test_a_link_survives_a_full_stop_and_one_that_was_cut_short_says_so(club):
    link = club.turn_mail(club.new_game()).actions["take-white-blue-green"]

    assert "cut short" in club.open(link[:-3]).text
    assert "You took white, blue and green" in club.press(link + ".").text


@pytest.mark.parametrize("typed", ["take 2 red", "maybe two rubies?"])
def test_a_clear_or_likely_move_in_the_box_leads_to_its_confirm_page(club, typed):
    game = club.new_game()

    page = club.visitor().press(club.turn_mail(game).board, "Show this move", move=typed)

    assert "take-red-red" in page.url
    assert club.record(game)["turns"] == []
