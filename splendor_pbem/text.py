"""Tidying what people type."""

import re
import unicodedata

from splendor_pbem.refusals import Refusal

# Controls, lone surrogates, and the marks that reverse the text after them. Joiners stay: scripts and emoji need them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069\ufeff\u200b]")
# Letters and symbols by their category, which are drawn as nothing.
_BLANKS = frozenset("\u115f\u1160\u2800\u3164\uffa0\U0001d159")


def one_line(typed: str) -> str:
    """The text with single spaces, safe for any database or header. It is empty if none of it is visible."""
    line = " ".join(unicodedata.normalize("NFC", _UNPRINTABLE.sub("", typed)).split())
    return line if any(map(_is_visible, line)) else ""


def _is_visible(character: str) -> bool:
    return character not in _BLANKS and unicodedata.category(character) not in ("Cc", "Cf", "Me", "Mn", "Zs")


def limited_line(typed: str, code: str, limit: int) -> str:
    """`code` is that of the refusal for a text that is too long."""
    return within(one_line(typed), code, limit)


def limited_lines(typed: str, code: str, limit: int) -> str:
    return within("\n".join(map(one_line, typed.splitlines())).strip(), code, limit)


def within(text: str, code: str, limit: int) -> str:
    if len(text) > limit:
        raise Refusal(code, limit=limit, typed=len(text))
    return text


def shortened(text: str, limit: int = 40) -> str:
    """For quoting input of any length in a message."""
    line = one_line(text[: limit * 20])
    return line if len(line) <= limit else line[: limit - 1] + "…"


def counted(count: int, noun: str) -> str:
    """In English, for the host."""
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
