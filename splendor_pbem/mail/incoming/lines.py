"""The lines of a mail's text, each with what its markup says about who wrote it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from splendor_pbem.mail.incoming.limits import Unreadable
from splendor_pbem.text import one_line

RULE = re.compile(r"[-_=*—─]{5,}+$")
# NetEase draws the headers of an unmarked mail as a table, with bars that are no quote marks.
_QUOTE_MARK = re.compile(r"[>＞│»]|\|(?! [^\W\d]++ \| .*\|$)|&gt;|[A-Za-z]{1,12}> ")
_NARROWEST_WRAP, _WIDEST_WRAP = 70, 100
# Normalising a long run of combining marks takes quadratic time.
_HEAP_OF_MARKS = re.compile(r"([^\w\s!-~]{32})[^\w\s!-~]++")
_ARMOUR_HEADER = re.compile(r"^-----BEGIN PGP SIGNED MESSAGE-----\n(?:\w++: .*+\n)*+", re.MULTILINE)
_ARMOURED_SIGNATURE = re.compile(r"^-----BEGIN PGP SIGNATURE-----$", re.MULTILINE)


class Role(Enum):
    TYPED = auto()
    QUOTED = auto()
    #: Announces another mail, as "On Monday, Bo wrote:" does.
    ATTRIBUTION = auto()
    #: Starts another mail that is not marked line by line, so nothing after it can be trusted.
    ORIGINAL = auto()
    #: Stands for the rest of a text that is too long to read.
    UNREAD = auto()


class Line(NamedTuple):
    text: str
    role: Role = Role.TYPED
    #: It looks typed, but may belong to a quote.
    is_doubtful: bool = False

    @property
    def is_blank(self) -> bool:
        return self.role is Role.TYPED and not self.text


def line_of(text: str) -> Line:
    # The padding after our preview is invisible, but shows where our mail begins.
    padding = "\u200c" * 3 if text.count("\u200c") >= 3 else ""
    text = one_line(_HEAP_OF_MARKS.sub(r"\1", text)).strip("\u200e\u200f ") or padding
    return Line(text, Role.QUOTED if _QUOTE_MARK.match(text) else Role.TYPED)


def plain_lines(text: str, *, is_flowed: bool = False, deletes_space: bool = False) -> list[Line]:
    rows = _without_armour(text).split("\n")
    if is_flowed:
        rows = list(_unflowed(rows, deletes_space))
    lines = [line_of(row) for row in rows]
    for index in range(1, len(lines)):
        lines[index] = _with_lost_quote_mark(lines, index)
    return lines


def _without_armour(text: str) -> str:
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise Unreadable("mail_encrypted")
    text, is_signed = _ARMOUR_HEADER.subn("", text)
    return _ARMOURED_SIGNATURE.sub("-- ", text.replace("\n- ", "\n")) if is_signed else text


def _unflowed(rows: list[str], deletes_space: bool) -> Iterator[str]:
    """In format=flowed, a space at the end of a line joins it to the next. Quoted lines need no joining."""
    pieces: list[str] = []
    for row in rows:
        if row.startswith(">") or row == "-- ":
            if pieces:
                yield "".join(pieces)
            yield row
            pieces = []
        elif (row := row.removeprefix(" ")).endswith(" "):
            pieces.append(row[:-1] if deletes_space else row)
        else:
            yield "".join([*pieces, row])
            pieces = []
    yield "".join(pieces)


def _with_lost_quote_mark(lines: list[Line], index: int) -> Line:
    """Some programs wrap a quoted line after marking it, so its end looks typed."""
    above, line = lines[index - 1 : index + 1]
    if above.role is not Role.QUOTED or line.role is not Role.TYPED or not line.text:
        return line
    if re.match(r"<?https?://", line.text):
        return Line(line.text, Role.QUOTED)
    was_full = _NARROWEST_WRAP - len(line.text.partition(" ")[0]) <= len(above.text) <= _WIDEST_WRAP
    if not was_full or "://" in above.text.rpartition(" ")[2]:
        return line
    end = next((below for below in lines[index + 1 : index + 5] if below.role is Role.QUOTED or below.is_blank), None)
    return Line(line.text, Role.QUOTED) if end and not end.is_blank else line._replace(is_doubtful=True)
