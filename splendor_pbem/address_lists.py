"""Lists of people as they are pasted: typed by hand, from a To line, or from a spreadsheet.

Words that belong to no address are refused, since one may be a mistyped address or a person who has none.
"""

import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import dropwhile

from splendor_pbem.addresses import BadAddress, Mailbox, read_address
from splendor_pbem.refusals import Refusal
from splendor_pbem.text import one_line, shortened

Row = list[str]

_DELIMITERS = "\t;,|"
# Column headings, in lower case and with only their letters.
_ADDRESS_HEADING = re.compile("email|^mail|courriel|correo|邮[箱件]|メール|^add?ress?e?s?$")
_FIRST_NAME_HEADING = re.compile("(?:first|given|fore)(?:names?)?|vorname|pr[eé]nom|nombre|名")
_LAST_NAME_HEADING = re.compile("(?:last|family|sur)(?:name)?|nachname|familienname|apellidos?|nomdefamille|姓")
_NAME_HEADING = re.compile("(?:full|display|your|member|player)?names?|nom|nombrecompleto|姓名|名字|名前|氏名")
_PERSON_HEADING = re.compile("player|member|person|nickname|spieler|mitglied|joueur|membre|jugador")

_LINE_START = re.compile(r"\s*(?:[-*•–>]\s*|\d{1,3}[.)]\s+|(?i:to|b?cc|an|from):)")
_ADDRESS_AS_NAME = re.compile(r"""["']{1,2}[^"'<>\s@]{1,64}@[^"'<>\s]{1,255}["']{1,2} ?(?=<)""")
_TOKEN = re.compile(
    r'"(?P<quoted>(?:[^"\\@]|\\.){0,200}+)"'
    r"|[<\[(] ?(?P<bracketed>[^<>\[\]()\s@]{1,64}+@[^<>\[\]()\s]{1,255}+) ?[>\])]"
    r"|\((?P<remark>[^()@]{0,200}+)\)"
    r"|(?P<separator>[,;/|、])"
    r'|(?P<word>[^\s<>\[\](),;/|、:"]+)'
)
_CONJUNCTIONS = frozenset(("and", "or", "&", "+", "und", "oder", "et", "ou", "y", "o", "和", "或"))
_LIKE_A_DOMAIN = re.compile(r"\w\.[a-z]{2,}\b")


def read_mailboxes(pasted: str, *, refuses_repeats: bool = False) -> list[Mailbox]:
    """Each address once, in the order given. A name may be empty."""
    text = re.sub("(?i)mailto:", "", unicodedata.normalize("NFKC", pasted)).translate(str.maketrans("“”„", '"""'))
    # A mail program may break a long To line between a name and its address.
    text = re.sub(r'(?<=[\w"]) ?\r?\n (?=<)', " ", text)
    lines = ["\t".join(map(one_line, line.split("\t"))) for line in text.splitlines()]
    lines = list(dropwhile(lambda line: _is_empty(line) or ("@" not in line and line.rstrip().endswith(":")), lines))
    if text.count('"') % 2 and (unclosed := [line for line in lines if line.count('"') % 2]):
        raise Refusal("list_open_quote", text=shortened(unclosed[0], 60))
    people: dict[str, Mailbox] = {}
    for person in _people(lines):
        earlier = people.setdefault(person.address, person)
        if not may_be_one_person(earlier.name, person.name):
            raise shared_address(person.address, earlier.name, person.name)
        if refuses_repeats and earlier is not person:
            raise Refusal("league_listed_twice", addresses=person.address)
        people[person.address] = earlier if earlier.name else person
    return list(people.values())


def may_be_one_person(name: str, other: str) -> bool:
    """Ada, Ada W and "White, Ada" may be Ada White, and Bo White is not."""
    first, second = (re.findall(r"\w+", " ".join(each.casefold().split(",")[::-1])) for each in (name, other))
    return first[:1] == second[:1] or set(first) <= set(second) or set(second) <= set(first)


