"""A made-up language in Greek letters, in which any ASCII word is one that was not translated."""

import re
import runpy
from functools import cache
from gettext import NullTranslations
from pathlib import Path
from string import ascii_letters
from zoneinfo import available_timezones

from selectolax.lexbor import LexborHTMLParser

from splendor_pbem.i18n import Language, languages

ROOT = Path(__file__).resolve().parents[2]
EXTRACTOR = ROOT / "scripts" / "extract-messages"

_GREEK = "αβψδεφγηιξκλμνοπϙρστθωϝχυζ"
_TO_GREEK = str.maketrans(ascii_letters, _GREEK + _GREEK.upper())
# Tags, entities, and the placeholders of messages and of scripts.
_MARKUP = re.compile(r"(</?[a-z][^<>]*>|&#?\w+;|%%|%\(\w+\)s|\{\w+\})")

_TEXT_ATTRIBUTES = ("aria-label", "aria-description", "aria-valuetext", "title", "alt", "placeholder", "label")
_GEMS = r"(?: (?:\d+|white|blue|green|red|black|gold))+"
_CARD = r"(?:[123][a-d]|r[123]|#\d+)"
_NEVER_TRANSLATED = {
    "web addresses": r"https?://\S+|\?\w+=\S+",
    "email addresses": r"[\w.+-]+@[\w.-]+",
    "the product's name": r"Splendor(?:\s+by email)?",
    "strict notation": rf"(?:take{_GEMS}|buy {_CARD}|reserve (?:{_CARD}|deck \d))"
    rf"(?:,? (?:(?:pay|return){_GEMS}|noble (?:n\d|#\d+)))*",
    "the move that is one word": r"pass$",
    "the bots' levels as commands take them": r"easy, medium, hard \S+ master",
    "the name of a kind of channel": "webhook",
    "slots": r"[123][A-Da-d]|[Rr][123]|[Nn][1-5]",
    "the languages' own names": "|".join(languages.names().values()),
    "the level on a card's back": r"^ *I{1,3} *$",
    "time zones": r"UTC|[A-Z][a-z]+(?:/[A-Z][A-Za-z_-]+)+",
}
_ALLOWED = re.compile(rf"(?<![A-Za-z])(?:{'|'.join(_NEVER_TRANSLATED.values())})(?![A-Za-z])", re.MULTILINE)
_ASCII_LETTER = re.compile("[A-Za-z]")


class PseudoTranslations(NullTranslations):
    def __init__(self):
        super().__init__()
        #: The context and the text of every message that has been looked up.
        self.asked = set()

    def gettext(self, message):
        return self.pgettext(None, message)

    def pgettext(self, context, message):
        self.asked.add((context, message))
        return _in_greek_letters(message)

    def ngettext(self, singular, plural, count):
        assert isinstance(count, int), f"{count!r} can't choose a plural form of {singular!r}"
        self.asked.add((None, singular))
        return _in_greek_letters(singular if count == 1 else plural)


@cache
def _in_greek_letters(message):
    return "".join(part if n % 2 else part.translate(_TO_GREEK) for n, part in enumerate(_MARKUP.split(message)))


def pseudo_language():
    """A new one, which shares no cached text with any other. Babel writes its dates in real Greek."""
    return Language("el", PseudoTranslations(), *[("{0} και {1}", "{0}, {1}", "{0} και {1}")] * 2)


def visible_text(html):
    """All that a person can read or hear on a page, with a line for each text node and attribute."""
    tree = LexborHTMLParser(re.sub(r"(</?)template\b", r"\1div", html))
    for node in reversed(tree.css('style, script, code, [translate="no"]')):
        node.decompose()
    labels = [node.attributes[name] or "" for name in _TEXT_ATTRIBUTES for node in tree.css(f"[{name}]")]
    labels += [node.attributes["content"] for node in tree.css('meta[name="description"]')]
    return "\n".join([tree.root.text(separator="\n"), *labels])


def untranslated(text, typed=()):
    """The lines that have an ASCII word. What was `typed` may be quoted back."""

    def unless_typed(quote):
        return "" if any(quote[1].lower() in each.lower() for each in typed) else quote[0]

    text = "\n".join(line for line in text.splitlines() if line.strip() not in _zone_labels())
    text = _ALLOWED.sub("…", re.sub("“([^“”]*)”", unless_typed, text))
    return [" ".join(line.split()) for line in text.splitlines() if _ASCII_LETTER.search(line)]


@cache
def _zone_labels():
    return {zone.replace("_", " ") for zone in available_timezones() if "/" in zone}


def extract_messages(root=ROOT):
    return runpy.run_path(str(EXTRACTOR))["extract"](root)


@cache
def catalogue():
    """Every message of the product, as translators get it."""
    return extract_messages()
