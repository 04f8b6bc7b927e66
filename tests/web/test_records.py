import json
from io import BytesIO

import pytest

from splendor_pbem.rules import Departure, record_to_json, replay
from splendor_pbem.services.accounts import personal_data
from splendor_pbem.services.history import records, results, reviews
from splendor_pbem.web.records import UPLOAD_RECORDS
from tests.support.club import ADA, BO, resign
from tests.support.positions import a_random_game

GAME = a_random_game(3, 1)[0]._replace(names=("Ada", "<b>Bo</b>", "Cy"))


def written(record=GAME):
    return record_to_json(record, replay(record).result)


def upload(visitor, saved):
    saved = saved if isinstance(saved, bytes) else json.dumps(saved).encode()
    return visitor.press("/records", "Upload", file=(BytesIO(saved), "game.json"))


def id_at(page):
    return page.url.split("/games/")[1].split("/")[0]


def what_if(visitor, game, **fields):
    token = visitor.open("/settings").form()[1]["csrf_token"]
    return visitor.post(f"/games/{game}/what-if", csrf_token=token, **{"turn": 10, "seat": 1, "bot": "easy"} | fields)


@pytest.mark.parametrize(
    "record",
    [
        GAME,
        GAME._replace(left=(Departure(1, 4, "resigned"),)),
        GAME._replace(turns=GAME.turns[:7], left=(Departure(0, 0, "forfeited"), Departure(2, 7, "resigned"))),
        GAME._replace(turns=GAME.turns[:7], unscored=True),
        GAME._replace(turns=(), unscored=True, name="M" * 200),
    ],
    ids=["whole", "one-left", "abandoned", "unscored", "no-turns"],
)
def test_a_record_comes_out_as_it_went_in(any_club, record):
    club = any_club
    page = upload(club.signed_in(ADA), written(record))
    club.run_jobs()

    assert json.loads(club.open(f"/games/{id_at(page)}/record.json").html) == written(record)
    assert club.open(f"/games/{id_at(page)}").status == 200
    assert [mail["X-Splendor-Mail"] for mail in club.inbox.mails] == ["sign-in"]
    assert club.differences() == []


def test_a_large_file_from_a_windows_editor_is_read(club):
    saved = json.dumps(written(), indent=12).replace("\n", "\r\n").encode("utf-16")
    assert len(saved) > club.app.config["MAX_CONTENT_LENGTH"]

    assert club.record(id_at(upload(club.signed_in(ADA), saved))) == written()


def test_an_address_among_the_names_is_not_kept(club):
    page = upload(club.signed_in(ADA), written(GAME._replace(names=("bo@example.org", "", "Cy"))))

    assert club.record(id_at(page))["names"] == ["bo", "Player 2", "Cy"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([written(), written() | {"turns": written()["turns"][1:]}], "Record 2 (“Game 1”): Turn 1: It is player 1"),
        ([written(GAME._replace(turns=GAME.turns[:5]))], "has not ended: the record stops before turn 6"),
        ([written()] * (UPLOAD_RECORDS + 1), f"can hold {UPLOAD_RECORDS} records"),
        ([], "The file is empty."),
        ([written() | {"result": {"points": [1, 2, 3]}}], "“result.points” is [1, 2, 3], but the turns give ["),
        ([written() | {"result": {"winners": [0, 1, 2]}}], "“result.winners” is [0, 1, 2], but the turns give ["),
        ([written() | {"result": "Ada won"}], "“result” must be an object"),
        ([written() | {"turns": [], "ended": "unscored"}], "has a “result”, but its game ended with no score"),
    ],
    ids=["broken", "running", "too-many", "empty", "points", "winners", "no-object", "unscored"],
)
def test_a_file_with_any_fault_stores_nothing(club, lines, cause):
    ada = club.signed_in(ADA)
    before = club.dump()

    page = upload(ada, "\n".join(map(json.dumps, lines)).encode())

    assert (page.status, cause in page.text) == (400, True)
    assert club.dump() == before


def test_an_upload_is_removed_by_its_owner_alone_and_with_their_account(any_club):
    club = any_club
    ada, bo = club.signed_in(ADA), club.signed_in(BO)
    upload(bo, written())
    older, newer = id_at(upload(ada, written())), id_at(upload(ada, written()))
    reviews.request_review(newer, "", club.now)

    assert bo.press("/records", "Remove", game=newer, sure="yes").status == 403
    ada.press(ada.press("/records", "Remove"), "Remove")
    assert [club.open(f"/games/{game}").status for game in (older, newer)] == [200, 404]
    assert personal_data.export_data(club.player(ADA), club.now)["uploads"] == [written()]
    personal_data.erase(club.player(ADA), club.now)
    assert club.open(f"/games/{older}").status == 404


def test_a_what_if_game_outlives_its_upload_with_no_link_to_it_and_is_still_not_counted(club):
    ada = club.signed_in(ADA)
    parent = id_at(upload(ada, written()))
    game = id_at(what_if(ada, parent))

    records.remove_upload(club.player(ADA), parent)

    page = ada.open(f"/games/{game}")
    assert (parent in page.html, "This what-if game is unrated" in page.text) == (False, True)
    resign(club, game, 1)
    club.run_jobs()
    shown = ada.open("/results").text
    assert "You have not finished a scored game yet. What-if games are not counted." in shown
    assert "what-if, not counted" in shown


@pytest.mark.slow
def test_a_what_if_game_goes_on_from_its_turn_and_counts_for_nothing(any_club):
    club = any_club
    ada = club.signed_in(ADA)
    parent = id_at(upload(ada, written()))

    page = what_if(ada, parent)
    game = id_at(page)

    assert id_at(what_if(ada, parent)) == game
    assert club.position(game) == replay(GAME).positions[10]
    assert "Your turn" in page.text
    assert page.link("how that game went on").endswith(f"/{parent}/replay?turn=10")
    assert [seat.bot for seat in club.table(game).seats] == ["easy", None, "easy"]
    club.run_jobs()
    club.play_out(game)
    own = results.results_of(club.player(ADA))
    assert (len(own.finished), own.played, own.rivalries, len(own.ratings)) == (1, 0, (), 1)
    assert club.record(parent) == written()
    assert club.differences() == []


@pytest.mark.parametrize(
    "fields", [{"turn": len(GAME.turns)}, {"turn": 9999}, {"turn": "x"}, {"seat": 3}, {"bot": "x"}]
)
@pytest.mark.slow
def test_a_what_if_game_needs_a_turn_a_seat_and_a_bot_that_exist(club, fields):
    ada = club.signed_in(ADA)

    assert what_if(ada, id_at(upload(ada, written())), **fields).status == 400


def test_a_running_game_has_no_what_if_since_that_would_show_its_decks(club):
    assert what_if(club.signed_in(ADA), club.new_game(), turn=0).status == 403
