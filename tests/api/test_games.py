import os
import subprocess
import sys
from random import Random

import pytest

from splendor_pbem.api import routing
from splendor_pbem.cli.logs import without_keys
from splendor_pbem.rules import legal_actions, new_game, play, position_from_json, position_to_json, with_defaults
from splendor_pbem.services.accounts import personal_data
from splendor_pbem.services.admin import repairs
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant
from splendor_pbem.services.leagues import organising
from tests.support.api import Program
from tests.support.club import ADA, BO, CY
from tests.support.programs import wait_for
from tests.support.pseudo_language import ROOT

TAKE = {"take": ["red", "red"]}


def problem(answer):
    assert answer.mimetype == "application/problem+json"
    return answer.status_code, answer.json["code"]


def test_a_game_from_the_invitation_to_the_rematch(any_club):
    club = any_club
    ada, bo = Program(club, ADA), Program(club, BO)
    made = ada.post("/games", players=[BO], name="Opal", turn_time="none")
    game = f"/games/{made.json['id']}"
    assert (made.status_code, [each["invited"] for each in bo.get("/games").json["games"]]) == (201, [True])
    bo.post(f"{game}/invitation", accept=True)

    assert [len(each.get("/games?waiting=true").json["games"]) for each in (ada, bo)] == [1, 0]
    assert [ada.post(f"{game}/moves", turn=1, move=TAKE, say="Hi").json["turn"] for _ in range(2)] == [2, 2]
    assert problem(ada.post(f"{game}/moves", turn=1, move={"reserve_deck": 1})) == (409, "turn_played")
    assert problem(bo.post(f"{game}/moves", turn=7, move=TAKE)) == (409, "turn_differs")
    assert problem(bo.post(f"{game}/moves", turn=2, move=TAKE)) == (422, "take_pair")
    assert ada.post(f"{game}/undo", turn=1).json["your_turn"]
    bo.post(f"{game}/talk", say="Ho")
    assert [each["text"] for each in ada.get(f"{game}/talk").json["talk"]] == ["Hi", "Ho"]
    assert problem(ada.get(f"{game}/record"))[0] == 403

    assert bo.post(f"{game}/resign").json["places"] == [1, 2]
    assert ada.get(f"{game}/record").json["result"]["winners"] == [0]
    assert ada.get("/games?status=over").json["games"][0]["name"] == "Opal"
    assert [each.post(f"{game}/rematch").json["status"] for each in (ada, bo)] == ["inviting", "running"]


def test_a_card_from_a_deck_shows_only_to_its_owner_and_anothers_game_does_not_exist(club):
    game, ada, bo, cy = f"/games/{club.new_game()}", *(Program(club, each) for each in (ADA, BO, CY))

    ada.post(f"{game}/moves", turn=1, move={"reserve_deck": 2})

    own, theirs = (each.get(game).json["position"]["hands"][0]["reserved"][0] for each in (ada, bo))
    assert (own["id"] is not None, theirs) == (True, {"id": None, "level": 2, "secret": True})
    assert cy.get(game).json == cy.get("/games/none").json == cy.post(f"{game}/resign").json
    assert {problem(cy.get(f"{game}/{part}"))[0] for part in ("talk", "record", "review")} == {404}


def test_a_position_comes_back_from_json_as_its_seat_saw_it():
    position, random = new_game(3, seed=1), Random(1)
    for _ in range(90):
        seen = position.seen_by(random.randrange(3))
        assert position_from_json(position_to_json(seen)) == seen
        position = play(position, with_defaults(position, random.choice(legal_actions(position))))


def test_a_client_waits_with_its_etag(club):
    game, bo = club.new_game(), Program(club, BO)
    tags = {path: bo.get(path).headers["ETag"] for path in ("/games?waiting=true", f"/games/{game}")}

    def statuses():
        return {bo.get(path, headers={"If-None-Match": tag}).status_code for path, tag in tags.items()}

    assert statuses() == {304}
    club.play(game)
    assert statuses() == {200}


