"""What every route may need: the time, the settings, who is asking, and what they posted."""

import ipaddress
import re
import secrets
from contextlib import suppress
from datetime import datetime

from flask import current_app, g, request, session
from flask_wtf.csrf import CSRFProtect

from splendor_pbem.i18n import Language, languages
from splendor_pbem.refusals import Forbidden, Refusal, Unavailable
from splendor_pbem.services.accounts import own_language, sign_in
from splendor_pbem.services.accounts.sign_in import SignedInPlayer
from splendor_pbem.services.core.organisers import Organiser
from splendor_pbem.services.core.players import Browser
from splendor_pbem.settings import Settings

csrf = CSRFProtect()
LANGUAGE_COOKIE = "language"


class SignInNeeded(Forbidden):
    pass


def now() -> datetime:
    moment: datetime = current_app.config["CLOCK"]()
    return moment


def current_settings() -> Settings:
    settings: Settings = current_app.config["SETTINGS"]
    return settings


def current_language() -> Language:
    return current_settings().language(language_code())


def language_code() -> str | None:
    """That of the player who is signed in or whose link this is, or else the browser's. None is the host's default."""
    if "language" not in g:
        g.language = None
        with suppress(Unavailable):
            if me := visitor():
                g.language = me.language
            elif token := (request.view_args or {}).get("token"):
                g.language = g.link_language if "link_language" in g else own_language.language_of_link(token)
        g.language = g.language or _browser_language()
    code: str | None = g.language
    return code


def browser() -> Browser:
    return Browser(posted("zone"), _browser_language())


def _browser_language() -> str | None:
    asked = (tag.lower().partition("-")[0] for tag, quality in request.accept_languages if quality)
    return next((code for code in (request.cookies.get(LANGUAGE_COOKIE), *asked) if code in languages.CODES), None)


def posted_language() -> str | None:
    """The one that an organiser chose for their invitees."""
    return posted("language") if posted("language") in languages.CODES else language_code()


def visitor() -> SignedInPlayer | None:
    if "me" not in g:
        g.me = (
            sign_in.player_for_cookie(session["player"], session["proof"], cookie_id()) if "player" in session else None
        )
    me: SignedInPlayer | None = g.me
    return me


def cookie_id() -> str:
    # Release 1.0 gave its cookies none.
    return str(session.get("id", "none"))


def visitor_id() -> int | None:
    return me.id if (me := visitor()) else None


def signed_in() -> SignedInPlayer:
    if me := visitor():
        return me
    raise SignInNeeded("sign_in_needed")


def set_cookie(me: SignedInPlayer) -> None:
    session.clear()
    session.update(player=me.id, proof=me.proof, id=secrets.token_hex(6), since=int(now().timestamp()))
    session.permanent = True


def client() -> str:
    """The visitor's network. One IPv6 customer has a whole /64."""
    with suppress(ValueError):
        address = ipaddress.ip_address(request.remote_addr or "")
        if isinstance(address, ipaddress.IPv6Address):
            return str(address.ipv4_mapped or ipaddress.ip_network((int(address), 64), strict=False))
    return request.remote_addr or ""


def organiser() -> Organiser:
    me = signed_in()
    return Organiser(me.id, client(), current_settings().may_organise(me.address))


def posted(field: str) -> str:
    return request.form.get(field, "")


def whole_number(typed: str, code: str) -> int:
    """`code` is that of the refusal."""
    if not re.fullmatch("[0-9]{1,12}", typed.strip()):
        raise Refusal(code)
    return int(typed)