def shared_address(address: str, name: str, other: str) -> Refusal:
    return Refusal("list_shared_address", address=address, name=shortened(name), other=shortened(other))


def _is_empty(text: str) -> bool:
    return not re.search(r"[^\W_]|@", text)


def _people(lines: list[str]) -> list[Mailbox]:
    start = next((number for number, line in enumerate(lines) if "@" in line), len(lines))
    # With no headings, only an empty row tells a title from a person who has no address.
    below_title = next((number for number in reversed(range(start)) if _is_empty(lines[number])), 0)
    for number in reversed(range(start)):
        delimiter = max(_DELIMITERS, key=lines[number].count)
        for cells in _rows([lines[number]], delimiter):
            headings = [re.sub(r"[\W\d_]", "", cell.casefold()) for cell in cells]
            if any(map(_ADDRESS_HEADING.search, headings)):
                below = lines[number + 1 :]
                if sum(map(bool, headings)) > 1:
                    return _under_headings(headings, _rows(below, delimiter))
                return _without_headings(below, 0)
    return _without_headings(lines, below_title)


def _without_headings(lines: list[str], below_title: int) -> list[Mailbox]:
    for delimiter in _DELIMITERS:
        if _are_columns(rows := _rows(lines[below_title:], delimiter), delimiter):
            return [_person(row, _name_in(row)) for row in rows]
    return [each for line in lines for each in _in_line(line)]


