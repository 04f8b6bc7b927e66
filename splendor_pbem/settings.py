"""The host's settings, from the environment or a .env file."""

import io
import json
import os
import re
import secrets
import tempfile
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from dotenv.parser import parse_stream
from platformdirs import user_data_path
from pydantic import AfterValidator, BaseModel, Field, PrivateAttr, ValidationError, model_validator

from splendor_pbem import setting_checks as checks
from splendor_pbem.addresses import Mailbox, read_mailbox
from splendor_pbem.i18n import Language, languages
from splendor_pbem.refusals import HostError
from splendor_pbem.setting_checks import is_loopback

_ALL_ADDRESSES = ("0.0.0.0", "::")


class Settings(BaseModel, frozen=True, hide_input_in_errors=True):
    splendor_data_dir: Annotated[Path, AfterValidator(checks.absolute_path)] = Field(
        default_factory=lambda: user_data_path("splendor-pbem", appauthor=False)
    )
    database_url: Annotated[str, AfterValidator(checks.database_url)] | None = Field(None, repr=False)
    redis_url: Annotated[str, AfterValidator(checks.redis_url)] | None = Field(None, repr=False)
    secret_key: str | None = Field(None, repr=False)
    host: str = "127.0.0.1"
    port: int = Field(8000, ge=1, le=65535)
    base_url: Annotated[str, AfterValidator(checks.site_url)] | None = None
    mail_server: Annotated[str, AfterValidator(checks.host_name)] | None = None
    mail_port: int | None = Field(None, ge=1, le=65535)
    mail_use_tls: bool = False
    mail_use_ssl: bool = False
    mail_username: str | None = None
    mail_password: str | None = Field(None, repr=False)
    mail_default_sender: Annotated[str, AfterValidator(checks.sender)] | None = None
    reply_address: Annotated[str, AfterValidator(checks.reply_address)] | None = None
    imap_url: Annotated[str, AfterValidator(checks.imap_url)] | None = Field(None, repr=False)
    shared_mailbox: bool = False
    oauth_token_url: Annotated[str, AfterValidator(checks.token_url)] | None = None
    oauth_client_id: str | None = None
    oauth_client_secret: str | None = Field(None, repr=False)
    oauth_refresh_token: str | None = Field(None, repr=False)
    oauth_scope: str | None = None
    inbound_secret: str | None = Field(None, min_length=16, repr=False)
    mailgun_signing_key: str | None = Field(None, repr=False)
    sendgrid_verification_key: Annotated[str, AfterValidator(checks.verification_key)] | None = None
    sns_topic_arns: Annotated[str, AfterValidator(checks.sns_topics)] | None = None
    metrics_token: str | None = Field(None, min_length=16, repr=False)
    organisers: Annotated[str, AfterValidator(checks.addresses_or_domains)] | None = None
    admins: Annotated[str, AfterValidator(checks.addresses)] | None = None
    backup_dir: Annotated[str, AfterValidator(checks.folder_or_none)] | None = None
    channels: bool = True
    channel_hosts: Annotated[str, AfterValidator(checks.hosts)] | None = None
    default_language: Annotated[str, AfterValidator(checks.language_code)] = "en"
    proxies: int | None = Field(None, ge=0, le=9)
    sweep_seconds: float | None = Field(None, ge=0.01, le=600)
    _ignored_lines: list[str] = PrivateAttr(default_factory=list)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        needed = ("oauth_token_url", "oauth_client_id", "oauth_refresh_token")
        missing = [name.upper() for name in needed if not getattr(self, name)]
        has_oauth = len(missing) < len(needed) or self.oauth_client_secret or self.oauth_scope
        or_oauth = "or for OAuth set OAUTH_TOKEN_URL, OAUTH_CLIENT_ID and OAUTH_REFRESH_TOKEN."
        faults = {
            "SECRET_KEY is required when DATABASE_URL is set.": self.database_url and not self.secret_key,
            "BASE_URL is required when HOST is every address: links need a name that players can reach.": (
                self.host in _ALL_ADDRESSES and not self.base_url
            ),
            "MAIL_SERVER is required unless HOST and BASE_URL are both loopback: "
            "the built-in mailbox page shows everyone's links.": (
                not self.mail_server and not (is_loopback(self.host) and self.links_are_local)
            ),
            "MAIL_DEFAULT_SENDER is required when MAIL_SERVER is set.": self.mail_server
            and not self.mail_default_sender,
            "MAIL_USE_TLS and MAIL_USE_SSL exclude each other: TLS goes with port 587, SSL with 465.": (
                self.mail_use_tls and self.mail_use_ssl
            ),
            "MAIL_SERVER is required when MAIL_USERNAME is set.": self.mail_username and not self.mail_server,
            "MAIL_USERNAME is required when MAIL_PASSWORD is set.": self.mail_password and not self.mail_username,
            f"MAIL_USERNAME has no password. Set MAIL_PASSWORD, {or_oauth}": self.smtp_uses_oauth and not has_oauth,
            f"IMAP_URL has no password. Write user:password@, {or_oauth}": self.imap_uses_oauth and not has_oauth,
            f"OAuth also needs {' and '.join(missing)}.": has_oauth and missing,
            "MAIL_USE_TLS or MAIL_USE_SSL is required with OAuth: its token must not travel unencrypted.": (
                has_oauth and self.smtp_uses_oauth and self._smtp_is_exposed
            ),
            "REPLY_ADDRESS is required when IMAP_URL is set: it is the address of that mailbox.": (
                self.imap_url and not self.reply_address
            ),
            "ORGANISERS is required unless BASE_URL is loopback: give addresses, @domains or anyone.": (
                not self.organisers and not self.links_are_local
            ),
        }
        if found := [message for message, applies in faults.items() if applies]:
            raise ValueError("\n".join(found))
        return self

    @cached_property
    def url(self) -> str:
        """The start of every link."""
        return self.base_url or f"http://{f'[{self.host}]' if ':' in self.host else self.host}:{self.port}"

    @cached_property
    def links_are_local(self) -> bool:
        return is_loopback(urlsplit(self.url).hostname)

    @property
    def is_https(self) -> bool:
        return self.url.startswith("https:")

    @property
    def proxy_count(self) -> int:
        """We serve no TLS ourselves, so an https address means that a proxy is in front."""
        return 0 if self.is_trial else int(self.is_https) if self.proxies is None else self.proxies

    def may_organise(self, address: str) -> bool:
        allowed = (self.organisers or "anyone").split()
        return bool({"anyone", address, "@" + address.rpartition("@")[2]} & set(allowed))

    def is_own(self, address: str) -> bool:
        """With or without a key."""
        own = (self.reply_address, self.sender.address)
        return address in own or re.sub(r"\+[^+@]*@", "@", address) in own

    @property
    def keyless_addresses(self) -> tuple[str, ...]:
        """Where a player may write with no key."""
        return (self.reply_address, self.sender.address) if self.reply_address and not self.shared_mailbox else ()

    @property
    def is_trial(self) -> bool:
        return not self.mail_server

    @property
    def warnings(self) -> list[str]:
        """What is allowed, but seldom meant."""
        doubts = {
            f"No MAIL_SERVER is set, so mail goes to {self.url}/mailbox": self.is_trial,
            "MAIL_PASSWORD is sent unencrypted. Set MAIL_USE_TLS=true, or MAIL_USE_SSL=true.": (
                self.mail_password and self._smtp_is_exposed
            ),
            "OAUTH_REFRESH_TOKEN is not used. It serves a MAIL_USERNAME or an IMAP_URL that has no password.": (
                self.oauth_refresh_token and not (self.smtp_uses_oauth or self.imap_uses_oauth)
            ),
            "BASE_URL is not https, so links and sign-ins travel unencrypted. Put a proxy such as Caddy in front.": (
                not (self.is_https or self.links_are_local)
            ),
            f"Links in real mail point to {self.url}, which only this machine can open. Set BASE_URL.": (
                self.mail_server and self.links_are_local
            ),
        }
        return self._ignored_lines + [warning for warning, applies in doubts.items() if applies]

    @cached_property
    def sender(self) -> Mailbox:
        name, address = read_mailbox(self.mail_default_sender or "games@example.org")
        return Mailbox(name or "Splendor", address)

    @property
    def smtp_port(self) -> int:
        return self.mail_port or (465 if self.mail_use_ssl else 587 if self.mail_use_tls else 25)

    @property
    def _smtp_is_exposed(self) -> bool:
        return not (self.is_trial or is_loopback(self.mail_server) or self.mail_use_tls or self.mail_use_ssl)

    @property
    def smtp_uses_oauth(self) -> bool:
        return bool(self.mail_username and not self.mail_password)

    @property
    def imap_uses_oauth(self) -> bool:
        return bool(self.imap_url and not urlsplit(self.imap_url).password)

    @property
    def sweep_interval(self) -> float:
        return self.sweep_seconds or (10 if self.redis_url else 1)

    @property
    def imap_interval(self) -> float:
        """Seconds between reads of the mailbox when its server announces nothing."""
        return min(10 * self.sweep_interval, 30)

    @property
    def sqlite_file(self) -> Path | None:
        if self.database_url is None:
            return self.splendor_data_dir / "splendor.db"
        return Path(self.database_url.removeprefix("sqlite:///")) if self.database_url.startswith("sqlite") else None

    @property
    def admin_addresses(self) -> list[str]:
        return (self.admins or "").split()

    @property
    def backup_folder(self) -> Path | None:
        """Where daily backups go, if any are made."""
        if self.backup_dir:
            return None if self.backup_dir == "none" else Path(self.backup_dir)
        return self.splendor_data_dir / "backups" if self.sqlite_file else None

    def language(self, code: str | None) -> Language:
        """A player's, or for one who has not chosen the default."""
        return languages.language_for(code or self.default_language)

    def make_data_folder(self) -> None:
        try:
            self.splendor_data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as fault:
            raise HostError(f"SPLENDOR_DATA_DIR: can't make {self.splendor_data_dir}: {fault.strerror}.") from None

    def secret(self) -> str:
        """SECRET_KEY, or one that is generated once and kept in the data folder."""
        if self.secret_key:
            return self.secret_key
        self.make_data_folder()
        path = self.splendor_data_dir / "secret_key"
        try:
            if not (path.exists() and path.stat().st_size):
                with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as draft:
                    draft.write(secrets.token_hex(32))
                os.replace(draft.name, path)
            return path.read_text().strip()
        except OSError as fault:
            raise HostError(f"SPLENDOR_DATA_DIR: can't use {path}: {fault.strerror}.") from None


