"""Choosing the parts of a mail that hold its sender's words."""

import re
from collections.abc import Iterator
from itertools import islice

from splendor_pbem.mail.incoming import limits
from splendor_pbem.mail.incoming.html_lines import html_lines
from splendor_pbem.mail.incoming.limits import Unreadable
from splendor_pbem.mail.incoming.lines import Line, Role, plain_lines
from splendor_pbem.mail.incoming.mime import Part
from splendor_pbem.mail.incoming.quotes import OwnWords, typed_text

_EMBEDDED_PICTURE = re.compile(r";base64,[A-Za-z0-9+/=\n]{200,}+")
_SEPARATOR = re.compile(r"""[\s/"'&]""")
_TAG = re.compile("<")
_LINE_END = re.compile("\n")
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def own_words(mail: Part) -> OwnWords:
    """HTML is read first: only it shows struck-out words, and some text parts lose their line breaks.

    Raises Unreadable.
    """
    if any(part.type in _ENCRYPTED for part in (mail, *mail.children[:1])):
        raise Unreadable("mail_encrypted_or_signed")
    if mail.type.startswith("multipart/") and not mail.children:
        raise Unreadable("mail_damaged")
    rich, plain = (list(_shown_parts(mail, preferred)) for preferred in ("text/html", "text/plain"))
    lines = _lines_of(rich)
    if rich != plain:
        lines = _checked_against(lines, _lines_of(plain), rich)
    words = typed_text(lines, mail.subject)
    if len(words.text) > limits.MAX_TYPED_CHARACTERS:
        raise Unreadable("mail_too_much_text")
    return words


def _shown_parts(part: Part, preferred: str) -> Iterator[Part]:
    """Several, if pictures split the text."""
    if part.type in ("text/plain", "text/html"):
        yield part
    elif part.type == "multipart/alternative":
        versions = [shown for child in part.children if (shown := list(_shown_parts(child, preferred)))]
        yield from max(versions, key=lambda shown: any(each.type == preferred for each in shown), default=[])
    elif part.type in ("multipart/related", "multipart/signed"):
        for child in part.children[:1]:
            yield from _shown_parts(child, preferred)
    elif part.type != "multipart/digest":
        for child in part.children:
            if not child.is_attachment:
                yield from _shown_parts(child, preferred)


def _lines_of(parts: list[Part]) -> list[Line]:
    """Reads as far as the limits allow, which the parts share: the rest may be only a long chain of quotes."""
    lines: list[Line] = []
    characters, tags, separators = limits.MAX_TEXT_CHARACTERS, limits.MAX_TAGS, limits.MAX_SEPARATORS
    for part in parts:
        whole = _EMBEDDED_PICTURE.sub("", part.text())
        if part.type == "text/html":
            text = _up_to(tags, _TAG, _up_to(separators, _SEPARATOR, whole[:characters]))
            tags, separators = tags - text.count("<"), separators - len(_SEPARATOR.findall(text))
            lines += html_lines(text)
        else:
            text = _up_to(limits.MAX_LINES, _LINE_END, whole[:characters])
            is_flowed, deletes_space = part.parameter("format") == "flowed", part.parameter("delsp") == "yes"
            lines += plain_lines(text, is_flowed=is_flowed, deletes_space=deletes_space)
        characters -= len(text)
        if len(text) < len(whole) or len(lines) > limits.MAX_LINES:
            # The last line may have been cut before the markup that shows whose it is.
            return [*lines[: min(len(lines) - 1, limits.MAX_LINES)], Line("", Role.UNREAD)]
    return lines


def _up_to(count: int, mark: re.Pattern[str], text: str) -> str:
    excess = next(islice(mark.finditer(text), count, None), None)
    return text[: excess.start()] if excess else text


def _checked_against(lines: list[Line], plain: list[Line], rich: list[Part]) -> list[Line]:
    """The text part stands in for empty HTML, and may mark as quoted what the HTML only indents."""
    if not any(re.search(r"(?a)(?:^|>)\s*+[^\s<]", part.text()) for part in rich):
        return plain
    quoted = {line.text.lstrip("> ") for line in plain if line.role is Role.QUOTED}
    quoted -= {"", *(line.text.strip("*_") for line in plain if line.role is Role.TYPED)}
    return [Line(line.text, Role.QUOTED) if line.role is Role.TYPED and line.text in quoted else line for line in lines]
