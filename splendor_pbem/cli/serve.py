"""The whole product in one process."""

import signal
import sys
from collections.abc import Callable

import click
from flask import Flask

from splendor_pbem.cli.http_server import HttpServer
from splendor_pbem.cli.logs import start_logging
from splendor_pbem.cli.startup import bare_app, redis_job_signal, share_one_heap, tune_interpreter
from splendor_pbem.jobs.definitions import Jobs
from splendor_pbem.jobs.embedded import ThreadRunner
from splendor_pbem.refusals import HostError
from splendor_pbem.services.delivery import sending, trial_mailbox
from splendor_pbem.settings import Settings, load_settings
from splendor_pbem.store import schema
from splendor_pbem.store.database import attach_job_signal
from splendor_pbem.wall_clock import utc_now
from splendor_pbem.web.site import attach_site


def site_app(settings: Settings, connections: int | None = None) -> Flask:
    """The site, on a database that is brought up to date."""
    share_one_heap()
    app = bare_app(settings, connections)
    with app.app_context():
        schema.migrate(settings)
        sending.end_backoffs(utc_now())
        if not settings.is_trial:
            trial_mailbox.send_for_real(utc_now())
    attach_site(app, settings)
    return app


def start_jobs(app: Flask, settings: Settings) -> Callable[[], None]:
    """Start the jobs that this process runs itself. Gives the function that stops them."""
    jobs = Jobs(settings)
    runner = ThreadRunner(
        app, jobs.of_site if settings.redis_url else jobs.of_site | jobs.of_worker, settings.sweep_interval
    )
    attach_job_signal(app, redis_job_signal(settings).wake if settings.redis_url else runner.wake)
    tune_interpreter()
    runner.start()
    return runner.stop


@click.command()
def serve() -> None:
    """Migrate the database, then serve the site and run the jobs unless REDIS_URL is set."""
    settings = load_settings()
    start_logging()
    app = site_app(settings)
    try:
        server = HttpServer(app, host=settings.host, port=settings.port, threads=8)
    except (OSError, ValueError) as fault:
        cause = fault.strerror if isinstance(fault, OSError) else "there is no such address"
        raise HostError(f"Can't listen on HOST {settings.host} and PORT {settings.port}: {cause}.") from None
    stop_jobs = start_jobs(app, settings)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    click.echo(f"Splendor is open at {settings.url}")
    for warning in settings.warnings:
        click.echo(warning, err=True)
    try:
        while True:
            server.step()
    except (SystemExit, KeyboardInterrupt):
        server.finish(5)
    finally:
        stop_jobs()
