"""Choosing a language, from any page."""

import re
from datetime import timedelta

from flask import Blueprint, redirect, request
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import languages
from splendor_pbem.services.accounts import own_language
from splendor_pbem.services.core import keys
from splendor_pbem.web.context import LANGUAGE_COOKIE, current_settings, posted, visitor_id
from splendor_pbem.web.sign_in import own_page
from splendor_pbem.web.templating import render

pages = Blueprint("languages", __name__, url_prefix="/language")


@pages.get("")
def ask() -> str:
    return render("language", leads_to=own_page(request.args.get("next")))


@pages.post("")
def choose() -> ResponseReturnValue:
    response = redirect(leads_to := own_page(posted("next")), 303)
    if (code := posted("language")) in languages.CODES:
        key = re.search(keys.PATTERN, leads_to.lower())
        own_language.choose_language(code, visitor_id(), key[0] if key else "")
        secure = current_settings().is_https
        response.set_cookie(LANGUAGE_COOKIE, code, timedelta(days=365), secure=secure, httponly=True, samesite="Lax")
    return response
