"""What a monitor reads: the health check, and Prometheus metrics."""

import hmac

from flask import Blueprint, Response, abort, request
from flask.typing import ResponseReturnValue

from splendor_pbem.refusals import Unavailable
from splendor_pbem.services.admin import health
from splendor_pbem.web.context import current_settings, now

pages = Blueprint("monitoring", __name__)

_LABELS = {"games": "status", "work_due": "job"}
_HELP = {
    "database_up": "1 if the database answers, else 0.",
    "games": "Games by status.",
    "work_due": "Items that wait for each job.",
    "stuck_mails": "Mails that failed to send or are overdue.",
    "oldest_unsent_mail_age_seconds": "How long the oldest unsent mail has waited.",
    "last_sweep_age_seconds": "Time since deadlines were last checked.",
    "last_mailbox_read_age_seconds": "Time since the IMAP mailbox was last read.",
}


@pages.get("/healthz")
def healthz() -> ResponseReturnValue:
    try:
        return {"database": "up", **health.job_ages(now())}
    except Unavailable:
        return {"database": "down"}, 503


@pages.get("/metrics")
def metrics() -> Response:
    if (token := current_settings().metrics_token) is None:
        abort(404)
    given = request.authorization.token if request.authorization else None
    if not hmac.compare_digest((given or "").encode(), token.encode()):
        return Response("Send METRICS_TOKEN as a bearer token.\n", 401, {"WWW-Authenticate": "Bearer"}, "text/plain")
    try:
        gauges = {"database_up": 1, **health.gauges(now())}
    except Unavailable:
        gauges = {"database_up": 0}
    # Imported late, since few servers ever need its memory.
    from prometheus_client import CollectorRegistry, Gauge, generate_latest

    registry = CollectorRegistry()
    for name, value in gauges.items():
        if isinstance(value, dict):
            gauge = Gauge(name, _HELP[name], [_LABELS[name]], namespace="splendor", registry=registry)
            for label, count in value.items():
                gauge.labels(label).set(count)
        elif value is not None:
            Gauge(name, _HELP[name], namespace="splendor", registry=registry).set(value)
    return Response(generate_latest(registry), content_type="text/plain; version=0.0.4; charset=utf-8")
