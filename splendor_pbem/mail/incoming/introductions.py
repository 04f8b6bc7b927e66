"""Finding the words that a mail program puts above the mail it quotes.

They come in any language, so their shape counts for more than their words: an address, a time, a colon.
"""

import re
from enum import IntEnum

from splendor_pbem.mail.incoming.conventions import PATTERNS
from splendor_pbem.mail.incoming.limits import MAX_UNMARKED_LINES
from splendor_pbem.mail.incoming.lines import RULE, Line, Role
from splendor_pbem.mail.outgoing.rendering import FIRST_LINE

_LONGEST = 400
_MOST_PIECES = 8
_LONGEST_NAME = 5
_ADDRESS = re.compile(r"(?<![\w.+-])(?:mailto:)?[\w.+-]++@[\w.-]++")
_TIME = re.compile(r"\d[:.h]\d\d\b|\d:\d\d|\d[時时시]")
_YEAR = re.compile(r"(?<!\d)2[05]\d\d(?!\d)|(?<!\d\.)\b\d\d?[./-]\d\d?[./-]\d\d\b(?!\.\d)")
_NUMERIC_DATE = re.compile(r"(?<!\d[./-])\b(?:20\d\d|\d\d?)([./-]) ?\d\d?\1 ?(?:20\d\d|\d\d?)\b(?!\1\d)")
_WORD = re.compile(r"[^\W\d_]+")
_FIELD = re.compile(r"\*{0,2}([^\W\d][^:：\d@<>*]{0,24}?) ?\*{0,2}[:：](?!//)")
_TITLED_RULE = re.compile(r"^[-_=]{2,}+ ?[^\W_][^-_=]{2,60}+[-_=]{2,}+$|-{4,}+ ?[^\W_][^-]{2,60}+-{4}")


class _Sign(IntEnum):
    """How surely some words announce another mail."""

    NONE = 0
    #: Signatures have such lines too.
    FAINT = 1
    LIKELY = 2
    SURE = 3


def with_introductions_marked(lines: list[Line]) -> list[Line]:
    """Where it is unclear whether a line is one, the line below it is marked as doubtful."""
    lines = _with_brackets_closed(_within_limit(lines))
    filled = [index for index, line in enumerate(lines) if not line.is_blank]
    marked: list[Line] = []
    done, sign, is_first = 0, _Sign.NONE, True
    for place, index in enumerate(filled):
        if index < done:
            continue
        marked += lines[done:index]
        line, done = lines[index], index + 1
        text = line.text[:_LONGEST]
        below = [lines[each] for each in filled[place + 1 : place + _MOST_PIECES]]
        if line.role is not Role.TYPED:
            marked.append(line)
            is_last = line.role is Role.QUOTED and bool(below) and below[0].role is Role.TYPED
            sign = _Sign.LIKELY if is_last and _only_opens_a_mail(text.lstrip("> ")) else _Sign.NONE
            continue
        if sign >= _Sign.LIKELY or (sign is _Sign.FAINT and PATTERNS["order"].match(text)):
            line = line._replace(is_doubtful=True)
        sign, count = _attribution(text, below)
        if (rule := _TITLED_RULE.search(text) or PATTERNS["bare_title"].match(text)) and not _is_banner(rule[0]):
            # Samsung's text part runs the typed words, the rule and the quoted mail together.
            role = Role.ATTRIBUTION if len(text) - rule.end() < 30 else Role.ORIGINAL
            marked += [line._replace(text=text[: rule.start()].strip()), Line("", role)]
        elif _starts_header_block(text, below):
            marked.append(Line(text, Role.ORIGINAL))
        elif sign is _Sign.SURE:
            marked += [line._replace(text=_run_on_words(text)), Line("", Role.ATTRIBUTION)]
            done = filled[place + count] + 1
        elif sign is _Sign.LIKELY and below and _is_quote(below[0]) and not _is_personal(text):
            marked.append(Line(text, Role.ATTRIBUTION))
        else:
            marked.append(line._replace(is_doubtful=True) if _reports_words(text) else line)
            if RULE.match(text) and below and not _is_banner(below[0].text):
                is_under_banner = place > 0 and _is_banner(lines[filled[place - 1]].text)
                sign = _Sign.LIKELY if is_first else _Sign.NONE if is_under_banner else _Sign.FAINT
        is_first = False
    return marked


def _within_limit(lines: list[Line]) -> list[Line]:
    excess = [index for index, line in enumerate(lines) if line.role is Role.TYPED and line.text][MAX_UNMARKED_LINES:]
    return [*lines[: excess[0]], Line("", Role.UNREAD)] if excess else lines


def _with_brackets_closed(lines: list[Line]) -> list[Line]:
    """The ">" after an address looks like a quote mark when a line is wrapped just before it."""
    closed, above = [], ["", ""]
    for line in lines:
        opened = "".join(above)
        is_open = opened.count("<") > opened.count(">") and re.search(r"@[\w.-]++>?$", opened)
        closed.append(Line(line.text) if is_open and line.text.startswith(">") else line)
        if line.text:
            above = [above[1], line.text[-_LONGEST:]] if line.role is Role.TYPED else ["", ""]
    return closed


def _is_quote(line: Line) -> bool:
    return line.role is Role.QUOTED or line.text == FIRST_LINE


def _is_banner(text: str) -> bool:
    return bool(PATTERNS["banner"].search(text[:_LONGEST]))


def _is_personal(text: str) -> bool:
    return bool(PATTERNS["order"].match(text) or PATTERNS["game_word"].search(text))


