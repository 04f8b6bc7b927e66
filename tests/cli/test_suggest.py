import codecs
import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from splendor_pbem import bots
from splendor_pbem.cli import main
from splendor_pbem.rules import move_to_json, record_to_json
from splendor_pbem.rules.files import MAX_RECORD_CHARACTERS
from tests.support.positions import a_random_game

GAME, POSITIONS = a_random_game(2, seed=1)
COMMAND = [sys.executable, "-c", "from splendor_pbem.cli import main; main()", "suggest", "--seed", "3"]


def line(played, **changes):
    return json.dumps(record_to_json(GAME._replace(turns=GAME.turns[:played])) | changes).encode() + b"\n"


def move(turns, level="medium"):
    return move_to_json(bots.choose(level, POSITIONS[turns], 3))


def run(feed, level="medium"):
    return CliRunner().invoke(main, ["suggest", "--bot", level, "--seed", "3"], input=feed, catch_exceptions=False)


def answers(result):
    return [json.loads(each) for each in result.stdout.splitlines()]


@pytest.mark.parametrize("level", bots.LEVELS)
def test_each_record_gets_the_bots_move(level):
    result = run(line(0) + line(31), level)
    assert (result.exit_code, answers(result)) == (0, [move(0, level), move(31, level)])


def test_byte_order_marks_windows_line_ends_and_blank_lines_change_nothing():
    mark = codecs.BOM_UTF8
    result = run(mark + b"\r\n" + mark + line(4).replace(b"\n", b"\r\n") + b" \r\n\n" + line(5).rstrip())
    assert (result.exit_code, answers(result)) == (0, [move(4), move(5)])


@pytest.mark.parametrize(
    ("bad", "turn", "cause"),
    [
        (b"take red\n", None, "not JSON (line 2, column 1)"),
        (b"[]\n", None, "must be an object"),
        (b"[" * 5000 + b"\n", None, "nested"),
        (b"\0\0\0\xff\xfe\n", None, "damaged"),
        (b"x" * 9 * MAX_RECORD_CHARACTERS + b"\n", None, "2,000,000 characters"),
        (line(0, turns=[{"seat": 0, "move": {"pass": True}}]), 1, "pass only when"),
        (line(len(GAME.turns)), None, "game is over"),
        (line(6, left=[{"seat": 1, "after_turn": 6}]), None, "game is over"),
        (line(6, ended="unscored"), None, "game is over"),
    ],
    ids=["prose", "list", "deep", "binary", "long", "illegal", "finished", "resigned", "unscored"],
)
def test_a_record_with_no_next_move_gets_one_error_and_the_rest_are_answered(bad, turn, cause):
    result = run(line(2) + bad + line(3))
    before, refused, later = answers(result)
    assert (result.exit_code, before, later, refused["error"]["turn"]) == (1, move(2), move(3), turn)
    assert cause in refused["error"]["message"]


def test_utf_16_is_refused_by_name():
    result = run(line(0).decode().encode("utf-16"))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "UTF-16" in result.stderr


def test_an_unknown_bot_is_a_wrong_call():
    result = run(line(0), "grand")
    assert result.exit_code == 2
    assert "'easy', 'medium', 'hard', 'master'" in result.stderr


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_another_process_answers_the_same_at_once_and_needs_no_settings(tmp_path, hash_seed):
    environment = os.environ | {"PYTHONHASHSEED": hash_seed, "SPLENDOR_DATA_DIR": str(tmp_path), "PORT": "wrong"}
    environment.pop("PYTHONUNBUFFERED", None)
    with subprocess.Popen(COMMAND, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment) as bot:
        for turns in (0, 21, 40):
            bot.stdin.write(line(turns))
            assert json.loads(bot.stdout.readline()) == move(turns, "hard")
    assert (bot.returncode, list(tmp_path.iterdir())) == (0, [])
