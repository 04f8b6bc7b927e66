"""Signing in and out."""

import re
from functools import partial

from flask import Blueprint, redirect, request, session
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import _
from splendor_pbem.services.accounts import sign_in
from splendor_pbem.services.core.credentials import SpentLink
from splendor_pbem.services.core.keys import Purpose
from splendor_pbem.web.context import (
    browser,
    client,
    cookie_id,
    language_code,
    now,
    posted,
    set_cookie,
    signed_in,
    visitor,
    visitor_id,
)
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("sign_in", __name__)


def own_page(path: str | None) -> str:
    """A sign-in leads only to this site."""
    return path if path and re.fullmatch(r"/(?!/)[\w/?=&.-]{0,200}", path, re.ASCII) else "/"


@pages.route("/sign-in", methods=["GET", "POST"])
def ask() -> ResponseReturnValue:
    leads_to = own_page(request.values.get("next"))
    if request.method != "POST":
        return redirect(leads_to) if visitor() else render("sign_in", leads_to=leads_to)
    on_refusal(lambda error: render("sign_in", leads_to=leads_to, error=error))
    address = sign_in.ask_to_sign_in(posted("email"), leads_to, client(), now(), language_code())
    return render("sign_in_sent", address=address, leads_to=leads_to)


@pages.route("/in/<token>", methods=["GET", "POST"])
def enter(token: str) -> ResponseReturnValue:
    try:
        if request.method != "POST":
            return render("enter", address=sign_in.address_of_link(token, Purpose.SIGN_IN, now())[0])
        me, leads_to = sign_in.sign_in(token, browser(), now())
    except SpentLink as spent:
        if visitor():
            return redirect(str(spent.values["leads_to"]), 303)
        raise
    set_cookie(me)
    return redirect(leads_to, 303)


@pages.route("/address/<token>", methods=["GET", "POST"])
def new_address(token: str) -> ResponseReturnValue:
    address, owner = sign_in.address_of_link(token, Purpose.NEW_ADDRESS, now())
    page = partial(render, "enter", address=address, is_new=True, asks_old_address=owner != visitor_id())
    if request.method != "POST":
        return page()
    on_refusal(lambda error: page(error=error))
    set_cookie(sign_in.change_address(token, visitor_id(), posted("old_address"), now()))
    flash_success(_("Your address is changed. Links in emails to the old one no longer work."))
    return go_to("account.settings")


@pages.post("/sign-out")
def leave() -> ResponseReturnValue:
    if "everywhere" in request.form:
        sign_in.sign_out_everywhere(signed_in().id)
    elif me := visitor():
        sign_in.sign_out(me.id, cookie_id())
    session.clear()
    flash_success(_("You are signed out everywhere.") if "everywhere" in request.form else _("You are signed out."))
    return go_to("home.front")
