"""What names a mail, its sender, and the mail of ours that it answers."""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from splendor_pbem.addresses import BadAddress, Mailbox, read_address
from splendor_pbem.mail.incoming.limits import MAX_BYTES, MAX_CANDIDATES, MAX_RECIPIENTS
from splendor_pbem.mail.incoming.mime import Part, body_start, decoded_words

_ANY_CASE = re.IGNORECASE | re.ASCII
_KEY_IN_ADDRESS = re.compile(r'\+([a-z2-7]{32})"?@', _ANY_CASE)
_KEY_IN_MESSAGE_ID = re.compile(r"\.(?<=[0-9a-f]{24}\.)([a-z2-7]{32})@", _ANY_CASE)
_TOKEN = re.compile(r"\b([0-9a-f]{24})(?:\.[a-z2-7]{32})?@", _ANY_CASE)
_SAFE_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,247}>")
_QUOTED_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*+"(?!@)|\([^()]*+\)')
_ADDRESS = re.compile(r"(?<![^\s<>,;:()\[\]\"])[^\s<>,;:()\[\]\"@]{1,64}+@[^\s<>,;:()\[\]\"@]{1,255}+")
_PLAIN_ADDRESS = re.compile(r"[!-~]+@[a-z0-9.-]+")
_LIST_ENTRY = re.compile(r'(?:"(?:[^"\\]|\\.)*+"|\([^()]*+\)|=\?[^?\s]++\?\w\?[^?]*+\?=|<[^<>]*+>|[^,;:])++')
_SUBADDRESS = re.compile(r"\+[^@]*+")
_LONGEST_LIST = 8000
_MOST_ENTRIES = 100
_LONGEST_NAME = 100
_RECIPIENT_FIELDS = ("to", "cc", "delivered-to", "x-original-to", "envelope-to")
_WRITTEN_BY_THE_SENDER = ("from", "to", "cc", "date", "subject", "in-reply-to")


def first_few(found: Iterable[str]) -> tuple[str, ...]:
    """The first few different items, in lower case."""
    return tuple(dict.fromkeys(item.lower() for item in found if item))[:MAX_CANDIDATES]


def addressed_keys(headers: Part, envelope_to: str = "") -> tuple[str, ...]:
    return first_few(_KEY_IN_ADDRESS.findall(" ".join([envelope_to, *headers.every(*_RECIPIENT_FIELDS)])))


def recipients(headers: Part) -> tuple[Mailbox, ...]:
    found: dict[str, Mailbox] = {}
    for name, address in _entries(headers.every("to", "cc")):
        with suppress(BadAddress):
            stored, shown = read_address(address), decoded_words(name).strip("\"' ")
            # Mail programs repeat the address as the name, and names are shown to others.
            found.setdefault(stored, Mailbox("" if "@" in shown else shown[:_LONGEST_NAME], stored))
    return tuple(found.values())[:MAX_RECIPIENTS]


def delivered_to(headers: Part, envelope_to: str = "") -> tuple[str, ...]:
    """Each field is read by itself, so that a long To can't crowd out the others."""
    fields = [[envelope_to], *(headers.every(name) for name in _RECIPIENT_FIELDS)]
    found = dict.fromkeys(address.lower() for values in fields for _, address in _entries(values))
    return tuple(dict.fromkeys(filter(None, map(_as_stored, found))))


def is_delivered_to(headers: Part, addresses: Collection[str]) -> bool:
    """With or without a "+anything" part."""
    wanted = {address.lower() for address in addresses}
    return bool(wanted) and any({each, _SUBADDRESS.sub("", each)} & wanted for each in delivered_to(headers))


def _entries(fields: list[str]) -> Iterator[tuple[str, str]]:
    """Undecoded names, and addresses. The standard parser gives up a whole list for one damaged entry."""
    for entry in islice(_LIST_ENTRY.finditer(",".join(fields)[:_LONGEST_LIST]), _MOST_ENTRIES):
        bare = _QUOTED_OR_COMMENT.sub(" ", entry[0])
        if "<" in bare:
            name, address = entry[0].rpartition("<")[0], bare.rpartition("<")[2].partition(">")[0]
        else:
            name, address = entry[0].partition("(")[2].rpartition(")")[0], bare
        if _ADDRESS.fullmatch(address.strip()):
            yield re.sub(r'\\(.)|"', r"\1", name), address.strip()


def thread_keys(headers: Part) -> tuple[str, ...]:
    return first_few(_KEY_IN_MESSAGE_ID.findall(" ".join(headers.every("in-reply-to"))))


def keys_in(text: str) -> tuple[str, ...]:
    return first_few(_KEY_IN_MESSAGE_ID.findall(text) + _KEY_IN_ADDRESS.findall(text))


def tokens_in(text: str) -> tuple[str, ...]:
    return first_few(_TOKEN.findall(text))


def addresses_in(text: str) -> tuple[str, ...]:
    return first_few(_as_stored(address) for address in first_few(_ADDRESS.findall(text)))


def _as_stored(address: str) -> str:
    try:
        return read_address(address)
    except BadAddress:
        # A mail server's own address, such as mailer-daemon@localhost, is not one that a player could have.
        return address if _PLAIN_ADDRESS.fullmatch(address) else ""


def sender(headers: Part) -> str:
    """Empty unless From names exactly one address. One in the display name does not count."""
    if len(headers.every("from")) != 1:
        return ""
    field = _QUOTED_OR_COMMENT.sub(" ", headers.first("from"))
    found = addresses_in(" ".join(re.findall(r"<([^<>]*+)>", field)) or field)
    return found[0] if len(found) == 1 else ""


def message_id(headers: Part) -> str | None:
    stated = headers.first("message-id")
    found = _SAFE_MESSAGE_ID.search(stated) or ("@" in stated and _SAFE_MESSAGE_ID.fullmatch(f"<{stated}>"))
    # An encoded word could hide a line break.
    return found[0] if found and "=?" not in found[0] else None


def identity(headers: Part, raw: bytes) -> str:
    if safe := message_id(headers):
        return safe
    digest = hashlib.sha256(ascii(headers.every("message-id", *_WRITTEN_BY_THE_SENDER)).encode())
    # A pipe and a mailbox deliver the same mail with different line ends.
    digest.update(raw[body_start(raw) : MAX_BYTES].translate(None, b"\r").rstrip())
    return f"sha256:{digest.hexdigest()}"
