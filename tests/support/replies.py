"""Replies to the product's own mails."""

from email.message import EmailMessage
from email.utils import make_msgid

from splendor_pbem.mail.incoming.ingest import ingest


def reply_to(mail, text, photo=b"", **headers):
    """As bytes, with the mail quoted below. A header given as None is left out."""
    usual = {
        "From": mail.to,
        "To": mail["Reply-To"],
        "Subject": f"Re: {mail['Subject']}",
        "Message_ID": make_msgid(domain="example.org"),
        "In_Reply_To": mail["Message-ID"],
    }
    reply = EmailMessage()
    for name, value in (usual | headers).items():
        if value is not None:
            reply[name.replace("_", "-")] = str(value).strip()
    quoted = "".join(f"> {line}\n" for line in mail.text.splitlines())
    reply.set_content(f"{text}\n\nOn Tuesday, Splendor <games@example.org> wrote:\n{quoted}")
    if photo:
        reply.add_attachment(photo, "image", "jpeg")
    return reply.as_bytes()


def fresh_mail(sender, text, **headers):
    """A mail that answers none of ours, as bytes."""
    mail = EmailMessage()
    usual = {
        "From": sender,
        "To": "play@example.org",
        "Subject": "Splendor",
        "Message_ID": make_msgid(domain="example.org"),
    }
    for name, value in (usual | headers).items():
        mail[name.replace("_", "-")] = value
    mail.set_content(text)
    return mail.as_bytes()


def deliver(club, raw):
    """The mails that follow."""
    before = len(club.inbox.mails)
    ingest(raw, club.settings, club.now)
    club.run_jobs()
    return club.inbox.mails[before:]


def say(club, mail, text, **headers):
    """The mails that follow a reply, each under its recipient and kind."""
    return {(each.to, each.kind): each for each in deliver(club, reply_to(mail, text, **headers))}


def answer_to(club, mail, text, kind="help", **headers):
    """The one mail that follows a reply."""
    [answer] = deliver(club, reply_to(mail, text, **headers))
    assert (answer.kind, answer.to, answer["Auto-Submitted"]) == (kind, mail.to, "auto-replied"), answer.text
    return answer


def report_on(mail, status, action="failed", recipient=None):
    """A delivery report, as a mail server sends one."""
    headers = mail.raw.partition(b"\r\n\r\n")[0].decode()
    return (
        f"Return-Path: <>\r\nFrom: MAILER-DAEMON@example.org\r\nTo: {mail.sender}\r\nSubject: Undelivered\r\n"
        f"Message-ID: {make_msgid(domain='example.org')}\r\nAuto-Submitted: auto-replied\r\nMIME-Version: 1.0\r\n"
        'Content-Type: multipart/report; report-type=delivery-status; boundary="b"\r\n\r\n'
        "--b\r\nContent-Type: text/plain\r\n\r\nThat did not arrive.\r\n"
        "--b\r\nContent-Type: message/delivery-status\r\n\r\nReporting-MTA: dns; mx.example.org\r\n\r\n"
        f"Final-Recipient: rfc822; {recipient or mail.to}\r\nAction: {action}\r\nStatus: {status}\r\n\r\n"
        f"--b\r\nContent-Type: text/rfc822-headers\r\n\r\n{headers}\r\n\r\n--b--\r\n"
    ).encode()
