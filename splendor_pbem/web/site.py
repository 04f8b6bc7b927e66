"""Putting the site together: its routes, cookies and headers."""

from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256
from pathlib import Path
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.utils import find_modules, import_string

from splendor_pbem.api.problems import problem_response
from splendor_pbem.api.routing import blueprint as api
from splendor_pbem.refusals import Refusal, Unavailable
from splendor_pbem.settings import Settings
from splendor_pbem.wall_clock import TimeSource, utc_now
from splendor_pbem.web import forms, trial
from splendor_pbem.web.context import csrf, current_settings, visitor
from splendor_pbem.web.errors import http_fault_page, refusal_page, unavailable_page
from splendor_pbem.web.templating import add_template_helpers

STATIC = Path(__file__).with_name("static")
POLICY = (
    "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "manifest-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def attach_site(app: Flask, settings: Settings, clock: TimeSource = utc_now) -> None:
    app.config.update(
        SETTINGS=settings,
        CLOCK=clock,
        SECRET_KEY=settings.secret(),
        MAX_CONTENT_LENGTH=100_000,
        SEND_FILE_MAX_AGE_DEFAULT=365 * 86400,
        SESSION_COOKIE_NAME="__Host-splendor" if settings.is_https else "splendor",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.is_https,
        # Otherwise a late answer to an old request could bring back a cookie that a sign-out has cleared.
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=180),
        WTF_CSRF_TIME_LIMIT=None,
        # The token is proof enough, and a proxy may give us another Host than the Referer names.
        WTF_CSRF_SSL_STRICT=False,
    )
    if settings.proxy_count:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_for=settings.proxy_count, x_proto=0)  # type: ignore[method-assign]
    app.static_folder = STATIC
    app.add_url_rule("/static/<path:filename>", "static", app.send_static_file)
    # A redirect to tidy a path would be built from the request's host.
    app.url_map.strict_slashes = app.url_map.merge_slashes = False
    add_template_helpers(app.jinja_env)
    app.jinja_env.globals["new_form_id"] = forms.new_form_id
    csrf.init_app(app)
    app.before_request(forms.act_once)
    app.after_request(forms.remember_answer)
    for module in map(import_string, find_modules("splendor_pbem.web")):
        if hasattr(module, "pages"):
            app.register_blueprint(module.pages)
    csrf.exempt(api)
    app.register_blueprint(api)
    app.url_value_preprocessor(_strip_punctuation)
    app.context_processor(_for_every_page)
    app.after_request(_secure)
    app.register_error_handler(Refusal, _as_page_or_problem(refusal_page))
    app.register_error_handler(Unavailable, _as_page_or_problem(unavailable_page))
    app.register_error_handler(HTTPException, _as_page_or_problem(http_fault_page))

    static_version = sha256(b"".join(path.read_bytes() for path in sorted(STATIC.rglob("*.*")))).hexdigest()[:8]

    @app.url_defaults
    def add_static_version(endpoint: str, values: dict[str, Any]) -> None:
        if endpoint == "static":
            values["v"] = static_version


def _as_page_or_problem(page: Callable[[Any], Response]) -> Callable[[Any], Response]:
    return lambda fault: (problem_response if request.path.startswith("/api/") else page)(fault)


def _strip_punctuation(endpoint: str | None, values: dict[str, Any] | None) -> None:
    """A link copied out of plain text may bring the next character along."""
    if values:
        values.update(
            {
                name: values[name].rstrip(".,;)>]")
                for name in values.keys() & {"token", "action", "game_id", "league_id"}
            }
        )


def _for_every_page() -> dict[str, object]:
    me = None
    with suppress(Unavailable):
        me = visitor()
    return {
        "trial": trial.is_local_trial(),
        "me": me,
        "is_admin": bool(me and me.address in current_settings().admin_addresses),
    }


def _secure(response: Response) -> Response:
    response.headers.setdefault("Content-Security-Policy", POLICY)
    # The path of a page may hold a key.
    response.headers["Referrer-Policy"] = "strict-origin"
    if response.mimetype == "text/html":
        response.vary.add("Accept-Language")
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers.setdefault("Cache-Control", "private, no-cache")
    if current_settings().is_https:
        response.headers["Strict-Transport-Security"] = "max-age=15552000"
    if request.path not in ("/", "/rules"):
        response.headers["X-Robots-Tag"] = "noindex"
    return response
