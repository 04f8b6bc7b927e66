"""Amazon SES's events and incoming mail, as SNS posts them."""

from base64 import b64decode
from datetime import datetime
from typing import Any

from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.mail.providers import events, sns
from splendor_pbem.mail.providers.events import BrokenEvent, list_at, text_at
from splendor_pbem.services.inbound.bounces import FailureReport, ReportKind
from splendor_pbem.settings import Settings

_TOPIC_TEST = "Successfully validated SNS topic"


def receive(body: bytes, settings: Settings, now: datetime) -> str:
    post = events.parsed(body)
    sns.check_signature(post, (settings.sns_topic_arns or "").split(), now)
    return events.handle_event("SES", body, lambda: _read(post, settings, now), now)


def _read(post: Any, settings: Settings, now: datetime) -> FailureReport | str:
    if text_at(post, "Type") == "SubscriptionConfirmation":
        sns.confirm_subscription(post)
        return "subscribed"
    if text_at(post, "Type") != "Notification" or text_at(post, "Message").startswith(_TOPIC_TEST):
        return "ignored"
    event = events.parsed(text_at(post, "Message"))
    # An identity's notifications have the first field, and a configuration set's events the second.
    match events.event_type(event, "notificationType", "eventType"):
        case "Received":
            recipients = " ".join(map(text_at, list_at(event, "receipt", "recipients")))
            return ingest(_incoming_mail(text_at(event, "content")), settings, now, recipients) or "not for us"
        case "Bounce":
            return _bounce(event)
        case "Complaint":
            return _complaint(event)
        case "Reject":
            return _report(event, "refusal", f"SES rejected it: {text_at(event, 'reject', 'reason')}")
    return "ignored"


def _incoming_mail(content: str) -> bytes:
    if not content:
        raise BrokenEvent("it holds no mail. The receipt rule needs the SNS action, not a notice of another action")
    try:
        # Every mail has a colon, and base64 has none.
        return content.encode(errors="replace") if ":" in content else b64decode(content, validate=True)
    except ValueError:
        raise BrokenEvent("its content is neither a mail nor base64") from None


def _bounce(event: Any) -> FailureReport | str:
    # Each mail of ours has one recipient.
    recipient = next(iter(list_at(event, "bounce", "bouncedRecipients")), None)
    if text_at(recipient, "action") == "delayed":
        return "ignored"
    severity, cause = text_at(event, "bounce", "bounceType"), text_at(event, "bounce", "bounceSubType")
    status, said = text_at(recipient, "status"), text_at(recipient, "diagnosticCode") or f"{severity} bounce: {cause}"
    said = said if status in said else f"{said} ({status})"
    kind: ReportKind = "refusal"
    # The account's own suppression list also holds those who complained, and gives 5.1.1 for all alike.
    if severity == "Permanent" and cause in ("General", "NoEmail", "Suppressed"):
        kind = events.kind_of_failure(said, is_known_dead=cause == "Suppressed")
    return _report(event, kind, said, text_at(recipient, "emailAddress"))


def _complaint(event: Any) -> FailureReport | str:
    if suppression := text_at(event, "complaint", "complaintSubType"):
        return _report(event, "refusal", f"SES did not send it: {suppression}")
    feedback = text_at(event, "complaint", "complaintFeedbackType")
    if feedback == "not-spam":
        return "ignored"
    return _report(event, "refusal" if feedback == "auth-failure" else "complaint", f"A feedback report: {feedback}")


def _report(event: Any, kind: ReportKind, reason: str, recipient: str = "") -> FailureReport:
    """SES replaces our Message-ID. It names the envelope sender, and our own headers if the host has asked for them."""
    echoed = [text_at(event, "mail", "source"), text_at(event, "mail", "commonHeaders", "messageId")]
    echoed += map(text_at, list_at(event, "mail", "commonHeaders", "replyTo"))
    for header in list_at(event, "mail", "headers"):
        if text_at(header, "name").lower() in ("message-id", "reply-to"):
            echoed.append(text_at(header, "value"))
    event_id = text_at(event, "bounce", "feedbackId") or text_at(event, "complaint", "feedbackId")
    return events.report_of(event, kind, event_id=event_id, recipient=recipient, echoed=" ".join(echoed), reason=reason)
