"""Deleting what is no longer needed."""

from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select, update

from splendor_pbem.store.channel_models import ChannelNotice
from splendor_pbem.store.league_models import LeagueMember
from splendor_pbem.store.markers import last_heartbeat, record_heartbeat
from splendor_pbem.store.models import Backoff, FormPost, Game, Inbound, OutboxRow, Player, RateCount, Seat, Ticket
from splendor_pbem.store.transactions import reading, writing

_EVERY = timedelta(hours=1)
_DAY = timedelta(days=1)
_MAILS_AT_ONCE = 2000


def delete_old_rows(now: datetime) -> bool:
    """Says whether there is more to do."""
    with reading() as session:
        if (last := last_heartbeat(session, "tidy")) and abs(now - last) < _EVERY:
            return False
    with writing() as session:
        # Ids rise with time, so the old rows are found with no index of their own.
        oldest = select(OutboxRow.id).order_by(OutboxRow.id).limit(_MAILS_AT_ONCE)
        is_spent = OutboxRow.due_at.is_(None) & (OutboxRow.queued_at < now - 30 * _DAY)
        if session.scalars(delete(OutboxRow).where(OutboxRow.id.in_(oldest), is_spent).returning(OutboxRow.id)).all():
            return True
        record_heartbeat(session, "tidy", now)
        session.execute(delete(RateCount).where(RateCount.ends_at < now))
        session.execute(delete(Backoff).where(Backoff.until < now - _DAY))
        session.execute(delete(Ticket).where(Ticket.expires_at < now - _DAY, Ticket.action.is_(None)))
        # A question's ticket signs its reply key, and a late answer is told that it is late.
        session.execute(delete(Ticket).where(Ticket.expires_at < now - 60 * _DAY))
        session.execute(delete(Inbound).where(Inbound.at < now - 30 * _DAY))
        session.execute(delete(FormPost).where(FormPost.at < now - 7 * _DAY))
        # An answer may hold a name, an address or a sign-in.
        session.execute(update(FormPost).where(FormPost.at < now - _EVERY).values(answer={}))
        # They are left over only while the host has channels off.
        session.execute(delete(ChannelNotice).where(ChannelNotice.due_at < now - _DAY))
        unconfirmed = select(Player.id).filter_by(is_confirmed=False)
        is_called_off = exists().where(
            Game.id == Seat.game_id, Game.status == "cancelled", Game.ended_at < now - 7 * _DAY
        )
        unanswered = update(Seat).where(Seat.player_id.in_(unconfirmed), is_called_off)
        session.execute(unanswered.values(player_id=None, name=""))
        # Addresses that somebody typed, whose owners never came and asked for nothing.
        strangers = delete(Player).filter_by(is_confirmed=False, refuses_invitations=False, unsubscribed_at=None)
        is_unused = ~exists().where(Seat.player_id == Player.id) & ~exists().where(Ticket.player_id == Player.id)
        session.execute(strangers.where(Player.created_at < now - _DAY, is_unused))
        session.execute(update(LeagueMember).filter_by(player_id=None).where(LeagueMember.name != "").values(name=""))
        return False
