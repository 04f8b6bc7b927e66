"""A mail as bytes. Flask-Mail's own builder leaves lines too long and lets text break into headers."""

import binascii
from datetime import datetime
from email.header import Header
from email.utils import format_datetime, formataddr

import flask_mail

from splendor_pbem.addresses import Mailbox
from splendor_pbem.mail.outgoing.rendering import Content
from splendor_pbem.text import one_line

# Quoted-printable never writes "=_", so no body can hold this.
_BOUNDARY = "=_splendor"
_PART_HEAD = f'\n--{_BOUNDARY}\nContent-Type: text/%s; charset="utf-8"\nContent-Transfer-Encoding: quoted-printable\n\n'


class OutgoingMail(flask_mail.Message):
    """A text and an HTML part, to one recipient. `headers` must be ASCII. Bounces go to `envelope_from`."""

    def __init__(
        self,
        content: Content,
        sender: Mailbox,
        to: str,
        message_id: str,
        headers: dict[str, str],
        now: datetime,
        envelope_from: str,
    ) -> None:
        # Not the parent's constructor: that looks up this machine's name, which can stall.
        self.subject, self.body, self.alts = one_line(content.subject), content.text, {"html": content.html}
        self.sender, self.recipients, self.cc, self.bcc, self.reply_to = envelope_from, [to], [], [], None
        self.msgId, self.date, self.mail_options, self.rcpt_options = message_id, now.timestamp(), [], []
        self.headers = {
            "From": formataddr(sender, "utf-8"),
            "To": to,
            "Date": format_datetime(now),
            "Message-ID": message_id,
            **headers,
            "MIME-Version": "1.0",
            "Content-Type": f'multipart/alternative; boundary="{_BOUNDARY}"',
        }

    def as_bytes(self) -> bytes:
        """Joined here, since the standard generator takes as long over a board as drawing it does."""
        # They are not folded, which would turn a long List-Unsubscribe or References into encoded words.
        lines = [f"{name}: {' '.join(value.split())}" for name, value in self.headers.items()]
        pieces = ["\n".join([f"Subject: {_encoded(self.subject)}", *lines, ""]).encode("ascii")]
        for subtype, body in (("plain", self.body or ""), ("html", self.alts["html"])):
            pieces += (_PART_HEAD % subtype).encode(), binascii.b2a_qp(body.replace("\r", "").encode())
        return b"".join([*pieces, f"\n--{_BOUNDARY}--\n".encode()]).replace(b"\n", b"\r\n")


def _encoded(subject: str) -> str:
    # Text that looks like an encoded word is encoded itself, or a reader would decode it.
    is_plain = subject.isascii() and "=?" not in subject
    return Header(subject, "us-ascii" if is_plain else "utf-8", header_name="Subject").encode()
