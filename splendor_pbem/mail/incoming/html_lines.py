"""HTML as the lines that its reader sees."""

import re
from collections import Counter
from contextlib import suppress
from enum import Flag, auto
from html.parser import HTMLParser

from splendor_pbem.mail.incoming.conventions import PATTERNS, WORDS
from splendor_pbem.mail.incoming.limits import MAX_LINES
from splendor_pbem.mail.incoming.lines import Line, Role, line_of

# The parser raises on a number with thousands of digits.
_OVERLONG_NUMBER = re.compile(r"&#\d{9,}+;?")
_LONGEST_ATTRIBUTE = 4000


class _Within(Flag):
    NOTHING = 0
    HIDDEN = auto()
    QUOTE = auto()
    ATTRIBUTION = auto()
    PREFORMATTED = auto()


class _Full(Exception):
    """Stops the parser just past the limit on lines."""


def html_lines(html: str) -> list[Line]:
    """Hidden text, struck-out text and marked signatures are left out. A link's address follows its words."""
    page = _Page()
    with suppress(_Full):
        # No `close()`: it takes quadratic time on unfinished tags. The space makes the parser pass on the last text.
        page.feed(_OVERLONG_NUMBER.sub("\ufffd", html) + " ")
        page.end_line()
    return page.lines


class _Page(HTMLParser):
    """Builds no tree: parsers that build one take seconds on a small page of unclosed tags."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._pieces: list[str] = []
        self._line_within = _Within.NOTHING
        self._open: list[tuple[str, _Within, str]] = [("", _Within.NOTHING, "")]
        self._open_names: Counter[str] = Counter()

    @property
    def _within(self) -> _Within:
        return self._open[-1][1]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Skips "<![...>" as browsers do. Older versions of Python raise on it."""
        return self.parse_bogus_comment(i)

    def handle_data(self, text: str) -> None:
        if _Within.HIDDEN in self._within:
            return
        *whole_lines, rest = text.split("\n") if _Within.PREFORMATTED in self._within else [text]
        for line in whole_lines:
            self._add(line)
            self.end_line(even_if_empty=True)
        self._add(rest)

    def handle_starttag(self, name: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = {key: (value or "")[:_LONGEST_ATTRIBUTE] for key, value in attrs}
        if name in ("p", "li") and self._open[-1][0] == name:
            self.handle_endtag(name)
        if name == "br" or name in WORDS["block_tags"]:
            self.end_line(even_if_empty=name == "br")
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}".lower()
        style = "".join(attributes.get("style", "").lower().split())
        if _Within.QUOTE not in self._within:
            self._mark_start_of_other_mail(name, names, style)
        if name not in WORDS["empty_tags"]:
            within = self._within | _effect_of(name, names, style, attributes)
            self._open.append((name, within, attributes.get("href", "") if name == "a" else ""))
            self._open_names[name] += 1

    def handle_endtag(self, name: str) -> None:
        # A quoted mail may bring its own </body>, and a stray end tag must not end the quote round it.
        if not self._open_names[name] or name in ("body", "html"):
            return
        if name in WORDS["block_tags"]:
            self.end_line()
        elif self._open[-1][0] in WORDS["block_tags"]:
            return
        closed = ""
        while closed != name:
            if (address := self._open[-1][2]).startswith("http"):
                self.handle_data(f" <{address}>")
            closed = self._open.pop()[0]
            self._open_names[closed] -= 1

    def end_line(self, even_if_empty: bool = False) -> None:
        line = line_of("".join(self._pieces))
        if line.text and _Within.QUOTE in self._line_within:
            self.lines.append(Line(line.text, Role.QUOTED))
        elif line.text and _Within.ATTRIBUTION in self._line_within:
            self.lines.append(Line(line.text, Role.ATTRIBUTION))
        elif line.text or even_if_empty or any("\xa0" in piece for piece in self._pieces):
            self.lines.append(line)
        self._pieces, self._line_within = [], _Within.NOTHING
        if len(self.lines) > MAX_LINES:
            raise _Full

    def _add(self, text: str) -> None:
        self._pieces.append(text)
        if text.strip():
            self._line_within |= self._within

    def _mark_start_of_other_mail(self, name: str, names: str, style: str) -> None:
        if PATTERNS["original_name"].search(names) or PATTERNS["outlook_rule"].search(style):
            self.end_line()
            self.lines.append(Line("", Role.ORIGINAL))
        elif name == "div" and PATTERNS["quote_holder_name"].search(names):
            # Answers between the quoted pieces are inside this too, so it is no quote itself.
            self.lines.append(Line("", Role.ATTRIBUTION))
        elif name == "hr":
            self.lines.append(Line("_" * 32))


def _effect_of(name: str, names: str, style: str, attributes: dict[str, str]) -> _Within:
    is_hidden = (
        "hidden" in attributes or PATTERNS["hiding_style"].search(style) or PATTERNS["signature_name"].search(names)
    )
    if is_hidden or name in ("s", "strike", "del", "template", "style", "script", "title", "xml"):
        return _Within.HIDDEN
    if name == "blockquote" or attributes.get("name") == "quote" or PATTERNS["quoting_style"].search(style):
        return _Within.QUOTE
    if PATTERNS["attribution_name"].search(names):
        return _Within.ATTRIBUTION
    return _Within.PREFORMATTED if name == "pre" or "white-space:pre" in style else _Within.NOTHING
