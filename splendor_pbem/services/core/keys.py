"""The signed keys in links.

A key is 32 letters and digits in either case, so it also fits a reply address. Its 20 bytes are the version and
purpose (1), the id of the row whose secret signs it (5), a number (2) and the signature (12).
"""

import base64
import hmac
import re
from enum import IntEnum
from typing import NamedTuple

from splendor_pbem.refusals import NotFound

VERSION = 1
PATTERN = "[a-z2-7]{32}"
#: What every personal token starts with, so that logs can leave it out.
TOKEN_PREFIX = "spl_"


class Purpose(IntEnum):
    #: A seat's turn. The number holds the game's undos, and the round: 0 before the seat's first turn.
    MOVE = 1
    #: Taking a seat back from the stand-in.
    RECLAIM = 2
    #: Stopping a player's mail, and undoing that.
    UNSUBSCRIBE = 3
    SIGN_IN = 4
    NEW_ADDRESS = 5
    #: Answering a seat's invitation.
    INVITE = 6
    #: Taking an open seat of a game.
    JOIN = 7
    #: Like MOVE, for replies. Everyone in Cc sees it, so it opens no page.
    REPLY = 8
    #: Confirming what a reply asked for.
    CONFIRM = 9
    #: Replying to a question.
    ANSWER = 10
    #: Replying to a mail that is about no one game.
    ACCOUNT = 11
    #: Answering an invitation to a league.
    MEMBER = 12
    JOIN_LEAGUE = 13


class DamagedKey(NotFound):
    def __init__(self) -> None:
        super().__init__("link_damaged")


class Key(NamedTuple):
    purpose: Purpose
    row_id: int
    number: int = 0

    def signed(self, secret: str) -> str:
        body = bytes([VERSION << 4 | self.purpose]) + self.row_id.to_bytes(5) + self.number.to_bytes(2)
        return base64.b32encode(body + hmac.digest(secret.encode(), body, "sha256")[:12]).decode().lower()

    def is_signed(self, token: str, secret: str) -> bool:
        return hmac.compare_digest(self.signed(secret), token.lower())

    def verify(self, token: str, secret: str) -> None:
        if not self.is_signed(token, secret):
            raise DamagedKey


def masked(text: str) -> str:
    """A mail server's answer may repeat a reply address or a link."""
    return re.sub(PATTERN, "KEY", text, flags=re.IGNORECASE)


def read_key(token: str, *purposes: Purpose) -> Key:
    """The key that the token claims to be, for one of these purposes. Call `verify` before trusting it."""
    if not re.fullmatch(PATTERN, token, re.IGNORECASE | re.ASCII):
        raise DamagedKey
    raw = base64.b32decode(token, casefold=True)
    if (purpose := next((each for each in purposes if raw[0] == VERSION << 4 | each), None)) is None:
        raise DamagedKey
    return Key(purpose, int.from_bytes(raw[1:6]), int.from_bytes(raw[6:8]))