def _rows(lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        return [list(map(one_line, row)) for row in reader if not all(map(_is_empty, row))]
    except csv.Error:
        raise Refusal("list_unclear", text=shortened(lines[reader.line_num - 1], 60)) from None


def _are_columns(rows: list[Row], delimiter: str) -> bool:
    addresses = [[cell for cell in row if "@" in cell] for row in rows]
    if any(len(cells) > 1 or re.search(r"[\s<]", "".join(cells)) for cells in addresses):
        return False
    wide = [row for row, cells in zip(rows, addresses, strict=True) if cells and sum(map(bool, row)) > 1]
    if delimiter == "\t" or len(wide) != 1:
        return bool(wide)
    # In "bo@example.org, cy", the word may be a name or the start of a second address.
    (row,) = wide
    words = [set(re.findall("[a-z]+", cell.lower().partition("@")[0])) for cell in sorted(row, key=lambda c: "@" in c)]
    return any(words[-1] & others for others in words[:-1])


def _under_headings(headings: Row, rows: list[Row]) -> list[Mailbox]:
    def column(pattern: re.Pattern[str]) -> int | None:
        return next((number for number, heading in enumerate(headings) if pattern.fullmatch(heading)), None)

    first, last, name = map(column, (_FIRST_NAME_HEADING, _LAST_NAME_HEADING, _NAME_HEADING))
    # Beside "Vorname" or "Surname", "Name" is the other half.
    halves = [name if first is None else first, name if last is None else last]
    columns = [each for each in dict.fromkeys(halves) if each is not None]
    if not columns and (person := column(_PERSON_HEADING)) is not None:
        columns = [person]
    return [_person(row, [row[n] for n in columns if n < len(row)] if columns else _name_in(row)) for row in rows]


def _name_in(row: Row) -> list[str]:
    """With no heading to go by: one cell of words, or two side by side. Numbers and dates are passed over."""
    columns = [
        number
        for number, cell in enumerate(row)
        if "@" not in cell and sum(map(str.isalpha, cell)) > sum(map(str.isdigit, cell))
    ]
    if columns and columns[-1] - columns[0] > 1:
        raise Refusal("list_name_column", text=_quoted(row))
    for number in columns:
        if _LIKE_A_DOMAIN.search(row[number]):
            raise BadAddress("address_without_at", text=shortened(row[number], 60))
    return [row[number] for number in columns]


def _person(row: Row, name_parts: list[str]) -> Mailbox:
    found = {each.address: each for cell in row if "@" in cell for each in _in_line(cell)}
    if len(found) != 1:
        raise Refusal("list_two_addresses" if found else "list_no_address", text=_quoted(row))
    (own,) = found.values()
    parts = [part for part in name_parts if part and "@" not in part]
    if len(parts) == 2 and all(unicodedata.name(part[0], "").startswith("CJK") for part in parts):
        parts = ["".join(sorted(parts, key=row.index))]
    return Mailbox(" ".join(parts) or own.name, own.address)


def _quoted(row: Row) -> str:
    return shortened(", ".join(filter(None, row)), 60)


@dataclass
class _Part:
    """What stands between two separators: addresses, and the words before, between and after them."""

    separator: str
    addresses: list[str] = field(default_factory=list)
    words: list[list[str]] = field(default_factory=lambda: [[]])
    #: What stands in round brackets after an address.
    remarks: dict[str, str] = field(default_factory=dict)
    bracketed: set[str] = field(default_factory=set)


def _in_line(line: str) -> Iterator[Mailbox]:
    if _is_empty(line):
        return
    if "@" not in line and " " in line.strip():
        raise Refusal("list_no_address", text=shortened(line, 60))
    parts = _parts(line)
    for part, following in zip(parts, [*parts[1:], _Part("")], strict=True):
        words = " ".join(part.words[0])
        if part.addresses:
            yield from _named(part, line)
        elif part.separator in ";" and following.separator == "," and following.bracketed and following.words[0]:
            # Outlook writes: White, Ada <ada@example.org>; Berg, Bo <bo@example.org>
            following.words[0][:0] = [f"{words},"] if words else []
        elif not _is_empty(words):
            raise BadAddress("address_without_at", text=shortened(words, 60))


def _parts(line: str) -> list[_Part]:
    start = _LINE_START.match(line)
    parts = [_Part("")]
    tokens = list(_TOKEN.finditer(_ADDRESS_AS_NAME.sub("", line[start.end() if start else 0 :])))
    # "Ada & Bo <home@example.org>" is one name, so a conjunction separates only beside an address.
    ends_entry = [False, *("@" in token[0] or token.lastgroup in ("remark", "separator") for token in tokens), False]
    for number, token in enumerate(tokens):
        kind, part = token.lastgroup or "", parts[-1]
        text = token[kind]
        if kind == "separator" or (token[0] in _CONJUNCTIONS and (ends_entry[number] or ends_entry[number + 2])):
            parts.append(_Part(text))
        elif "@" in text:
            address = read_address(text)
            if part.addresses[-1:] != [address] or part.words[-1]:
                part.addresses.append(address)
                part.words.append([])
            if kind == "bracketed":
                part.bracketed.add(address)
        elif kind == "remark" and part.addresses and not part.words[-1]:
            part.remarks[part.addresses[-1]] = text
        elif text.strip("-–—=.'"):
            part.words[-1].append(re.sub(r"\\(.)", r"\1", text) if kind == "quoted" else token[0])
    return parts


def _named(part: _Part, line: str) -> Iterator[Mailbox]:
    """The names all stand before their addresses, or all after them."""
    names = [" ".join(words).strip("'") for words in part.words]
    is_before = bool(names[0]) or (not names[-1] and bool(part.bracketed))
    if (names[0] and names[-1]) or (any(names) and not is_before and not names[-1]):
        raise Refusal("list_unclear", text=shortened(line, 60))
    for address, name in zip(part.addresses, names[:-1] if is_before else names[1:], strict=True):
        slip = next((word for word in name.split() if _LIKE_A_DOMAIN.search(word)), None)
        if slip and not (slip == name and address in part.bracketed):
            raise BadAddress("address_without_at", text=shortened(slip.rstrip(","), 60))
        yield Mailbox(one_line(name or part.remarks.get(address, "")), address)
