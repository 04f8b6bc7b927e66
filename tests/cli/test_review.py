import json

import pytest
from click.testing import CliRunner

from splendor_pbem.cli import main
from splendor_pbem.rules import move_from_json, play, record_to_json
from tests.support.positions import a_random_game

pytestmark = pytest.mark.usefixtures("quick_reviews")

RECORD, POSITIONS = a_random_game(2, seed=1)


def run(*records, options=()):
    lines = "".join(json.dumps(record_to_json(record)) + "\n" for record in records)
    return CliRunner().invoke(main, ["review", "-", *options], input=lines)


def test_each_record_gets_a_line_and_an_unfinished_or_broken_one_gets_its_fault():
    unfinished, broken = RECORD._replace(turns=RECORD.turns[:4]), RECORD._replace(turns=RECORD.turns[1:])

    result = run(unfinished, broken, RECORD, options=["--json"])

    first, second, found = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 1
    assert "5" in first["error"]["message"]
    assert second["error"]["turn"] == 1
    assert (found["name"], len(found["chances"]), len(found["accuracy"])) == ("Game 1", len(POSITIONS), 2)
    assert [(move["turn"], move["seat"]) for move in found["moves"]] == [(p.turn, p.mover) for p in POSITIONS[:-1]]
    for move in found["moves"]:
        assert bool(move["better"]) == (move["grade"] != "best")
        if move["better"]:
            assert play(POSITIONS[move["turn"] - 1], move_from_json(move["better"])) != POSITIONS[move["turn"]]
    assert "mistake" in {point["cause"] for point in found["turning_points"]}


def test_without_json_the_review_is_told():
    result = run(RECORD)

    assert result.exit_code == 0
    assert all(words in result.stdout for words in ("Player 2: ", "% accurate", "Better: ", "The better move "))
