"""The one handler for incoming mail, whether it came by pipe, IMAP or webhook."""

import logging
from datetime import datetime

from splendor_pbem.mail.incoming import Incoming, read_incoming
from splendor_pbem.refusals import Unavailable
from splendor_pbem.services.inbound import mailbox
from splendor_pbem.services.inbound.bounces import FailureReport, ReportKind, handle_report
from splendor_pbem.services.inbound.conversation import Reply
from splendor_pbem.services.inbound.replies import handle_reply
from splendor_pbem.services.inbound.round_trip import ARRIVED, record_test_result
from splendor_pbem.settings import Settings

logger = logging.getLogger(__name__)

_REPORT_KINDS: dict[str, ReportKind] = {"bounce": "bounce", "limit": "limit", "refusal": "refusal"}


def ingest(raw: bytes, settings: Settings, now: datetime, envelope_to: str = "") -> str | None:
    """Says what became of the mail, or None if it has nothing to do with us.

    Raises Unavailable if it must be offered again later. No other fault gets out, so no mail holds up another.
    """
    try:
        mail = read_incoming(raw, envelope_to)
        outcome = _deal_with(mail, settings, now)
        if mail.kind == "unreadable" and outcome:
            mailbox.set_aside(raw, mail.reason, now)
    except Unavailable:
        raise
    except Exception as fault:
        logger.exception("An incoming mail was set aside")
        mailbox.set_aside(raw, f"It broke the reader: {fault!r}", now)
        return "set aside"
    if outcome:
        logger.info("Incoming %s: %s", mail.kind, outcome)
    return outcome


def _deal_with(mail: Incoming, settings: Settings, now: datetime) -> str | None:
    if kind := _REPORT_KINDS.get(mail.kind):
        keys = (*mail.addressed_keys, *mail.quoted_keys)
        report = FailureReport(mail.identity, kind, mail.failed, mail.quoted_tokens, keys, mail.reason)
        outcome = handle_report(report, now)
        return outcome or ("the test mail failed" if keys and record_test_result(keys, mail.reason) else None)
    if mail.kind == "test":
        return "the test mail arrived" if record_test_result(mail.addressed_keys, ARRIVED) else None
    if mail.kind in ("reply", "unreadable", "robot"):
        takes_keyless = bool(settings.keyless_addresses) and mail.kind != "robot"
        reply = Reply(
            mail.identity,
            mail.message_id,
            mail.sender,
            (*mail.addressed_keys, *mail.thread_keys),
            mail.text,
            mail.fault,
            mail.may_be_quoted,
            mail.subject,
            mail.recipients,
            is_to_our_address=takes_keyless and any(map(settings.is_own, mail.delivered_to)),
            is_automatic=mail.kind == "robot",
        )
        return handle_reply(reply, settings, now)
    return None
