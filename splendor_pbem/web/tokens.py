"""Where a player makes and revokes their personal tokens, and the API's reference page."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from splendor_pbem.api.description import description
from splendor_pbem.i18n import Text, _
from splendor_pbem.services.accounts import preferences, tokens
from splendor_pbem.web.context import now, posted, signed_in, whole_number
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("tokens", __name__)


@pages.get("/settings/tokens")
def listing(error: Text | None = None, made: str | None = None) -> str:
    me = signed_in()
    is_program, limit = preferences.preferences(me.id, now()).is_program, tokens.TOKEN_NAME_LIMIT
    return render("tokens", tokens=tokens.tokens_of(me.id), made=made, is_program=is_program, limit=limit, error=error)


@pages.post("/settings/tokens")
def change() -> ResponseReturnValue:
    me = signed_in()
    on_refusal(listing)
    if "revoke" in request.form:
        tokens.revoke_token(me.id, whole_number(posted("revoke"), "link_damaged"))
        flash_success(_("That token no longer works."))
    elif "program" in request.form:
        tokens.mark_as_program(me.id, is_program=posted("program") == "yes")
        flash_success(_("Saved."))
    else:
        return listing(made=tokens.make_token(me.id, posted("name"), now())), {"Cache-Control": "no-store"}
    return go_to(".listing")


@pages.get("/api")
def reference() -> str:
    return render("host/api", api=description())