def _is_dated(text: str) -> bool:
    """A year alone is no date: greetings and footers have one."""
    is_stamped = _YEAR.search(text) and _TIME.search(text)
    return bool(is_stamped or _NUMERIC_DATE.search(text) or PATTERNS["day_and_month"].search(text))


def _only_opens_a_mail(quoted: str) -> bool:
    """Some programs mark the top of a quote and not the rest."""
    return quoted.endswith(FIRST_LINE) or (_ends_in_colon(quoted) and _sign_of(quoted) is _Sign.SURE)


def _starts_header_block(text: str, below: list[Line]) -> bool:
    field = _FIELD.match(text)
    if not field or PATTERNS["table_talk"].match(text):
        return False
    rows = [line.text[:_LONGEST] for line in below if line.role is Role.TYPED]
    fields_below = [bool(_FIELD.match(row)) for row in rows[:2]]
    names_sender = bool(_ADDRESS.search(text) or PATTERNS["our_name"].match(text[field.end() :].lstrip("* \"'")))
    if PATTERNS["field_name"].fullmatch(field[1]):
        return names_sender or any(fields_below) or bool(_is_dated(text) and _TIME.search(text))
    if names_sender:
        return fields_below == [True, True] or (fields_below[:1] == [True] and any(map(_YEAR.search, rows)))
    return bool(_YEAR.search(text) and _TIME.search(text)) and fields_below == [True, True]


def _attribution(text: str, below: list[Line]) -> tuple[_Sign, int]:
    """How surely one starts with `text`, and how many of the lines below belong to it."""
    if PATTERNS["table_talk"].match(text):
        return _Sign.NONE, 0
    # The quote may start on the same line.
    if (verb := _reports_words(text)) and _names_a_mail(text[: verb.end()]):
        return _Sign.SURE, 0
    best = _sign_of(text), 0
    is_stamped = _YEAR.search(text) and _TIME.search(text)
    if not _names_a_mail(text) or _is_personal(text) or not (is_stamped or _name_in(text) is not None):
        return best
    for count, line in enumerate(below, 1):
        if line.role is not Role.TYPED or len(text) + len(line.text) > _LONGEST or not _continues(text, line.text):
            break
        text = f"{text} {line.text}"
        if _sign_of(text) is _Sign.SURE:
            best = _Sign.SURE, count
    return best


def _continues(text: str, piece: str) -> bool:
    if _ends_in_colon(text) or PATTERNS["order"].match(piece):
        return False
    if _is_dated(piece) and _sign_of(piece) is _Sign.SURE:
        return text.endswith(",")
    return _name_in(piece) is not None or _ends_in_colon(piece) or "<" in piece


def _sign_of(text: str) -> _Sign:
    has_colon, has_verb, is_ours = (
        _ends_in_colon(text),
        PATTERNS["wrote"].search(text),
        PATTERNS["our_name"].search(text),
    )
    has_address, has_date, has_time = _ADDRESS.search(text), _is_dated(text), _TIME.search(text)
    if not (has_colon or has_verb or is_ours or has_address or has_date or has_time):
        return _Sign.NONE
    if _YEAR.search(text) and has_time and (has_colon or has_address or has_verb):
        return _Sign.SURE
    if has_colon and has_verb and _names_a_mail(text):
        return _Sign.SURE
    if (name := _name_in(text)) is None:
        if has_colon and (has_verb or ((is_ours or has_address or has_date) and not _is_personal(text))):
            return _Sign.SURE if has_address and "<" in text else _Sign.LIKELY
        return _Sign.FAINT if _YEAR.search(text) and has_time else _Sign.NONE
    signs = sum(map(bool, (has_colon, has_verb, is_ours, has_address, has_date, has_time)))
    if is_ours and signs > 1 and (signs > 2 or not has_colon or len(name) == 1):
        return _Sign.SURE
    if (has_colon and (has_verb or has_address)) or (has_date and (has_address or (has_time and name))):
        return _Sign.SURE
    if has_verb or (has_date and name):
        return _Sign.LIKELY
    return _Sign.FAINT if has_address or has_date or has_time or (is_ours and text == is_ours[0]) else _Sign.NONE


def _name_in(text: str) -> list[str] | None:
    """The words beside the date, the address and the verb. None if they are a sentence rather than a name."""
    rest = PATTERNS["wrote"].sub(" ", _ADDRESS.sub(" ", text.replace(FIRST_LINE, "Splendor")))
    words = [word for word in _WORD.findall(rest) if not PATTERNS["calendar_word"].fullmatch(word)]
    is_name = len(words) <= _LONGEST_NAME and not any(word.islower() for word in words)
    return words if is_name and not PATTERNS["order"].match(text) and not text.endswith(("!", "?")) else None


def _names_a_mail(text: str) -> bool:
    return _is_dated(text) or any(sign.search(text) for sign in (_TIME, _ADDRESS, PATTERNS["our_name"]))


def _ends_in_colon(text: str) -> bool:
    return text.rstrip("\u200e\u200f -*_").endswith((":", "："))


def _reports_words(text: str) -> re.Match[str] | None:
    """The verb of "Bo wrote: pass"."""
    verb = None if PATTERNS["table_talk"].match(text) else PATTERNS["wrote"].search(text)
    return verb if verb and re.match(r"[^:：]{0,80}(?<!\d)[:：] ?\w", text[verb.end() :]) else None


def _run_on_words(text: str) -> str:
    """What was typed before an attribution that has lost its line break."""
    start = PATTERNS["attribution_start"].search(text)
    return text[: start.start()].strip() if start and _is_personal(text[: start.start()]) else ""
