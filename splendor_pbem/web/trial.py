"""The local trial: a practice game and a mailbox page, for somebody at the machine that serves them."""

import email
import email.policy
import re
from email.message import EmailMessage
from urllib.parse import urlsplit

from flask import Blueprint, Response, request
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import _
from splendor_pbem.refusals import Forbidden, NotFound
from splendor_pbem.services.core.setup import Entrant, Setup, bot_entrant
from splendor_pbem.services.delivery import trial_mailbox
from splendor_pbem.services.lobby.host_games import start_game
from splendor_pbem.setting_checks import is_loopback
from splendor_pbem.web.context import current_language, current_settings, now
from splendor_pbem.web.templating import go_to, render

pages = Blueprint("trial", __name__)

_PROXY_HEADER = re.compile(r"forwarded|via|x-forwarded-.*|x-original-.*|.*-(real|client|connecting)-ip", re.IGNORECASE)
_MAIL_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'; form-action 'none'"


def is_local_trial() -> bool:
    settings = current_settings()
    if not settings.is_trial:
        return False
    port = urlsplit(settings.url).port
    own_names = {urlsplit(settings.url).netloc, *(f"{name}:{port}" for name in ("localhost", "127.0.0.1", "[::1]"))}
    is_proxied = any(_PROXY_HEADER.fullmatch(name) for name, _value in request.headers)
    return request.host.lower() in own_names and is_loopback(request.remote_addr) and not is_proxied


@pages.before_request
def only_in_a_local_trial() -> None:
    if not current_settings().is_trial:
        raise NotFound("no_trial_mailbox")
    if not is_local_trial():
        raise Forbidden("trial_not_local", site=current_settings().url)


@pages.post("/try")
def start() -> ResponseReturnValue:
    show = current_language().show
    # The domain is reserved, so nothing sent there could reach anybody.
    entrants = (Entrant(show(_("Guest")), "guest@trial.invalid"), bot_entrant("medium"))
    game = start_game(Setup(entrants, show(_("Practice game")), turn_seconds=None), now())
    return go_to(".newest", game=game)


@pages.get("/mailbox")
def mailbox() -> str:
    return render("mailbox", mails=trial_mailbox.newest_first())


@pages.get("/mailbox/newest")
def newest() -> ResponseReturnValue:
    """A game's newest mail, about a turn later than `after`. While it is on its way, the page reloads itself."""
    game, after = request.args.get("game"), request.args.get("after", 0, type=int)
    entry = next((entry for entry in trial_mailbox.newest_first() if game in (None, entry.game)), None)
    if entry and (entry.turn or 1) > after:
        return go_to(".mail", mail_id=entry.id)
    return render("mailbox", mails=[], waiting=True), {"Refresh": "1"}


@pages.get("/mailbox/<int:mail_id>")
def mail(mail_id: int) -> str:
    message = _parsed(mail_id)
    return render("mailbox_mail", mail_id=mail_id, headers=message, text=_part(message, "plain"))


@pages.get("/mailbox/<int:mail_id>/html")
def mail_html(mail_id: int) -> Response:
    """The HTML part as it was sent, for a frame. Its links open in the whole window."""
    html = re.sub("<head>", '<head><base target="_top">', _part(_parsed(mail_id), "html"), count=1)
    return Response(html, headers={"Content-Security-Policy": _MAIL_POLICY})


def _parsed(mail_id: int) -> EmailMessage:
    return email.message_from_bytes(trial_mailbox.raw_mail(mail_id), policy=email.policy.default)


def _part(message: EmailMessage, subtype: str) -> str:
    part = message.get_body((subtype,))
    return str(part.get_content()) if part else ""
