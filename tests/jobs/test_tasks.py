from celery import Celery
from flask import Flask

from splendor_pbem.jobs.definitions import Job
from splendor_pbem.jobs.tasks import add_tasks


def test_a_signal_that_finds_its_job_running_is_sent_again_once():
    celery, woken, late_signals = Celery(set_as_current=False), [], [1]

    def step():
        while late_signals and late_signals.pop():
            celery.tasks["bots"].run()
        return False

    add_tasks(celery, Flask(__name__), {"bots": Job(step)}, 10, woken.append)
    for _ in range(2):
        celery.tasks["bots"].run()

    assert woken == ["bots"]
