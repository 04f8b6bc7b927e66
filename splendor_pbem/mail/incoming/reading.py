"""Sorting a mail into one of the kinds that we treat differently."""

import logging
from collections.abc import Collection
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from splendor_pbem.addresses import Mailbox
from splendor_pbem.mail.incoming import identifiers, reports, robots
from splendor_pbem.mail.incoming.body import own_words
from splendor_pbem.mail.incoming.limits import Unreadable
from splendor_pbem.mail.incoming.mime import Part, parse, parse_headers
from splendor_pbem.refusals import Refusal

log = logging.getLogger(__name__)

_OUR_MARK = "x-splendor-mail"


class Incoming(Struct, frozen=True):
    """What a mail claims. Anyone can write one, so its keys and tokens are only candidates."""

    #: "reply", "robot", "bounce" (final, and blames the address), "limit" (our account may send no more),
    #: "refusal" (any other failure), "test" (from `doctor`), "ours" or "unreadable".
    kind: str
    #: The same each time that one mail is delivered.
    identity: str
    #: Safe to put in In-Reply-To.
    message_id: str | None
    #: The From address as we store addresses, or empty.
    sender: str
    #: From the recipients' addresses, the envelope's first.
    addressed_keys: tuple[str, ...]
    #: From In-Reply-To.
    thread_keys: tuple[str, ...]
    #: The addresses of the envelope and of every header that names a recipient, as we store addresses.
    delivered_to: tuple[str, ...] = ()
    #: Everyone in To and Cc, ourselves included, if the mail is a reply or unreadable.
    recipients: tuple[Mailbox, ...] = ()
    #: Decoded, on one line.
    subject: str = ""
    #: A reply's own words.
    text: str = ""
    #: The text may come from a quote or an away notice, so ask before acting on it.
    may_be_quoted: bool = False
    #: The addresses that a bounce or refusal is about, and what it quotes of our Message-IDs and reply addresses.
    failed: tuple[str, ...] = ()
    quoted_tokens: tuple[str, ...] = ()
    quoted_keys: tuple[str, ...] = ()
    #: Why the mail is unreadable, for its sender.
    fault: Refusal | None = None
    #: The same in English for the host, or what the server said of a failure.
    reason: str = ""


def read_incoming(raw: bytes, envelope_to: str = "") -> Incoming:
    """Never raises."""
    headers = parse_headers(raw)
    incoming = Incoming(
        kind="ours",
        identity=identifiers.identity(headers, raw),
        message_id=identifiers.message_id(headers),
        sender=identifiers.sender(headers),
        addressed_keys=identifiers.addressed_keys(headers, envelope_to),
        thread_keys=identifiers.thread_keys(headers),
        delivered_to=identifiers.delivered_to(headers, envelope_to),
        subject=headers.subject,
    )
    if _OUR_MARK in headers:
        return replace(incoming, kind="test") if headers.first(_OUR_MARK) == "test" else incoming
    try:
        return _with_content(incoming, parse(raw))
    except Unreadable as refusal:
        # Its traceback would keep the whole parsed mail in memory.
        fault, reason = refusal.with_traceback(None), str(refusal)
    except Exception as error:
        log.exception("The mail %s could not be read.", incoming.identity)
        fault, reason = Unreadable("mail_not_read"), f"The mail could not be read ({type(error).__name__})."
    incoming = replace(incoming, kind="unreadable", fault=fault, reason=reason)
    if _is_automatic(headers):
        # A report that is past a limit still takes its mail back.
        with suppress(Exception):
            return _as_automatic(incoming, reports.as_one_text(raw))
        return replace(incoming, kind="robot")
    return replace(incoming, recipients=identifiers.recipients(headers))


def may_concern_us(header_bytes: bytes, own_addresses: Collection[str] = ()) -> bool:
    """Whether the rest of a mail is worth fetching from a mailbox that holds other mail too."""
    headers = parse_headers(header_bytes)
    if _OUR_MARK in headers and headers.first(_OUR_MARK) != "test":
        return False
    if identifiers.addressed_keys(headers) or identifiers.thread_keys(headers) or reports.looks_like_report(headers):
        return True
    return identifiers.is_delivered_to(headers, own_addresses) and not robots.headers_say_robot(headers)


def _is_automatic(headers: Part) -> bool:
    return robots.headers_say_robot(headers) or reports.looks_like_report(headers)


def _as_automatic(incoming: Incoming, mail: Part) -> Incoming:
    if (failure := reports.final_failure(mail)) is None:
        return replace(incoming, kind="robot")
    searched = reports.searchable_text(mail)
    return replace(
        incoming,
        kind=failure.kind,
        failed=failure.addresses,
        quoted_tokens=identifiers.tokens_in(searched),
        quoted_keys=identifiers.keys_in(searched),
        reason=failure.diagnostic,
    )


def _with_content(incoming: Incoming, mail: Part) -> Incoming:
    if _is_automatic(mail) or reports.is_unmarked_robot(mail):
        return _as_automatic(incoming, mail)
    if robots.parts_say_robot(mail):
        return replace(incoming, kind="robot")
    text, may_be_quoted = own_words(mail)
    if robots.is_reaction(text) or robots.is_away_notice(text):
        return replace(incoming, kind="robot")
    may_be_quoted = may_be_quoted or robots.may_be_away_notice(text)
    return replace(
        incoming, kind="reply", text=text, may_be_quoted=may_be_quoted, recipients=identifiers.recipients(mail)
    )
