"""A simulated mail provider. It posts replies and late delivery reports to the webhook until each is accepted."""

import base64
import time
from collections.abc import Callable
from email.utils import make_msgid
from functools import partial
from random import Random

from benchmarks.fault_run.posting import post
from benchmarks.fault_run.results import DEAD, REFUSING, AcceptedMail, Report, trouble_of
from benchmarks.fault_run.scheduler import Scheduler

INBOUND_SETTINGS = {"REPLY_ADDRESS": "play@example.org", "INBOUND_SECRET": "only for the fault run"}
_POSTED_TWICE_SHARE = 0.1
_DEAD_ADDRESS, _REFUSAL = "550 5.1.1 No such user here", "554 5.7.1 Rejected by local policy"

#: Takes the status, the response's text, and when the post began and ended.
_Recorder = Callable[[int | None, str, float, float], None]


class Provider:
    def __init__(
        self,
        url: str,
        scheduler: Scheduler,
        chance: Random,
        *,
        retry_seconds: float,
        report_seconds: tuple[float, float],
        refused_share: float,
    ) -> None:
        self.url, self.scheduler, self.chance = url, scheduler, chance
        self.retry_seconds, self.report_seconds, self.refused_share = retry_seconds, report_seconds, refused_share
        self.reports: list[Report] = []
        self._refused: set[tuple[str, str, str]] = set()

    def bounces(self, mail: AcceptedMail) -> bool:
        """Decide whether this mail fails after all. If so, the player never sees it, and a report follows."""
        is_dead = trouble_of(mail.to) == DEAD
        if not (is_dead or self._refuses(mail)):
            return False
        # With no reply key either, nothing would tie the report to its mail.
        report = Report(mail, is_dead, is_id_replaced="+" in mail.sender and len(self.reports) % 2 == 1)
        self.reports.append(report)

        def record(status: int | None, answer: str, began: float, ended: float) -> None:
            report.posted_at = min(report.posted_at, began)
            if status == 200 and not report.answer:
                report.accepted_at, report.answer = ended, answer

        self.scheduler.add(
            self.chance.uniform(*self.report_seconds), partial(self.deliver, write_report(report), record)
        )
        return True

    def deliver(self, raw: bytes, record: _Recorder) -> None:
        password = base64.b64encode(f"provider:{INBOUND_SETTINGS['INBOUND_SECRET']}".encode()).decode()
        began = time.time()
        status, answer = post(f"{self.url}/inbound/mime", raw, "message/rfc822", f"Basic {password}")
        record(status, answer, began, time.time())
        # A provider also posts again when it has missed the answer.
        if status is None or status >= 500 or self.chance.random() < _POSTED_TWICE_SHARE:
            self.scheduler.add(self.retry_seconds, partial(self.deliver, raw, record))

    def _refuses(self, mail: AcceptedMail) -> bool:
        """A refusing address fails its first turn mail and last call in each game, and a share of the rest."""
        if trouble_of(mail.to) != REFUSING or mail.kind not in ("turn", "last-call"):
            return False
        is_first = (key := (mail.game, mail.to, mail.kind)) not in self._refused
        self._refused.add(key)
        return is_first or self.chance.random() < self.refused_share


def write_reply(mail: AcceptedMail, message_id: str, text: str) -> bytes:
    return _as_bytes(
        f"From: {mail.to}",
        f"To: {mail.sender}",
        "Subject: Re: Your turn",
        f"Message-ID: {message_id}",
        f"In-Reply-To: {mail.message_id}",
        "",
        text,
    )


def write_report(report: Report) -> bytes:
    """A delivery status notification, as in RFC 3464."""
    mail, said = report.mail, _DEAD_ADDRESS if report.is_dead else _REFUSAL
    return _as_bytes(
        "From: mailer-daemon@provider.example",
        f"To: {mail.sender}",
        "Subject: Delivery failed",
        f"Message-ID: {make_msgid(domain='provider.example')}",
        "Content-Type: multipart/report; report-type=delivery-status; boundary=part",
        "",
        "--part",
        "",
        f"Your mail to {mail.to} was not delivered.",
        "--part",
        "Content-Type: message/delivery-status",
        "",
        "Reporting-MTA: dns; provider.example",
        "",
        f"Final-Recipient: rfc822; {mail.to}",
        "Action: failed",
        f"Status: {said.split()[1]}",
        f"Diagnostic-Code: smtp; {said}",
        "",
        "--part",
        "Content-Type: text/rfc822-headers",
        "",
        f"To: {mail.to}",
        f"Message-ID: {make_msgid(domain='provider.example') if report.is_id_replaced else mail.message_id}",
        "",
        "--part--",
    )


def _as_bytes(*lines: str) -> bytes:
    return "".join(f"{line}\r\n" for line in lines).encode()
