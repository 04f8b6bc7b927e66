"""Checks of single settings. Each gives the value in its usual form, or raises ValueError with the cause."""

import base64
import ipaddress
import re
from pathlib import Path
from urllib.parse import urlsplit

from splendor_pbem.addresses import read_address, read_mailbox
from splendor_pbem.i18n import languages


def is_loopback(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return host == "localhost"


def absolute_path(folder: Path) -> Path:
    try:
        return folder.expanduser().absolute()
    except RuntimeError:
        raise ValueError(f"there is no home folder {folder.parts[0]}") from None


def database_url(url: str) -> str:
    scheme, found, rest = url.partition("://")
    if scheme in ("postgres", "postgresql", "postgresql+psycopg") and found:
        return f"postgresql+psycopg://{rest}"
    if scheme == "sqlite" and rest.startswith("/") and rest.strip("/") not in ("", ":memory:"):
        return f"sqlite:///{Path(rest[1:]).absolute()}"
    raise ValueError("it must look like postgres://user:password@host/name or sqlite:////path/to/file")


def redis_url(url: str) -> str:
    if not re.fullmatch(r"rediss?://(.*@)?([^\s:/@\[]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[0-9]*)?(\?.*)?", url):
        raise ValueError("it must look like redis://host:6379/0, or rediss://... for TLS")
    return _with_possible_port(url)


def site_url(url: str) -> str:
    parts = urlsplit(_with_possible_port(url))
    if not re.fullmatch(r"https?://([^\s:/\[]+|\[[0-9a-f:]+\])(:[1-9][0-9]{0,4})?(/\S*)?", url, re.IGNORECASE):
        raise ValueError("it must look like https://splendor.example.org")
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise ValueError("it must be a scheme and a host alone, with no path: give the site a name of its own")
    return f"{parts.scheme}://{parts.netloc.encode('idna').decode().lower()}"


def host_name(host: str) -> str:
    if any(mark in host for mark in "/@ ") or host.count(":") == 1 or not host.encode("idna"):
        raise ValueError("it must be a host name alone, such as smtp.example.org. The port goes in MAIL_PORT")
    return host


def sender(given: str) -> str:
    read_mailbox(given)
    return given


def reply_address(typed: str) -> str:
    address = read_address(typed)
    if address.index("@") > 31:
        raise ValueError("the part before the @ can have 31 characters, so that a key fits behind it")
    return address


def imap_url(url: str) -> str:
    if not re.fullmatch(r"imaps?://[^:/?#\[\]]+(:[^/?#\[\]]+)?@([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?(/[^?#]*)?", url):
        raise ValueError("it must look like imaps://user:password@imap.example.org, with / ? # [ ] % as %2F and so on")
    return _with_possible_port(url)


def token_url(url: str) -> str:
    if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?/[!-~]*", url):
        raise ValueError("it must look like https://oauth2.googleapis.com/token")
    if url.startswith("http:") and not is_loopback(urlsplit(url).hostname):
        raise ValueError("it must start with https://, since the refresh token is sent there")
    return _with_possible_port(url)


def verification_key(given: str) -> str:
    # Imported late, so that a site that doesn't use it is spared its memory.
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePublicKey
    from cryptography.hazmat.primitives.serialization import load_der_public_key

    key = re.sub(r"-----[A-Z ]+-----|\s", "", given)
    try:
        if isinstance(load_der_public_key(base64.b64decode(key)), EllipticCurvePublicKey):
            return key
    except (ValueError, UnsupportedAlgorithm):
        pass
    raise ValueError("it must be the verification key of SendGrid's signed event webhook, which starts with MFkw")


def sns_topics(given: str) -> str:
    topics = given.replace(",", " ").split()
    pattern = r"arn:aws(-[a-z]+)*:sns:[a-z]{2,}(-[a-z]+)+-[0-9]+:[0-9]{12}:[A-Za-z0-9_-]+"
    if not (topics and all(re.fullmatch(pattern, topic) for topic in topics)):
        raise ValueError("each topic must look like arn:aws:sns:eu-west-1:123456789012:name")
    return " ".join(topics)


def addresses_or_domains(given: str) -> str:
    entries = given.lower().replace(",", " ").replace(";", " ").split()
    return " ".join(entry if entry == "anyone" else _address_or_domain(entry) for entry in entries)


def addresses(given: str) -> str:
    return " ".join(map(read_address, re.findall(r"[^\s,;]+", given)))


def language_code(given: str) -> str:
    if (code := re.split("[-_]", given.lower())[0]) not in languages.CODES:
        raise ValueError(f"it must be one of {', '.join(languages.CODES)}")
    return code


def hosts(given: str) -> str:
    entries = re.findall(r"[^\s,;]+", given.lower())
    if not all(re.fullmatch(r"([\w.-]+|\[[0-9a-f:]+\])(:[0-9]{1,5})?", host) for host in entries):
        raise ValueError("each must be a name or an address, with or without a port, such as ntfy.lan:8080")
    return " ".join(_with_possible_port(f"//{host}")[2:] for host in entries)


def folder_or_none(given: str) -> str:
    return "none" if given.lower() == "none" else str(absolute_path(Path(given)))


def _with_possible_port(url: str) -> str:
    if (port := re.search(r":([0-9]{5})(/[^@]*)?$", url)) and int(port[1]) > 65535:
        raise ValueError("a port is a number up to 65535")
    return url


def _address_or_domain(entry: str) -> str:
    return read_address(f"a{entry}")[1:] if entry.startswith("@") else read_address(entry)
