"""Recognising automatic mail: out-of-office replies, mailing lists, read receipts and reactions."""

from itertools import takewhile

from splendor_pbem.mail.incoming.conventions import PATTERNS, WORDS
from splendor_pbem.mail.incoming.identifiers import keys_in, sender, thread_keys
from splendor_pbem.mail.incoming.mime import Part

_OPENING = 500
_BULK = ("bulk", "junk", "list")
_RESPONDER_VALUES = {
    **{name: {"auto_reply", "auto-reply"} for name in ("precedence", "x-precedence")},
    "x-apple-action": {"vacation"},
    "content-disposition": {"reaction"},
}


def has_null_sender(headers: Part) -> bool:
    path = headers.first("return-path").strip("<> ").lower()
    return "return-path" in headers and path.partition("@")[0] in ("", "mailer-daemon")


def is_from_daemon(headers: Part) -> bool:
    """A daemon often has no domain, and sometimes no address at all."""
    author = sender(headers) or headers.first("from").rpartition("<")[2]
    return author.strip() == ">" or bool(PATTERNS["daemon"].match(author))


def is_from_postmaster(headers: Part) -> bool:
    return bool(PATTERNS["postmaster"].match(sender(headers) or headers.first("from").rpartition("<")[2]))


def is_from_server(headers: Part) -> bool:
    return is_from_daemon(headers) or is_from_postmaster(headers) or bool(PATTERNS["no_reply"].match(sender(headers)))


def is_from_list(headers: Part) -> bool:
    return _has_any(headers, "list_headers")


def is_marked_harmless(headers: Part) -> bool:
    """Whether the headers show an away notice, a read receipt or a reaction."""
    return (
        _has_any(headers, "responder_headers")
        or any(headers.keyword(name) in values for name, values in _RESPONDER_VALUES.items())
        or bool(PATTERNS["robot_subject"].match(headers.subject))
    )


def headers_say_robot(headers: Part) -> bool:
    """X-Auto-Response-Suppress says nothing: it asks for no automatic answer, and people's mail carries it too."""
    return (
        headers.keyword("auto-submitted") not in ("", "no")
        or has_null_sender(headers)
        or headers.type == "multipart/report"
        or headers.type in WORDS["robot_types"]
        or bool(PATTERNS["no_reply"].match(sender(headers)))
        or _is_bulk(headers)
        or is_marked_harmless(headers)
    )


def _is_bulk(headers: Part) -> bool:
    """Forwarding services put some of a list's marks on a person's reply too."""
    precedence = {headers.keyword(name) for name in ("precedence", "x-precedence")}.intersection(_BULK)
    if not precedence and not is_from_list(headers):
        return False
    answers_us = keys_in(headers.first("to")) and (
        thread_keys(headers) or PATTERNS["reply_subject"].match(headers.subject)
    )
    if not answers_us or "junk" in precedence or "list-post" in headers or "mailing-list" in headers:
        return True
    is_forwarded = _has_any(headers, "forwarder_headers") or headers.first("return-path").lower().startswith("<srs")
    return bool(precedence or "list-id" in headers) and not is_forwarded


def _has_any(headers: Part, names: str) -> bool:
    return any(name in headers and headers.keyword(name) not in ("no", "false") for name in WORDS[names])


def is_receipt_or_complaint(mail: Part) -> bool:
    """A read receipt, a reaction or a junk complaint, by its parts."""
    return mail.parameter("report-type") in ("disposition-notification", "feedback-report") or any(
        part.type in WORDS["robot_types"] or part.keyword("content-disposition") == "reaction" for part in mail.walk()
    )


def parts_say_robot(mail: Part) -> bool:
    return is_receipt_or_complaint(mail) or any(part.type == "multipart/report" for part in mail.walk())


def is_reaction(text: str) -> bool:
    """Outlook marks a reaction only by its words. A banner may stand above them."""
    return any(
        PATTERNS["reaction"].search(line[:300]) and not PATTERNS["table_talk"].match(line)
        for line in text.split("\n")[:6]
    )


def is_away_notice(text: str) -> bool:
    """An out-of-office reply with no header to mark it, in words that no player would choose."""
    if PATTERNS["automatic"].search(text[:_OPENING]):
        return True
    may_ask = _speaks_to_the_game(text) or PATTERNS["holiday"].search(text[:_OPENING])
    return bool(PATTERNS["out_of_office"].search(text[:_OPENING])) and not may_ask


def may_be_away_notice(text: str) -> bool:
    """Whether a responder could have written this. Below an order, such words are only chat or a signature."""
    lines = takewhile(lambda line: not _is_order(line), text[:_OPENING].split("\n"))
    opening = " ".join(lines)
    is_absent, has_formula = (bool(PATTERNS[name].search(opening)) for name in ("absence", "away_formula"))
    if _speaks_to_the_game(text):
        return is_absent and has_formula
    # "I'm on holiday for 10 days" is how a player asks for one.
    return has_formula or (is_absent and not PATTERNS["holiday"].search(opening))


def _is_order(line: str) -> bool:
    return bool(PATTERNS["order"].match(line)) and not PATTERNS["away_formula"].search(line)


def _speaks_to_the_game(text: str) -> bool:
    return bool(PATTERNS["game_word"].search(text)) or any(map(_is_order, text.split("\n")))
