"""Which channels hear of what. They only point: mail alone starts a clock."""

from datetime import datetime, timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from splendor_pbem.store.channel_models import Channel, ChannelNotice
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.models import Game
from splendor_pbem.table import events
from splendor_pbem.table.state import Table

LEASE = timedelta(minutes=1)


def queue_for_events(
    session: Session, game: Game, happened: list[events.Event], table: Table, now: datetime, *, is_new_wait: bool
) -> None:
    for seat in game.seats:
        if seat.player and seat.player.has_channels:
            scope, is_mover = f"player:{seat.player_id}", table.waits_for == seat.number
            if table.ending:
                queue(session, [scope], "result", game.public_id, table.turn, now)
            elif is_mover and is_new_wait:
                queue(session, [scope], "your-turn", game.public_id, table.turn, now)
            elif is_mover and events.LastCalled() in happened:
                queue(session, [scope], "last-call", game.public_id, table.turn, now)
    if game.has_channels or game.league_id:
        scopes, moves = (
            [f"game:{game.id}", f"league:{game.league_id}"],
            sum(isinstance(each, events.Moved) for each in happened),
        )
        for turn in range(table.turn - moves, table.turn):
            queue(session, scopes, "move", game.public_id, turn, now)
        if table.ending:
            queue(session, scopes, "result", game.public_id, table.turn, now)


def queue(session: Session, scopes: list[str], event: str, about: str, number: int, now: datetime) -> None:
    listening = select(Channel.id).where(Channel.scope.in_(scopes), ~Channel.is_off)
    for channel_id in session.scalars(listening.where(Channel.posts_moves) if event == "move" else listening).all():
        facts = {"channel_id": channel_id, "event": event, "about": about, "number": number}
        # After an undo, the same news may still be waiting.
        if session.scalar(select(ChannelNotice.id).filter_by(**facts).limit(1)) is None:
            session.add(ChannelNotice(**facts, due_at=now))
        retry_soon(session, channel_id, now)
        wake_after_commit(session, "channels")


def retry_soon(session: Session, channel_id: int, now: datetime) -> None:
    """So that no new notice waits for hours behind one that failed."""
    waiting = update(ChannelNotice).filter_by(channel_id=channel_id).where(ChannelNotice.due_at > now + LEASE)
    session.execute(waiting.values(due_at=now))
