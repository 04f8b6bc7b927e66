"""The state of a player's address: good, refusing or unreachable. See docs/architecture.md."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.services.core import game_log, locks, notify, players
from splendor_pbem.store.models import Player, Seat
from splendor_pbem.store.savepoints import isolated

UNREACHABLE_AFTER = timedelta(days=3)
# How long a mail that was accepted must go without a report of failure, before the address counts as good again.
_PROOF_WHEN_REFUSING, _PROOF_WHEN_UNREACHABLE = timedelta(hours=1), timedelta(days=1)
_PROBE_GAPS = timedelta(days=1), timedelta(days=30)


def record_failure(session: Session, player: Player, since: datetime, now: datetime, *, is_dead: bool) -> bool:
    """A mail to the locked player has been failing `since` then. True if it is to be given up.

    If the address has been good meanwhile, it is only that mail that it refuses.
    """
    player.refusing_since, player.recovers_at = player.refusing_since or now, None
    if player.bounced_at is None and (is_dead or now - max(since, player.refusing_since) >= UNREACHABLE_AFTER):
        player.bounced_at = now
        schedule_probe(player, now)
        for invited in session.scalars(select(Seat).filter_by(player_id=player.id, answer="invited")):
            notify.tell_organiser(session, invited, "bounced", now)
        for seat in locks.seats_in_play(session, player.id):
            with isolated(session, f"Game {seat.game.public_id}"):
                notify.tell_of_mail_trouble(session, seat, game_log.load_table(session, seat.game), now)
    return player.bounced_at is not None or now - since >= UNREACHABLE_AFTER


def record_acceptance(player: Player, now: datetime) -> None:
    if players.is_failing(player) and player.recovers_at is None:
        player.recovers_at = now + (_PROOF_WHEN_UNREACHABLE if player.bounced_at else _PROOF_WHEN_REFUSING)


def schedule_probe(player: Player, now: datetime) -> None:
    """The gaps double, since providers punish a sender who keeps writing to a dead address."""
    shortest, longest = _PROBE_GAPS
    player.probe_at = player.bounced_at and now + min(max(shortest, now - player.bounced_at), longest)
