"""The Celery app that the worker and beat processes run."""

from functools import cache

from celery import Celery, signals

from splendor_pbem.cli.logs import start_logging
from splendor_pbem.cli.startup import WORKER_CONNECTIONS, bare_app, share_one_heap, tune_interpreter
from splendor_pbem.jobs.broker import JobSignal, make_celery
from splendor_pbem.jobs.definitions import Job, Jobs
from splendor_pbem.jobs.tasks import add_tasks
from splendor_pbem.refusals import HostError
from splendor_pbem.settings import Settings
from splendor_pbem.store import schema
from splendor_pbem.store.database import attach_job_signal, db


def worker_app(settings: Settings) -> Celery:
    if not settings.redis_url:
        raise HostError(
            "REDIS_URL is required for a worker. Without Redis, `splendor-pbem serve` runs the jobs itself."
        )
    share_one_heap()
    app, celery = bare_app(settings, WORKER_CONNECTIONS), make_celery(settings)
    wake = JobSignal(celery).wake
    attach_job_signal(app, wake)
    # A worker may start before the database is migrated. Only a check that passes is cached.
    require_migrated = cache(lambda: schema.require_current(settings))

    def once_migrated(job: Job) -> Job:
        def step() -> bool:
            require_migrated()
            return job.step()

        return job._replace(step=step)

    def drop_inherited_connections(**_: object) -> None:
        with app.app_context():
            db.engine.dispose(close=False)

    jobs = {name: once_migrated(job) for name, job in Jobs(settings).of_worker.items()}
    add_tasks(celery, app, jobs, settings.sweep_interval, wake)
    signals.worker_process_init.connect(drop_inherited_connections, weak=False)
    signals.setup_logging.connect(lambda **_: start_logging(), weak=False)
    signals.worker_ready.connect(lambda **_: tune_interpreter(), weak=False)
    return celery
