"""Pages for refusals and errors."""

import logging
import re
from collections.abc import Callable
from contextlib import suppress

from flask import Response, g, request, url_for
from flask_wtf.csrf import CSRFError
from werkzeug.exceptions import HTTPException

from splendor_pbem.i18n import Text, _
from splendor_pbem.refusals import Forbidden, NotFound, Refusal, Stale, TooOften, Unavailable
from splendor_pbem.services.core.credentials import SpentLink
from splendor_pbem.web.context import SignInNeeded
from splendor_pbem.web.forms import earlier_redirect
from splendor_pbem.web.templating import render

logger = logging.getLogger(__name__)

_REFUSALS: list[tuple[type[Refusal], int, Text]] = [
    (NotFound, 404, _("Page not found")),
    (Forbidden, 403, _("You can’t open this")),
    (Stale, 409, _("Things have changed")),
    (TooOften, 429, _("Too many requests")),
    (Refusal, 400, _("That didn’t work")),
]
_HTTP_ERRORS = {
    404: (
        _("Page not found"),
        _("There is no such page. If you followed a link in an email, it may have been cut short."),
    ),
    413: (_("That is too large"), _("Nothing was changed. Send something smaller.")),
    500: (_("Something broke on our side"), _("Nothing was lost. Please try again in a moment.")),
}
_OTHER_HTTP_ERROR = (_("That didn’t work"), _("This page can’t be opened that way. Go back and try again."))
_EXPIRED_FORM = (_("That form has expired"), _("Nothing was changed. Go back, reload and try again, with cookies on."))


def on_refusal(page: Callable[[Refusal], str]) -> None:
    """If this request is refused, answer with that page, such as its form with what was typed."""
    g.refusal_page = page


def refusal_page(refusal: Refusal) -> Response:
    g.refusal = refusal
    if isinstance(refusal, SignInNeeded):
        here = request.full_path.rstrip("?") if request.method == "GET" else _page_of_form()
        return Response(status=303, headers={"Location": url_for("sign_in.ask", next=here)})
    status, title = next((status, title) for kind, status, title in _REFUSALS if isinstance(refusal, kind))
    page = None
    if isinstance(refusal, SpentLink):
        page = render("sign_in", lead=refusal, leads_to=refusal.values["leads_to"])
    elif "refusal_page" in g:
        # The form's own page may be refused too, such as that of a game that doesn't exist.
        with suppress(Refusal, Unavailable):
            page = g.refusal_page(refusal)
    headers = {"Retry-After": str(refusal.values["seconds"])} if isinstance(refusal, TooOften) else {}
    return Response(page or render("problem", title=title, message=refusal), status, headers)


def unavailable_page(fault: Unavailable) -> Response:
    logger.warning("A request was turned away: %s", fault)
    page = render("problem", title=_("We can’t reach our database"), message=_("Please try again in a minute."))
    return Response(page, 503, {"Retry-After": "10"})


def http_fault_page(fault: HTTPException) -> Response:
    status = fault.code or 500
    if isinstance(fault, CSRFError) and (earlier := earlier_redirect()):
        return earlier
    if status == 405 and request.method == "GET" and not request.path.startswith("/inbound/"):
        # A reload of the page that a refused form was answered with.
        return Response(status=303, headers={"Location": _page_of_form()})
    title, message = _EXPIRED_FORM if isinstance(fault, CSRFError) else _HTTP_ERRORS.get(status, _OTHER_HTTP_ERROR)
    allowed = [(name, value) for name, value in fault.get_headers() if name == "Allow"]
    return Response(render("problem", title=title, message=message), status, allowed)


def _page_of_form() -> str:
    page = re.match(r"/(games|leagues|m)/[\w-]+|/settings|/records|/host", request.path, re.ASCII)
    return page[0] if page else "/"