def load_settings(**defaults: str) -> Settings:
    """The environment overrides .env, which overrides `defaults`. An empty value is no value."""
    given: dict[str, Any] = dict(defaults)
    saved, ignored = _dotenv(Path(".env"))
    for source in (saved, os.environ):
        given |= {name: value for name in Settings.model_fields if (value := source.get(name.upper(), "").strip())}
    try:
        settings = Settings(**given)
    except ValidationError as faults:
        lines = [
            "".join(f"{str(name).upper()}: " for name in fault["loc"]) + fault["msg"].removeprefix("Value error, ")
            for fault in faults.errors()
        ]
        raise HostError("\n".join(lines + ignored)) from None
    settings._ignored_lines.extend(ignored)
    return settings


def _dotenv(path: Path) -> tuple[dict[str, str], list[str]]:
    """The values, and a warning for each name that is no setting. `dotenv_values` would skip a malformed line."""
    saved = path.read_bytes() if path.is_file() else b""
    try:
        # Only a Unicode encoding can be told for certain, and a wrong guess would change a password.
        text = saved.decode(json.detect_encoding(saved))
    except UnicodeDecodeError:
        raise HostError("Can't read .env: save it as UTF-8.") from None
    lines = list(parse_stream(io.StringIO(text)))
    names, ignored = [name.upper() for name in Settings.model_fields], []
    for line in lines:
        # The parser counts the empty lines before a setting as its start.
        written = line.original.string
        number = line.original.line + written[: len(written) - len(written.lstrip())].count("\n")
        if line.error or (line.key and line.value is None):
            raise HostError(f".env, line {number}: a setting is written as NAME=value.")
        if line.key and line.value and line.key not in names:
            # An unknown name is not shown, since it may be the rest of a secret from the line above.
            if similar := get_close_matches(line.key.upper(), names, n=1, cutoff=0.75):
                ignored.append(f".env, line {number}: {line.key} is ignored. Did you mean {similar[0]}?")
            elif line.key not in os.environ:
                ignored.append(f".env, line {number} is ignored: it names no setting that is read from this file.")
    return {line.key: line.value for line in lines if line.key and line.value}, ignored
