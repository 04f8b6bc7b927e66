"""Personal tokens, with which a program plays for a player."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from splendor_pbem.addresses import name_from, read_address
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core import locks, players
from splendor_pbem.services.core.keys import TOKEN_PREFIX
from splendor_pbem.store.channel_models import ApiToken
from splendor_pbem.store.models import Player
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.text import limited_line

TOKEN_NAME_LIMIT, MOST_TOKENS = 40, 10
# Built once, since every request runs it.
_HOLDER = select(Player.id, Player.address, Player.name, ApiToken.used_at).join(ApiToken)
_HOLDER = _HOLDER.where(ApiToken.digest == bindparam("digest"), Player.blocked_at.is_(None))


class TokenHolder(NamedTuple):
    id: int
    address: str
    name: str


class ListedToken(NamedTuple):
    id: int
    name: str
    created_at: datetime
    used_at: datetime | None


def holder_of(token: str, now: datetime) -> TokenHolder | None:
    with reading() as session:
        found = session.execute(_HOLDER, {"digest": _digest(token)}).first()
    if found and (found.used_at is None or now - found.used_at > timedelta(days=1)):
        with writing() as session:
            session.execute(update(ApiToken).filter_by(digest=_digest(token)).values(used_at=now))
    return TokenHolder(found.id, found.address, found.name or name_from(found.address)) if found else None


def make_token(player_id: int, typed_name: str, now: datetime) -> str:
    if not (name := limited_line(typed_name, "name_too_long", TOKEN_NAME_LIMIT)):
        raise Refusal("token_name_missing")
    with writing() as session:
        return _add_token(session, locks.lock_player(session, player_id), name, now)


def make_token_as_host(address: str, now: datetime) -> str:
    with writing() as session:
        player = players.find_or_add_player(session, read_address(address), now)
        players.refuse_if_blocked(player)
        player.is_confirmed = True
        return _add_token(session, player, "splendor-pbem token", now)


def tokens_of(player_id: int) -> list[ListedToken]:
    with reading() as session:
        own = session.scalars(select(ApiToken).filter_by(player_id=player_id).order_by(ApiToken.id))
        return [ListedToken(each.id, each.name, each.created_at, each.used_at) for each in own]


def revoke_token(player_id: int, token_id: int) -> None:
    with writing() as session:
        session.execute(delete(ApiToken).filter_by(player_id=player_id, id=token_id))


def mark_as_program(player_id: int, *, is_program: bool) -> None:
    with writing() as session:
        session.get_one(Player, player_id).is_program = is_program


def _add_token(session: Session, player: Player, name: str, now: datetime) -> str:
    if session.scalars(select(func.count()).where(ApiToken.player_id == player.id)).one() >= MOST_TOKENS:
        raise Refusal("too_many_tokens", most=MOST_TOKENS)
    token = TOKEN_PREFIX + secrets.token_hex(20)
    session.add(ApiToken(player_id=player.id, name=name, digest=_digest(token), created_at=now))
    return token


def _digest(token: str) -> str:
    # It is random and long, so a quick hash is enough.
    return sha256(token.encode(errors="replace")).hexdigest()
