"""Parsing a mail within our limits.

The standard `email` package reads the headers. It would hold a body up to twelve times over, so a part's body is only a
view of the mail's own bytes until its text is asked for.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from email import policy
from email.message import Message
from email.parser import BytesHeaderParser
from typing import Any, cast

from splendor_pbem.mail.incoming import limits
from splendor_pbem.mail.incoming.limits import Unreadable
from splendor_pbem.text import one_line

_END_OF_HEADERS = re.compile(rb"\A\r?\n|\n\r?\n")
_LONGEST_PARSED = 1000
_HEADER_LINES = re.compile(rb"((?:(?:From |[!-9;-~]*+:|[\t ])[^\r\n]*+(?:\r\n|\r|\n|\Z))*+)(?:\r\n|\r|\n)?")
_EMBEDDED_PICTURE = re.compile(rb";base64,[A-Za-z0-9+/=\r\n]{200,}+")
# At up to four bytes a character, a text that is cut here is still past the limit.
_LONGEST_TEXT_BYTES = 4 * (limits.MAX_TEXT_CHARACTERS + 2)
# Python's names for what mail programs mean by these labels.
_CODECS = {
    "us-ascii": "utf-8",
    "iso-8859-1": "cp1252",
    "iso-8859-8-i": "iso-8859-8",
    "gb2312": "gb18030",
    "ks_c_5601-1987": "cp949",
    "shift_jis": "cp932",
    "windows-31j": "cp932",
    "windows-874": "cp874",
}


def _plain_header(name: str, value: str) -> str:
    """Replaces the default header classes, which are slow and raise on some damaged headers."""
    text = " ".join(value.encode(errors="surrogateescape").decode(errors="replace").split())
    # The package takes quadratic time to split parameters.
    return text[:_LONGEST_PARSED] if name.lower().startswith("content-") else text


_POLICY: Any = policy.default.clone(header_factory=_plain_header)


def decoded_words(text: str) -> str:
    """Free text from a header as one line, or empty if it is damaged."""
    with suppress(ValueError):
        return one_line(policy.default.header_factory("subject", text[:_LONGEST_PARSED]))
    return ""


class Part(Message):
    """A mail or one of its parts. Attached mails and status reports are not taken apart: we search them as text."""

    def __init__(self) -> None:
        super().__init__(_POLICY)
        self.body = memoryview(b"")

    @property
    def type(self) -> str:
        return stated if "/" in (stated := self.keyword("content-type")) else "text/plain"

    @property
    def children(self) -> list["Part"]:
        return cast(list[Part], self.get_payload()) if self.is_multipart() else []

    @property
    def is_attachment(self) -> bool:
        name = self.parameter("name") or self.parameter("filename", "content-disposition")
        return bool(name) or self.get_content_disposition() == "attachment"

    @property
    def subject(self) -> str:
        return decoded_words(self.first("subject"))

    def every(self, *names: str) -> list[str]:
        return [value for name in names for value in self.get_all(name, ())]

    def first(self, name: str) -> str:
        return self.get(name, "")[:_LONGEST_PARSED]

    def keyword(self, name: str) -> str:
        """A header's value in lower case, without parameters and comments."""
        return re.split(r"[;(\s]", self.first(name), maxsplit=1)[0].strip('"').lower()

    def parameter(self, name: str, header: str = "content-type") -> str:
        """A header's parameter in lower case."""
        # The package raises on some wrongly numbered parameters.
        with suppress(TypeError, ValueError):
            value = self.get_param(name, "", header)
            return (value if isinstance(value, str) else value[2]).lower()
        return ""

    def text(self) -> str:
        """The content, decoded by its declared charset. An unknown charset counts as UTF-8.

        One that is far too long to be read loses its embedded pictures, and then its end.
        """
        label, content = self.parameter("charset")[:40], self._content()
        if len(content) > _LONGEST_TEXT_BYTES:
            content = _EMBEDDED_PICTURE.sub(b"", content)
        content = bytes(content[:_LONGEST_TEXT_BYTES])
        try:
            codec = codecs.lookup(_CODECS.get(label, label)).name
            # Punycode is no charset, and takes quadratic time.
            text = content.decode("utf-8" if codec == "punycode" else codec, "replace")
        except (LookupError, ValueError):
            text = content.decode(errors="replace")
        return text.replace("\r\n", "\n").replace("\r", "\n")

    def _content(self) -> bytes | memoryview:
        encoding = self.first("content-transfer-encoding").lower()
        if encoding == "quoted-printable":
            return binascii.a2b_qp(self.body)
        if encoding == "base64":
            with suppress(binascii.Error):
                # Padding is often missing, and too much of it does no harm.
                return binascii.a2b_base64(b"".join((self.body, b"==")))
        if "uue" in encoding:
            self.set_payload(bytes(self.body[:_LONGEST_TEXT_BYTES]))
            return cast(bytes, self.get_payload(decode=True))
        return self.body


