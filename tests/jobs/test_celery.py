import os
import signal
import subprocess
from collections import Counter
from contextlib import closing

import pytest
import redis

from splendor_pbem import bots
from splendor_pbem.jobs.broker import make_celery
from splendor_pbem.rules import move_to_json, record_from_json, replay
from splendor_pbem.settings import Settings
from tests.support.club import ADA, BO, CY, DI
from tests.support.inbox import Inbox
from tests.support.postgres import Postgres
from tests.support.product import fetch, press
from tests.support.programs import wait_for
from tests.support.stack import PROCFILE, ROOT, Stack

pytestmark = [pytest.mark.xdist_group("celery"), pytest.mark.slow]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    inbox = Inbox()
    with (
        closing(Postgres()) as postgres,
        closing(Stack(tmp_path_factory.mktemp("stack"), inbox, postgres.new_database())) as running,
    ):
        running.postgres = postgres
        yield running.start_all("worker-2", "beat-2")
        running.run("check")
    inbox.stop()


def test_two_workers_and_two_beats_send_each_notice_once(stack):
    game = stack.new(ADA, "bot:medium", "--turn-time", "8s")

    stack.inbox.wait("timeout", game=game, turn=1)
    stack.inbox.wait("turn", game=game, turn=3)

    sent = Counter(mail.kind for mail in stack.inbox.find(game=game, turn=1))
    # On a busy machine the last call may overtake the reminder, which is then dropped.
    assert sent - Counter(["reminder"]) == Counter(["turn", "last-call", "timeout"])
    assert [turn["by"] for turn in stack.export(game)["turns"][:2]] == ["stand-in", "bot"]


def test_a_worker_starts_the_judge_for_the_masters_move(stack):
    game = stack.new("bot:master", DI, "--turn-time", "none")

    stack.inbox.wait("turn", game=game, turn=2, seconds=300)

    record = stack.export(game)
    start = replay(record_from_json(record)).positions[0]
    assert record["turns"][0]["move"] == move_to_json(bots.choose("master", start, f"{game}:1"))


def test_a_move_needs_no_redis_and_its_mail_outlives_a_flush_and_a_crash(stack):
    game = stack.new(BO, CY, "--turn-time", "none")
    link = stack.inbox.wait("turn", game=game).actions["take-red-red"]
    redis.Redis("127.0.0.1", stack.redis_port).flushall()
    stack.processes["redis"].send_signal(signal.SIGSTOP)

    assert press(link).status == 200
    stack.kill("redis")
    stack.start("redis")

    assert stack.inbox.wait("turn", game=game, turn=2, seconds=120).to == CY


def test_a_pool_of_processes_that_holds_a_signal_outlives_a_crash_of_redis(tmp_path, inbox, postgres):
    with closing(Stack(tmp_path, inbox, postgres.new_database())) as alone:
        alone.start("redis")
        alone.spawn("worker", [*PROCFILE["worker"].split(), "--pool", "prefork"])
        worker, broker = alone.processes["worker"], redis.Redis("127.0.0.1", alone.redis_port)

        def waits_for_more():
            is_waiting = any(client["cmd"] == "brpop" and "b" in client["flags"] for client in broker.client_list())
            return is_waiting and not broker.llen("mail")

        wait_for(waits_for_more, "the worker", 120)
        # With its children frozen, it can't hand the signal on.
        os.killpg(worker.pid, signal.SIGSTOP)
        worker.send_signal(signal.SIGCONT)
        make_celery(Settings(redis_url=alone.env["REDIS_URL"])).send_task("mail", queue="mail")
        wait_for(waits_for_more, "the worker to take the signal")

        alone.kill("redis")
        wait_for(lambda: "Connection to broker lost" in alone.log("worker"), "the worker to notice")
        os.killpg(worker.pid, signal.SIGCONT)
        alone.start("redis")
        alone.start("beat")

        alone.new(CY, DI)
        wait_for(lambda: inbox.find("turn") or worker.poll() is not None, "a turn mail", 120)
        assert worker.poll() is None, alone.log("worker")


def test_work_goes_on_after_the_workers_and_the_database_are_killed(stack):
    game = stack.new(DI, "bot:medium", "--turn-time", "none")
    link = stack.inbox.wait("turn", game=game).actions["take-red-red"]
    stack.kill("worker")
    assert press(link).status == 200
    stack.kill("worker-2")
    stack.postgres.kill()

    stack.start("worker")
    stack.postgres.start()

    assert stack.inbox.wait("turn", game=game, turn=3, seconds=120).to == DI
    wait_for(lambda: fetch(f"{stack.url}/healthz").status == 200, "the site")


@pytest.mark.parametrize(("line", "named"), [("worker", "REDIS_URL"), ("web", "BASE_URL")])
def test_a_process_that_lacks_a_setting_names_it(product, line, named):
    del product.env["HOST"]

    done = subprocess.run(PROCFILE[line], shell=True, env=product.env, cwd=ROOT, capture_output=True, text=True)

    assert done.returncode == 1
    assert named in done.stderr
    assert "Traceback" not in done.stderr