def test_lists_are_paged(any_club):
    club = any_club
    games, ada, after, seen = [club.new_game() for _ in range(5)], Program(club, ADA), 0, []
    club.play(games[1])

    while after is not None:
        page = ada.get(f"/games?waiting=true&limit=3&after={after}").json
        after, seen = page["next"], [*seen, [each["id"] for each in page["games"]]]

    assert seen == [[games[0], *games[2:4]], games[4:]]


def test_a_leagues_standings(club):
    league = organising.organise_as_host(
        LeagueSetup("Cup"), list(map(read_entrant, (ADA, BO))), None, club.now, starts=True
    )
    ada = Program(club, ADA)

    assert [each["id"] for each in ada.get("/leagues").json["leagues"]] == [league]
    assert {each["name"]: each["you"] for each in ada.get(f"/leagues/{league}").json["standings"]} == {
        "Ada": True,
        "Bo": False,
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 400),
        (b'{"turn": 1, "move": {"take": ["\xff"]}}', 400),
        (b"[" * 5000, 422),
        (b" " * 10_001, 413),
        (b'{"x": 1}', 422),
    ],
)
def test_a_bad_body_is_a_problem(club, body, status):
    assert problem(Program(club, ADA).call("POST", f"/games/{club.new_game()}/moves", data=body))[0] == status


def test_a_wrong_address_and_too_many_requests_are_problems(club, monkeypatch):
    ada = Program(club, ADA)
    assert (problem(ada.get("/nowhere"))[0], problem(ada.call("PUT", "/me"))[0]) == (404, 405)
    monkeypatch.setattr(routing, "REQUESTS_A_MINUTE", 2)

    answers = [ada.get("/me") for _ in range(3)]

    assert ([each.status_code for each in answers], answers[2].headers["Retry-After"]) == ([200, 200, 429], "60")
    assert Program(club, BO).get("/me").status_code == 200


@pytest.mark.parametrize("how", ["revoke", "everywhere", "erase", "block"])
def test_a_token_is_shown_once_stored_hashed_and_can_be_ended(club, how):
    ada = club.signed_in(ADA)
    form = ada.open("/settings/tokens")
    token = ada.press(form, "Make a token", name="My bot").tree.css_first("#token").attributes["value"]
    program = Program(club, token=token)
    assert program.get("/me").json["address"] == ADA
    assert token[4:] not in club.dump() + ada.press(form, "Make a token", name="My bot").html + without_keys(token)
    assert (
        "Settings"
        not in club.open("/settings", headers={"Authorization": f"Bearer {token}"}).tree.css_first("h1").text()
    )

    {
        "revoke": lambda: ada.press("/settings/tokens", "Revoke"),
        "everywhere": lambda: ada.press("/settings", "Sign out everywhere"),
        "erase": lambda: personal_data.erase(club.player(ADA), club.now),
        "block": lambda: repairs.block(ADA, club.now),
    }[how]()

    assert problem(program.get("/me")) == (401, "api_token_needed")


def test_the_table_sees_that_a_player_is_a_program(club):
    game = club.new_game()

    club.signed_in(ADA).press("/settings/tokens", "Mark my account")

    assert "program" in club.signed_in(BO).open(f"/games/{game}").html
    assert [each["program"] for each in Program(club, BO).get(f"/games/{game}").json["players"]] == [True, False]


def test_the_example_bot_accepts_and_plays_a_whole_game(product):
    game = product.serve().run("new", ADA, "bot:easy", "--turn-time", "none").stdout.strip()
    token = product.run("token", ADA).stdout.strip()
    environment = os.environ | {"SPLENDOR_TOKEN": token, "PAUSE": "0.1", "NO_PROXY": "*"}

    with subprocess.Popen([sys.executable, ROOT / "docs/example_bot.py", product.url], env=environment) as bot:
        try:
            wait_for(lambda: bot.poll() is not None or product.inbox.find("game-over"), "the end", 180)
        finally:
            bot.kill()

    assert {turn["by"] for turn in product.export(game)["turns"]} == {"player", "bot"}
    assert product.export(game)["result"]