class _PartReader:
    """Reads one mail's parts, and raises Unreadable as soon as they pass a limit."""

    def __init__(self) -> None:
        self._parts = self._header_bytes = 0

    def read(self, source: memoryview, depth: int = 0) -> Part:
        head = cast(re.Match[bytes], _HEADER_LINES.match(source, 0, limits.MAX_HEADER_BYTES + 3))
        self._parts += 1
        self._header_bytes += head.end(1)
        if depth > limits.MAX_DEPTH:
            raise Unreadable("mail_nested_too_deep", limit=limits.MAX_DEPTH)
        if self._parts > limits.MAX_PARTS:
            raise Unreadable("mail_too_many_parts", limit=limits.MAX_PARTS)
        _check_header_size(self._header_bytes)
        part = BytesHeaderParser(Part).parsebytes(bytes(head[1]))
        part.body = source[head.end() :]
        if part.type.startswith("multipart/") and (boundary := part.get_boundary()) is not None:
            part.set_payload([self.read(section, depth + 1) for section in _sections(part.body, boundary)])
        elif depth:
            # The last line end belongs to the boundary.
            part.body = _without_line_end(part.body)
        return part


def _sections(body: memoryview, boundary: str) -> Iterator[memoryview]:
    """What lies between the boundary lines. The last of them may be missing."""
    dashes = re.escape(f"--{boundary}".encode(errors="replace"))
    start = None
    # Looking behind for the line's start only afterwards lets the search skip ahead quickly.
    for line in re.finditer(rb"%s(?<![^\r\n]%s)(--)?[ \t]*+(?:\r\n|\r|\n|\Z)" % (dashes, dashes), body):
        # A boundary that follows another at once only repeats it.
        if start == line.start():
            start = line.end()
            continue
        if start is not None:
            yield body[start : line.start()]
        if line[1]:
            return
        start = line.end()
    if start is not None:
        yield body[start:]


def _without_line_end(section: memoryview) -> memoryview:
    ending = bytes(section[-2:])
    return section[: len(section) - (2 if ending == b"\r\n" else ending.endswith((b"\r", b"\n")))]


def body_start(raw: bytes) -> int:
    """Looks just past the limit on headers, and no further."""
    end = _END_OF_HEADERS.search(raw, 0, limits.MAX_HEADER_BYTES + 1)
    return end.end() if end else min(len(raw), limits.MAX_HEADER_BYTES + 1)


def parse_headers(raw: bytes) -> Part:
    """The mail without its body. Never raises."""
    return BytesHeaderParser(Part).parsebytes(raw[: body_start(raw)])


def parse(raw: bytes) -> Part:
    """Raises Unreadable."""
    if len(raw) > limits.MAX_BYTES:
        raise Unreadable("mail_too_large", limit=limits.MAX_BYTES // 1_000_000)
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > limits.MAX_RAW_LINES:
        raise Unreadable("mail_too_much_text")
    _check_header_size(body_start(raw))
    return _PartReader().read(memoryview(raw))


def _check_header_size(size: int) -> None:
    if size > limits.MAX_HEADER_BYTES:
        raise Unreadable("mail_headers_too_large", limit=limits.MAX_HEADER_BYTES // 1000)
