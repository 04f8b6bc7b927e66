"""One player's mail of the last 30 days, in both directions, for the host. It shows no mail's text."""

from datetime import datetime
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import select

from splendor_pbem.services.admin.repairs import known_player
from splendor_pbem.services.core import players
from splendor_pbem.services.core.keys import masked
from splendor_pbem.store.models import Game, Inbound, OutboxRow
from splendor_pbem.store.transactions import reading

_MOST_LINES = 300
_OUTCOMES = {
    "sent": "accepted by the mail server",
    "dropped": "not sent, since it was out of date",
    "muted": "not sent, since the player has turned it off or can't be reached",
}


class TraceLine(NamedTuple):
    at: datetime
    is_incoming: bool
    #: The kind of mail that we sent, or the address that theirs came from.
    what: str
    game_id: str | None
    turn: int | None
    outcome: str


class Trace(Struct, frozen=True):
    address: str
    name: str | None
    is_blocked: bool
    #: What bears on their mail.
    facts: tuple[str, ...]
    #: Newest first.
    lines: tuple[TraceLine, ...]


def trace_of(address: str, now: datetime) -> Trace:
    with reading() as session:
        player = known_player(session, address)
        sent = select(OutboxRow, Game.public_id).outerjoin(Game).where(OutboxRow.player_id == player.id)
        lines = [
            TraceLine(
                row.queued_at,
                False,
                "receipt" if row.kind == "plan" else row.kind,
                game_id,
                row.turn,
                _outcome_of(row, now),
            )
            for row, game_id in session.execute(sent.order_by(OutboxRow.id.desc()).limit(_MOST_LINES))
        ]
        received = select(Inbound).filter_by(player_id=player.id).order_by(Inbound.id.desc()).limit(_MOST_LINES)
        lines += [
            TraceLine(
                row.at,
                True,
                row.sender or "no address",
                None,
                None,
                row.outcome or "",
            )
            for row in session.scalars(received)
        ]
        aliases = players.aliases_of(session, player)
        facts = {
            "Blocked.": player.blocked_at,
            "Has stopped all mail.": player.unsubscribed_at,
            "The address is unreachable.": player.bounced_at,
            "The address has refused mail lately.": player.refusing_since and not player.bounced_at,
            f"Has turned off: {player.muted}.": player.muted,
            f"Gets one mail a day, at {player.daily_at} in {players.zone_of(player)}.": player.daily_at is not None,
            f"May also reply from {', '.join(aliases)}.": aliases,
            "Is on holiday.": players.availability(player).away_until(now),
        }
        lines.sort(key=lambda line: line.at, reverse=True)
        shown = tuple(fact for fact, holds in facts.items() if holds)
        return Trace(player.address, player.name, bool(player.blocked_at), shown, tuple(lines[:_MOST_LINES]))


def _outcome_of(row: OutboxRow, now: datetime) -> str:
    waits = "held until that time" if row.queued_at > now else f"waiting, after {row.attempts} tries"
    outcome = _OUTCOMES.get(row.outcome, row.outcome) if row.outcome else waits
    return f"{outcome}: {masked(row.error)}" if row.error and row.outcome != "sent" else outcome
