"""Email addresses as people type and paste them."""

import re
from typing import NamedTuple

from email_validator import EmailNotValidError, validate_email

from splendor_pbem.refusals import Refusal
from splendor_pbem.text import one_line, shortened

_NAME_AND_ADDRESS = re.compile(r"(?P<name>[^<>]*|\".*\"\s*)<(?P<address>[^<>]*)>")


class BadAddress(Refusal, ValueError):
    """The text is no email address."""


class Mailbox(NamedTuple):
    name: str
    address: str


def read_address(typed: str) -> str:
    """The address in the one spelling that we store and send to: ASCII and lower case."""
    return read_mailbox(typed).address


def read_mailbox(typed: str) -> Mailbox:
    """From 'ada@example.org' or 'Ada <ada@example.org>'. The name may be empty."""
    line = one_line(typed[:1000])
    found = _NAME_AND_ADDRESS.fullmatch(line)
    name, address = (found["name"].strip().strip("\"'"), found["address"]) if found else ("", line)
    address = address.strip(" \"'").removeprefix("mailto:").rstrip(".,;")
    if not address:
        raise BadAddress("address_missing")
    try:
        valid = validate_email(address, check_deliverability=False, allow_smtputf8=False)
    except EmailNotValidError:
        raise _why_invalid(address) from None
    # Mail programs repeat the address as the name, and names are shown to others.
    return Mailbox("" if "@" in name else name, str(valid.ascii_email).lower())


def _why_invalid(address: str) -> BadAddress:
    """Our own code for the cause, since the validator explains it only in English."""
    (before, _, domain), text = address.rpartition("@"), shortened(address, 60)
    if not before:
        return BadAddress("address_starts_with_at" if "@" in address else "address_without_at", text=text)
    try:
        validate_email(f"a@{domain}", check_deliverability=False)
    except EmailNotValidError:
        return BadAddress("address_bad_domain", text=text)
    if found := re.search(r"[^\w.!#$%&'*+/=?^`{|}~-]", before, re.ASCII):
        return BadAddress("address_bad_character", text=text, character=found[0])
    if ".." in before:
        return BadAddress("address_two_full_stops", text=text)
    return BadAddress("address_too_long" if before == before.strip(".") else "address_outer_full_stop", text=text)


def name_from(address: str) -> str:
    """A first guess at a name: 'ada.white+games@example.org' is 'Ada'."""
    found = re.search("[a-z]+", address.partition("@")[0])
    return found[0].capitalize()[:20] if found else "Player"
