"""Reading replies from an ordinary mailbox, whose other mail stays as it is."""

import selectors
import ssl
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from urllib.parse import unquote, urlsplit

from imapclient import SEEN, IMAPClient
from imapclient.exceptions import IMAPClientError, LoginError

from splendor_pbem.mail.incoming import MAX_BYTES, may_concern_us
from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.mail.outgoing import oauth
from splendor_pbem.refusals import Unavailable
from splendor_pbem.services.inbound import mailbox
from splendor_pbem.setting_checks import is_loopback
from splendor_pbem.settings import Settings
from splendor_pbem.text import shortened
from splendor_pbem.wall_clock import TimeSource

TIMEOUT_SECONDS = 30
_HEADERS_AT_ONCE = 100
# How far back the first read of a folder goes.
_FIRST_READ = timedelta(days=14)
# For a server that flags no folder as \Junk.
_JUNK_NAMES = {
    *("junk", "junk e-mail", "junk email", "junk mail", "junk-e-mail", "spam", "bulk", "bulk mail", "spamverdacht"),
    *("courrier indésirable", "correo no deseado", "posta indesiderata", "ongewenste e-mail", "спам"),
}


class MailboxDown(Unavailable):
    pass


class LoginRefused(MailboxDown):
    """Trying often may lock the account."""


class ImapConnection:
    """A logged-in connection to the mailbox in IMAP_URL. After raising MailboxDown it can only be closed."""

    def __init__(self, settings: Settings) -> None:
        parts, tls = urlsplit(settings.imap_url or ""), ssl.create_default_context()
        self.host, self.user = parts.hostname or "", unquote(parts.username or "")
        self._settings = settings
        self.folder, self._is_idling = unquote(parts.path.strip("/")) or "INBOX", False
        with self._faults_explained():
            is_ssl = parts.scheme == "imaps"
            self._client = IMAPClient(self.host, parts.port, ssl=is_ssl, ssl_context=tls, timeout=TIMEOUT_SECONDS)
            try:
                if not is_ssl and not is_loopback(self.host):
                    self._client.starttls(tls)
                self._log_in(settings, unquote(parts.password or ""))
                self._client.select_folder(self.folder)
            except BaseException:
                self.close()
                raise

    @property
    def name(self) -> str:
        return f"{self.user}@{self.host}/{self.folder}"

    def junk_folders(self) -> list[str]:
        flagged, named = [], []
        with self._faults_explained():
            self._end_idle()
            for flags, delimiter, folder in self._client.list_folders():
                marks = {flag.lower() for flag in flags}
                if marks & {rb"\noselect", rb"\nonexistent"}:
                    continue
                if rb"\junk" in marks:
                    flagged.append(folder)
                elif folder.rpartition((delimiter or b"/").decode())[2].lower() in _JUNK_NAMES:
                    named.append(folder)
        return [folder for folder in flagged or named if folder != self.folder]

    def read(self, clock: TimeSource, on_progress: Callable[[], None] = lambda: None) -> None:
        """Deal with all that has arrived in the folder and its junk folder since they were last read."""
        junk = self.junk_folders()
        with self._faults_explained():
            # Coming back finds a reply that was moved out of the junk meanwhile, and leaves IDLE the right folder.
            for folder in (self.folder, *junk, self.folder) if junk else (self.folder,):
                self._read_folder(folder, clock, on_progress)

    def start_idle(self) -> None:
        """Have the server announce new mail until the next read, if it can."""
        with self._faults_explained():
            if not self._client.has_capability("IDLE"):
                return
            # IMAPClient's own `idle` fails if news comes before the server's go-ahead, which the protocol allows.
            protocol = self._client._imap
            tag = self._client._idle_tag = protocol._command("IDLE")
            while protocol._get_response() is not None:
                if protocol.tagged_commands[tag]:
                    del protocol.tagged_commands[tag]
                    return
            self._is_idling = True

    def has_news(self) -> bool:
        """Whether the server has spoken during IDLE, or hung up. It doesn't wait."""
        with selectors.DefaultSelector() as selector:
            selector.register(self._client.socket(), selectors.EVENT_READ)
            return self._is_idling and bool(selector.select(0))

    def close(self) -> None:
        with suppress(OSError, IMAPClientError):
            self._client.socket().settimeout(1)
            self._end_idle()
            self._client.logout()
        with suppress(OSError):
            self._client.shutdown()

    def _log_in(self, settings: Settings, password: str) -> None:
        if not password:
            oauth.log_in(settings, self.user, self._client.sasl_login, LoginError)
        elif (self.user + password).isascii():
            self._client.login(self.user, password)
        else:
            # The LOGIN command carries only ASCII.
            self._client.plain_login(self.user, password)

    def _end_idle(self) -> None:
        if self._is_idling:
            self._is_idling = False
            self._client.idle_done()

    def _read_folder(self, folder: str, clock: TimeSource, on_progress: Callable[[], None]) -> None:
        """It goes by message number and not by what is unread, since the mailbox's owner may open a reply first."""
        # Message numbers stay the same under this name.
        name = f"{self.user}@{self.host}/{folder}#{self._client.select_folder(folder)[b'UIDVALIDITY']}"
        last = mailbox.bookmark(name)
        wanted = ["SINCE", (clock() - _FIRST_READ).date()] if last is None else ["UID", f"{last + 1}:*"]
        # "N:*" always holds the newest message, even one before N.
        numbers = sorted(number for number in self._client.search(wanted) if number > (last or 0))
        for start in range(0, len(numbers), _HEADERS_AT_ONCE):
            batch = numbers[start : start + _HEADERS_AT_ONCE]
            headers = self._client.fetch(batch, ["BODY.PEEK[HEADER]"])
            for number in batch:
                header = headers.get(number, {}).get(b"BODY[HEADER]") or b""
                is_wanted = may_concern_us(header, self._settings.keyless_addresses)
                # A mail with no key stays unread, since it may be meant for the mailbox's owner.
                if is_wanted and self._ingest_message(number, clock) and may_concern_us(header):
                    self._client.add_flags([number], [SEEN], silent=True)
                if is_wanted or number == batch[-1]:
                    mailbox.move_bookmark(name, number)
                    on_progress()

    def _ingest_message(self, number: int, clock: TimeSource) -> bool:
        found = self._client.fetch([number], [f"BODY.PEEK[]<0.{MAX_BYTES + 1}>"]).get(number, {})
        raw = found.get(b"BODY[]<0>") or found.get(b"BODY[]")
        return bool(raw and ingest(raw, self._settings, clock()))

    @contextmanager
    def _faults_explained(self) -> Iterator[None]:
        try:
            yield
        except LoginError as fault:
            said = shortened(str(fault), 200)
            raise LoginRefused(f"{self.host} refused the name and password in IMAP_URL: {said}") from None
        except (oauth.TokenRefused, oauth.TokenServerDown) as fault:
            kind = LoginRefused if isinstance(fault, oauth.TokenRefused) else MailboxDown
            raise kind(f"The mailbox in IMAP_URL can't be opened. {fault}") from None
        except ssl.SSLCertVerificationError as fault:
            said = fault.verify_message
            raise MailboxDown(f"The certificate of {self.host} in IMAP_URL can't be trusted: {said}") from None
        except (OSError, IMAPClientError, UnicodeError) as fault:
            raise MailboxDown(f"The mailbox in IMAP_URL can't be read: {shortened(str(fault), 200)}") from None


def imap_connection(settings: Settings) -> closing[ImapConnection]:
    """For one command. It takes no lease, and may be used beside a running server."""
    return closing(ImapConnection(settings))
