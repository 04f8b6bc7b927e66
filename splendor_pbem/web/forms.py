"""What holds for every form: it acts once, and what can't be undone is asked about first."""

import secrets
import time
from hashlib import file_digest, sha256
from io import BufferedIOBase
from typing import Any, cast

from flask import Response, abort, g, request, session
from flask.sessions import session_json_serializer

from splendor_pbem.i18n import Text
from splendor_pbem.refusals import Stale, logged_failure
from splendor_pbem.services.accounts import form_posts
from splendor_pbem.web.context import now
from splendor_pbem.web.templating import render

_ID = "form_id"
#: Repeating these changes nothing anyway, and they are too frequent to be written down.
_REPEATABLE = ("links.play", "links.typed", "games.watching", "languages.choose")
_WAITS, _WAIT_SECONDS = 200, 0.05


def new_form_id() -> str:
    return secrets.token_hex(8)


def act_once() -> Response | None:
    """Before a request. A form that comes again, with its id and the same fields, gets the first one's answer."""
    if not _has_id() or request.endpoint in (None, *_REPEATABLE):
        return None
    digest = _digest()
    for _ in range(_WAITS):
        if form_posts.claim(digest, now()):
            g.claimed_form = digest
            return None
        if (answer := form_posts.answer_to(digest)) is not None:
            return _repeat(answer)
        time.sleep(_WAIT_SECONDS)
    raise Stale("form_sent_before")


def remember_answer(response: Response) -> Response:
    """After a request."""
    if digest := g.pop("claimed_form", None):
        with logged_failure("Recording a form"):
            if response.status_code >= 400 or "refusal" in g:
                form_posts.release(digest)
            elif response.cache_control.no_store:
                # It shows a secret once, so a second tap gets the page without it.
                form_posts.record_answer(digest, {"location": request.path, "cookie": None})
            else:
                answer = {"location": response.location, "page": None if response.location else response.get_data(True)}
                cookie = (
                    session_json_serializer.dumps(dict(session)) if session.modified and g.get("csrf_valid") else None
                )
                form_posts.record_answer(digest, answer | {"cookie": cookie})
    return response


def earlier_redirect() -> Response | None:
    """For a form whose CSRF token fails, since its own first tap signed the browser in or out."""
    answer = form_posts.answer_to(_digest()) if _has_id() else None
    return _repeat(answer | {"cookie": None}) if answer and answer["location"] else None


def confirm_first(question: Text, consequence: Text, button: Text, back: str) -> None:
    """Answers with a page that sends the form again. A post with no id is a program's, and goes straight on."""
    if _ID in request.form and "sure" not in request.form:
        fields = [(name, value) for name, value in request.form.items(multi=True) if name not in (_ID, "csrf_token")]
        page = render(
            "are_you_sure", question=question, consequence=consequence, button=button, back=back, fields=fields
        )
        abort(Response(page))


def _has_id() -> bool:
    # A provider's post is too large to be parsed for this.
    return request.method == "POST" and request.blueprint not in ("webhook", "api") and _ID in request.form


def _digest() -> str:
    """A cookie is kept only where the fields hold a valid CSRF token, so no other browser can get it."""
    digest = sha256(repr((request.path, sorted(request.form.items(multi=True)))).encode(errors="replace"))
    for file in request.files.values():
        file_digest(cast(BufferedIOBase, file.stream), lambda: digest)
        file.seek(0)
    return digest.hexdigest()[:40]


def _repeat(answer: dict[str, Any]) -> Response:
    if not answer:
        raise Stale("form_sent_before")
    if answer["cookie"]:
        session.clear()
        session.update(session_json_serializer.loads(answer["cookie"]))
    return (
        Response(status=303, headers={"Location": answer["location"]})
        if answer["location"]
        else Response(answer["page"])
    )
