"""Rendering the mail templates. It needs no Flask context, so any worker can call it."""

import re
import textwrap
from functools import cache, lru_cache
from itertools import starmap
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape
from jinja2.ext import Extension
from jinja2.runtime import Macro
from msgspec import Struct

from splendor_pbem.board.pieces import taken_in_words
from splendor_pbem.board.symbols import SYMBOLS
from splendor_pbem.i18n import Language, Series, Text, _, languages, paragraph
from splendor_pbem.i18n.jinja import PIECES_CACHED, translated
from splendor_pbem.resources import TEMPLATES
from splendor_pbem.rules import Colour, Gems
from splendor_pbem.rules.position import RESERVE_LIMIT, TOKEN_LIMIT
from splendor_pbem.text import one_line

#: Both parts of every mail open with this line, so the quoted part of a reply can be cut there.
FIRST_LINE = "Splendor by email"

# The macros of these templates become cached filters, since a board repeats them hundreds of times.
# A later one may use the filters of an earlier one.
_CACHED_TEMPLATES = ("labels.txt", "lines.txt", "gems.html")
_COLUMNS = 72


class Content(Struct, frozen=True):
    subject: str
    text: str
    html: str
    #: What it says, in a sentence or two.
    preview: Text = ""


def render_mail(template: str, wording: str, language: Language, **values: Any) -> Content:
    """Fills in `template`.txt and .html, with the `values` and all that `wording`.txt sets, such as the heading."""
    load = _environment(language).get_template
    values |= vars(load(f"{wording}.txt").make_module(values))
    heading, game = values["heading"], values.get("game")
    subject = values.get("subject") or (_("%(game)s: %(heading)s", game=game, heading=heading) if game else heading)
    values["subject"] = subject = one_line(language.show(subject))
    values["preview"] = preview = values.get("preview") or values["paragraphs"][0]
    return Content(subject, load(f"{template}.txt").render(values), load(f"{template}.html").render(values), preview)


class _Unindented(Extension):
    """Gmail clips long mail, so indentation is not sent. Line breaks stay: SMTP limits the length of a line."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^ +", "", source)


def _wrapped(text: str) -> str:
    if len(text) <= _COLUMNS:
        return text
    return textwrap.fill(text, _COLUMNS, break_long_words=False, break_on_hyphens=False)


@cache
def _environment(language: Language) -> Environment:
    base = Environment(
        loader=FileSystemLoader(TEMPLATES / "mail"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
        extensions=[_Unindented],
    )
    environment = translated(base, language)
    environment.globals.update(
        FIRST_LINE=FIRST_LINE, SYMBOLS=SYMBOLS, Colour=Colour, RESERVE_LIMIT=RESERVE_LIMIT, TOKEN_LIMIT=TOKEN_LIMIT
    )
    environment.globals.update(Gems=Gems, paragraph=paragraph, taken_in_words=taken_in_words, COLUMNS=_COLUMNS)
    environment.globals["language_names"] = list(languages.names().values())
    cached, filters = lru_cache(maxsize=PIECES_CACHED), environment.filters
    amount = cached(lambda colour, count: language.show(Gems.of([colour] * count)))
    filters.update(
        amounts=cached(lambda gems: language.show(Series(tuple(starmap(amount, gems.items())), "commas"))),
        colours=cached(lambda gems: len(gems.items())),
        wrapped=lambda text: _wrapped(language.show(text)),
    )
    for template in _CACHED_TEMPLATES:
        exported = vars(environment.get_template(template).module)
        filters.update({name: cached(macro) for name, macro in exported.items() if isinstance(macro, Macro)})
    return environment
