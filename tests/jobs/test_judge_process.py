"""The judge's process: started on demand, and replaced when it fails."""

import os
import signal
import subprocess
import sys

import pytest

from splendor_pbem import bots
from splendor_pbem.jobs import judge_process
from splendor_pbem.jobs.judge_process import JudgeFailed, JudgeProcess
from splendor_pbem.rules import move_to_json
from tests.support.club import ADA
from tests.support.programs import wait_for

pytestmark = pytest.mark.slow


def masters_move(club, game, level="master"):
    """Ada moves. Gives the bot's answer, and what the level would have played."""
    club.press(club.turn_mail(game).actions[next(iter(club.turn_mail(game).actions))])
    position = club.position(game)
    club.run_jobs()
    expected = move_to_json(bots.choose(level, position, f"{game}:{position.turn}"))
    return club.record(game)["turns"][-1]["move"], expected


def test_the_master_plays_from_a_process_that_starts_on_demand_and_stops_when_idle(club, monkeypatch):
    game = club.new_game(ADA, "bot:master")
    assert club.jobs.master.pid is None

    played, expected = masters_move(club, game)
    assert played == expected
    assert "Master Bot" in club.open(f"/games/{game}").text
    first = club.jobs.master.pid

    monkeypatch.setattr(judge_process, "IDLE_SECONDS", 0.1)
    masters_move(club, game)
    wait_for(lambda: club.jobs.master.pid is None, "the judge to stop")
    with pytest.raises(ProcessLookupError):
        os.kill(first, 0)


def test_a_judge_that_hangs_is_replaced_and_the_game_gets_hards_move(club, monkeypatch, caplog):
    game = club.new_game(ADA, "bot:master")
    masters_move(club, game)
    os.kill(club.jobs.master.pid, signal.SIGSTOP)
    with monkeypatch.context() as patch:
        patch.setattr(club.jobs.master, "longest_silence", 0.2)
        played, expected = masters_move(club, game, "hard")

    assert played == expected
    assert "was silent" in caplog.text
    played, expected = masters_move(club, game)
    assert played == expected


def test_a_request_that_crashes_the_judge_fails_alone(club):
    with pytest.raises(JudgeFailed, match="crashed"):
        club.jobs.master.ask("choose", "master", None, 1)
    position = club.position(club.new_game())

    assert club.jobs.master.ask("choose", "master", position, 1) == bots.choose("master", position, 1)


def test_a_judge_that_cannot_start_is_not_tried_at_every_turn(club, tmp_path, caplog):
    starts = tmp_path / "starts"
    club.jobs.master = JudgeProcess(0, 1, [sys.executable, "-c", f"open({str(starts)!r}, 'a').write('x')"])
    game = club.new_game(ADA, "bot:master")

    for _ in range(2):
        played, expected = masters_move(club, game, "hard")
        assert played == expected

    assert starts.read_text() == "x"
    assert "did not start" in caplog.text


def test_the_server_and_the_worker_load_no_numerical_library():
    modules = ", ".join(f"splendor_pbem.cli.{name}" for name in ("serve", "celery_app", "suggest"))
    program = f"import sys, {modules}; print(sorted({{'numba', 'numpy'}} & set(sys.modules)))"

    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
