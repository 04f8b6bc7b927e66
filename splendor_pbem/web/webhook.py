"""What mail providers post: raw mail, and events. This proves the provider; only a reply's key proves the player."""

import hmac
import logging

from flask import Blueprint, Response, abort, request
from werkzeug.exceptions import RequestEntityTooLarge

from splendor_pbem.mail.incoming import MAX_BYTES
from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.mail.providers import mailgun, postmark, sendgrid, ses
from splendor_pbem.mail.providers.events import NotAuthentic
from splendor_pbem.refusals import Unavailable
from splendor_pbem.web.context import csrf, current_settings, now
from splendor_pbem.web.posted_mail import MAIL_FIELDS, RECIPIENT_FIELDS, SIGNATURE_FIELDS, posted_fields

logger = logging.getLogger(__name__)
pages = Blueprint("webhook", __name__)
csrf.exempt(pages)

# Room for the largest mail with every byte escaped, or with Postmark's second copy of its attachments.
LARGEST_REQUEST = MAX_BYTES * 3 + 1_000_000
# SendGrid's batches are the largest, at 768 KB.
LARGEST_EVENT_POST = 2_000_000
_WRONG_PASSWORD = "The password is missing, or is not INBOUND_SECRET."


# Mailgun posts raw mail only to an address that ends in "mime".
@pages.post("/inbound/mime")
def receive() -> Response:
    settings, is_known = current_settings(), _has_password()
    _required(settings.inbound_secret or settings.mailgun_signing_key)
    if not (is_known or settings.mailgun_signing_key):
        raise NotAuthentic(_WRONG_PASSWORD)
    request.max_content_length = LARGEST_REQUEST
    fields = posted_fields(request)
    raw = next(filter(None, map(fields.get, MAIL_FIELDS)), b"")
    recipient = next(filter(None, map(fields.get, RECIPIENT_FIELDS)), b"").decode(errors="replace")
    if not is_known:
        timestamp, token, signature = (fields.get(name, b"").decode(errors="replace") for name in SIGNATURE_FIELDS)
        mailgun.check_signature(_required(settings.mailgun_signing_key), timestamp, token, signature, raw, now())
    if not raw:
        return _text_response("No raw mail was found. Have the provider send the full MIME message.", 400)
    return _text_response(ingest(raw, settings, now(), recipient) or "not for us")


@pages.post("/inbound/events/mailgun")
def mailgun_event() -> Response:
    key = _required(current_settings().mailgun_signing_key)
    return _text_response(mailgun.receive(_event_post(), key, now()))


@pages.post("/inbound/events/postmark")
def postmark_event() -> Response:
    _required(current_settings().inbound_secret)
    if not _has_password():
        raise NotAuthentic(_WRONG_PASSWORD)
    return _text_response(postmark.receive(_event_post(), now()))


@pages.post("/inbound/events/sendgrid")
def sendgrid_events() -> Response:
    key = _required(current_settings().sendgrid_verification_key)
    timestamp = request.headers.get("X-Twilio-Email-Event-Webhook-Timestamp", "")
    signature = request.headers.get("X-Twilio-Email-Event-Webhook-Signature", "")
    return _text_response(sendgrid.receive(_event_post(), key, timestamp, signature, now()))


@pages.post("/inbound/events/ses")
def ses_event() -> Response:
    _required(current_settings().sns_topic_arns)
    return _text_response(ses.receive(_event_post(), current_settings(), now()))


@pages.errorhandler(NotAuthentic)
def _refuse(fault: NotAuthentic) -> Response:
    logger.warning("A post to %s was refused: %s", request.path, fault)
    response = _text_response(str(fault), 401)
    response.headers["WWW-Authenticate"] = 'Basic realm="inbound"'
    return response


@pages.errorhandler(Unavailable)
def _ask_for_retry(fault: Unavailable) -> Response:
    logger.warning("A post to %s was put off: %s", request.path, fault)
    response = _text_response("Something that we depend on is down. Send this again later.", 503)
    response.headers["Retry-After"] = "10"
    return response


def _required(setting: str | None) -> str:
    return setting or abort(404)


def _has_password() -> bool:
    wanted, given = current_settings().inbound_secret, request.authorization
    return bool(wanted and given and hmac.compare_digest((given.password or "").encode(), wanted.encode()))


def _event_post() -> bytes:
    # A body of unstated length is cut at the limit without a word, so read one byte more.
    request.max_content_length = LARGEST_EVENT_POST + 1
    if len(body := request.get_data(cache=False)) > LARGEST_EVENT_POST:
        raise RequestEntityTooLarge
    return body


def _text_response(text: str, status: int = 200) -> Response:
    return Response(f"{text}\n", status, mimetype="text/plain")
