"""Emptying the outbox: claim a mail, compose and send it outside any transaction, and report."""

import logging
import time

from splendor_pbem.mail.outgoing.compose import compose
from splendor_pbem.mail.outgoing.smtp import (
    AccountRefused,
    NoSuchRecipient,
    NotSent,
    ServerDown,
    SmtpClient,
    Unconfirmed,
)
from splendor_pbem.refusals import Unavailable, logged_failure
from splendor_pbem.services.delivery import sending, trial_mailbox
from splendor_pbem.services.delivery.pending import PendingMail
from splendor_pbem.settings import Settings
from splendor_pbem.wall_clock import TimeSource

logger = logging.getLogger(__name__)

_OUTCOMES: dict[type[NotSent], str] = {NoSuchRecipient: "bounced", Unconfirmed: "unconfirmed"}


class MailSender:
    def __init__(self, settings: Settings, clock: TimeSource) -> None:
        self.settings, self.clock, self.smtp = settings, clock, SmtpClient(settings)

    def send_next(self) -> bool:
        """Deal with one mail. False if it is no use going on: none is due, or the server is down."""
        mail = sending.claim_mail(self.clock())
        if mail is None:
            self.smtp.close_idle()
            return False
        with logged_failure(str(mail)):
            return self._send(mail)
        sending.report_failure(mail, "Its outcome can't be recorded. See the log.", self.clock())
        return True

    def _send(self, mail: PendingMail) -> bool:
        began, outcome, error = time.monotonic(), "muted" if mail.is_muted else "sent", None
        try:
            if not mail.is_muted:
                self._deliver(mail)
        except NotSent as fault:
            # If the server has taken other mail since this one last failed, the fault lies with its recipient.
            is_the_only_one = mail.failed_before and not mail.tries_server
            if isinstance(fault, ServerDown) and not (fault.knew_recipient and is_the_only_one):
                logger.warning("%s waits for the mail server: %s", mail, fault)
                is_account_fault = isinstance(fault, AccountRefused)
                sending.report_server_fault(mail, str(fault), self.clock(), is_account_fault=is_account_fault)
                return False
            outcome, error = _OUTCOMES.get(type(fault), "refused"), str(fault)
            logger.warning("%s was %s: %s", mail, outcome, fault)
        except Unavailable:
            raise
        except Exception as fault:
            logger.exception("%s can't be composed", mail)
            sending.report_failure(mail, f"It can't be composed: {fault!r}", self.clock())
            return True
        is_slow = time.monotonic() - began >= self.smtp.quick_seconds
        sending.report_outcome(mail, outcome, self.clock(), error)
        sending.report_speed(mail, self.clock(), is_slow=is_slow, is_accepted=error is None)
        return True

    def _deliver(self, mail: PendingMail) -> None:
        message = compose(mail, self.settings, self.settings.language(mail.language), self.clock())
        if self.settings.is_trial:
            trial_mailbox.keep(mail.id, mail.address, message.subject, message.as_bytes(), self.clock())
        else:
            self.smtp.send(message, mail.seconds, is_patient=mail.is_slow)
