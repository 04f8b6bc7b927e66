"""Rendering pages, and the names and filters that their templates can use."""

from functools import cache
from typing import Any

from flask import current_app, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from jinja2 import Environment

from splendor_pbem import bots
from splendor_pbem.board.pieces import card_in_full
from splendor_pbem.board.symbols import SYMBOLS
from splendor_pbem.board.times import day_in_words, moment_in_words
from splendor_pbem.i18n import Text, _, languages
from splendor_pbem.i18n.jinja import translated
from splendor_pbem.rules import CARDS, COLOURS, NOBLES
from splendor_pbem.rules.position import RESERVE_LIMIT, TOKEN_LIMIT
from splendor_pbem.services.accounts.preferences import LONGEST_QUIET_HOURS
from splendor_pbem.services.core import setup
from splendor_pbem.services.core.remarks import REMARK_LIMIT
from splendor_pbem.services.play.table_actions import NOTES_LIMIT
from splendor_pbem.web.context import current_language

_BOT_LEVELS = {"easy": _("Easy"), "medium": _("Medium"), "hard": _("Hard"), "master": _("Master")}


def render(template: str, /, **values: object) -> str:
    """A template of templates/web unless it names its folder, in the visitor's language."""
    language, environments = current_language(), current_app.extensions.setdefault("translated_templates", {})
    if language not in environments:
        environments[language] = translated(current_app.jinja_env, language)
    return render_template(
        environments[language].get_template(f"{template}.html" if "/" in template else f"web/{template}.html"), **values
    )


def go_to(endpoint: str, **values: Any) -> ResponseReturnValue:
    """Redirect so that a reload doesn't post the form again."""
    return redirect(url_for(endpoint, **values), 303)


def flash_success(message: Text) -> None:
    flash(current_language().show(message), "success")


def add_template_helpers(environment: Environment) -> None:
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(
        static_url=cache(lambda filename: url_for("static", filename=filename)),
        CARDS=CARDS,
        LANGUAGES=languages.names(),
        COLOURS=COLOURS,
        NOBLES=NOBLES,
        SYMBOLS=SYMBOLS,
        TOKEN_LIMIT=TOKEN_LIMIT,
        RESERVE_LIMIT=RESERVE_LIMIT,
        BOT_CHOICES=[(level, _BOT_LEVELS[level]) for level in bots.LEVELS],
        NAME_LIMIT=setup.NAME_LIMIT,
        GAME_NAME_LIMIT=setup.GAME_NAME_LIMIT,
        PEOPLE_LIMIT=setup.PEOPLE_LIMIT,
        REMARK_LIMIT=REMARK_LIMIT,
        NOTES_LIMIT=NOTES_LIMIT,
        LONGEST_QUIET_HOURS=LONGEST_QUIET_HOURS,
    )
    environment.filters.update(
        in_full=card_in_full,
        day=day_in_words,
        moment=moment_in_words,
        labelled_zones=lambda zones: [(zone, zone.replace("_", " ")) for zone in zones],
    )
