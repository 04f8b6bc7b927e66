import json
import subprocess
import sys

from click.testing import CliRunner

from splendor_pbem.cli.replay import replay
from splendor_pbem.rules import Record, record_to_json
from tests.support.positions import a_deal, a_random_game

TURNS = [{"seat": 0, "move": {"reserve": 2}}, {"seat": 1, "move": {"take": ["red", "red"]}, "by": "stand-in"}]
RECORD = record_to_json(Record("Friday Gems", a_deal(), names=("Zoë", "李"))) | {"turns": TURNS}
BROKEN = RECORD | {"name": "Broken", "turns": [TURNS[0], TURNS[0]]}


def run(*records, options=()):
    lines = "\n".join(record if isinstance(record, str) else json.dumps(record) for record in records)
    return CliRunner().invoke(replay, ["-", *options], input=lines, catch_exceptions=False)


def test_json_gives_the_position_after_each_turn():
    result = run(RECORD, options=["--json"])
    game = json.loads(result.stdout)
    assert (result.exit_code, game["name"], game["result"], len(game["positions"])) == (0, "Friday Gems", None, 2)
    assert game["positions"][1] == {
        "bank": {"white": 4, "blue": 4, "green": 4, "red": 2, "black": 4, "gold": 4},
        "market": [1, 3, 4, 5, 41, 42, 43, 44, 71, 72, 73, 74],
        "nobles": [1, 2, 3],
        "tokens": {"white": 0, "blue": 0, "green": 0, "red": 2, "black": 0, "gold": 0},
        "points": 0,
    }


def test_a_finished_game_has_its_result():
    record, positions = a_random_game(3, seed=1)
    expected = record_to_json(record, positions[-1].result())
    assert json.loads(run(record_to_json(record), options=["--json"]).stdout)["result"] == expected["result"]


def test_players_without_names_are_numbered():
    assert run(RECORD | {"names": None}).stdout.startswith("Friday Gems: Player 1 and Player 2\n")


def test_a_broken_record_gets_its_line_and_the_next_is_still_refereed():
    result = run(BROKEN, "{oops", RECORD, options=["--json"])
    broken, unreadable, sound = map(json.loads, result.stdout.splitlines())
    assert broken == {"name": "Broken", "error": {"turn": 2, "message": "It is player 2’s turn, not player 1’s."}}
    assert "line 2" in unreadable["error"]["message"]
    assert (result.exit_code, len(sound["positions"])) == (1, 2)


def test_people_read_the_turns_the_departures_and_the_standings():
    result = run(RECORD | {"left": [{"seat": 0, "after_turn": 2, "why": "resigned"}]})
    assert result.stdout.strip().splitlines() == [
        "Friday Gems: Zoë and 李",
        "",
        "   1. Zoë reserved a white card from 1B and took a gold. [reserve 1b]",
        "   2. 李’s stand-in took 2 red. [take 2 red]",
        "      Zoë resigned.",
        "",
        "李 won.",
        "   1. 李: 0 points, 0 cards",
        "   2. Zoë: 0 points, 0 cards",
    ]


def test_a_game_without_a_result_says_why():
    assert "not over: it is Zoë’s turn" in run(RECORD).stdout
    assert "ended with no score" in run(RECORD | {"ended": "unscored"}).stdout


def test_for_people_a_fault_goes_to_standard_error():
    result = run(BROKEN, RECORD)
    assert (result.exit_code, result.stderr) == (1, "Broken: Turn 2: It is player 2’s turn, not player 1’s.\n")
    assert result.stdout.startswith("Friday Gems")


def test_a_folder_is_a_wrong_call(tmp_path):
    result = CliRunner().invoke(replay, [str(tmp_path)])
    assert result.exit_code == 2
    assert tmp_path.name in result.stderr


def test_replay_loads_no_web_or_database_library():
    code = "import sys, splendor_pbem.cli.replay; print(sorted({'flask', 'sqlalchemy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
