"""A player's language, also for whoever holds one of their mailed links."""

from contextlib import suppress

from sqlalchemy.orm import Session

from splendor_pbem.refusals import NotFound
from splendor_pbem.services.core.keys import Purpose, read_key
from splendor_pbem.store.league_models import LeagueMember
from splendor_pbem.store.models import Player, Seat, Ticket
from splendor_pbem.store.transactions import reading, writing

_SIGNED_BY: dict[Purpose, type[Seat | Ticket | LeagueMember | Player]] = {
    **dict.fromkeys((Purpose.MOVE, Purpose.RECLAIM, Purpose.INVITE), Seat),
    **dict.fromkeys((Purpose.SIGN_IN, Purpose.NEW_ADDRESS, Purpose.CONFIRM), Ticket),
    Purpose.MEMBER: LeagueMember,
    Purpose.UNSUBSCRIBE: Player,
}


def language_of_link(token: str) -> str | None:
    with reading() as session:
        return player.language if (player := _holder(session, token)) else None


def choose_language(code: str, player_id: int | None, token: str) -> None:
    """For the player who is signed in, or else the one whose link this is, if any."""
    with writing() as session:
        if player := session.get(Player, player_id) if player_id else _holder(session, token):
            player.language = code


def _holder(session: Session, token: str) -> Player | None:
    with suppress(NotFound):
        key = read_key(token, *_SIGNED_BY)
        row = session.get(_SIGNED_BY[key.purpose], key.row_id)
        if isinstance(row, Seat | Ticket | LeagueMember | Player) and key.is_signed(token, row.secret):
            return row if isinstance(row, Player) else session.get(Player, row.player_id or 0)
    return None
