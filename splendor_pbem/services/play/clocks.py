"""The sweep, which runs the clocks that are due, and the record of the site's outages that keeps it fair."""

from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from splendor_pbem.services.core import game_log, invitations, notify, players
from splendor_pbem.services.core.notifications import YourTurn
from splendor_pbem.store import backoffs, game_rows
from splendor_pbem.store.database import upsert
from splendor_pbem.store.markers import is_overdue, last_heartbeat, record_heartbeat
from splendor_pbem.store.models import Game, Outage, OutboxRow, StoredEvent
from splendor_pbem.store.savepoints import isolated, succeeds
from splendor_pbem.store.transactions import writing
from splendor_pbem.table.clock import LONGEST_WARNING, RestartClock, Tick

# Few enough that a move never waits long for the database.
GAMES_AT_ONCE = 10
_PUT_OFF = timedelta(minutes=10)
# More than the clocks of two machines should differ.
_CLOCK_WENT_BACK = timedelta(minutes=1)
_OUTAGES_KEPT = timedelta(days=30)


def record_site_heartbeat(every: float, now: datetime) -> None:
    """A process that serves pages calls this `every` so many seconds. A longer gap was an outage."""
    with writing() as session:
        last = last_heartbeat(session, "site")
        if last and is_overdue(last, every, now):
            session.execute(upsert(Outage).values(began_at=last, ended_at=now).on_conflict_do_nothing())
            session.execute(delete(Outage).where(Outage.ended_at < now - _OUTAGES_KEPT))
        if last and last - now > _CLOCK_WENT_BACK:
            _forget_the_future(session, now)
        record_heartbeat(session, "site", now)


def _forget_the_future(session: Session, now: datetime) -> None:
    """The system clock was ahead, and has been put right. Nothing may wait for the times that it gave."""
    session.execute(delete(Outage).where(Outage.ended_at > now))
    is_last = (StoredEvent.game_id == Game.id) & (StoredEvent.sequence == Game.sequence)
    ahead = select(Game.id).join(StoredEvent, is_last).where(Game.status == "running", StoredEvent.at > now)
    for game_id in session.scalars(ahead.order_by(Game.id)).all():
        with isolated(session, f"Game {game_id}"):
            game = game_rows.lock_game(session, game_id)
            table = game_log.run_command(session, game, RestartClock(), now)
            game.bot_due_at = game.bot_due_at and now
            if table.allowance:
                notify.queue_notification(
                    session, game.seats[table.mover], YourTurn(), str(game.sequence), now, table.turn
                )
    session.execute(update(OutboxRow).where(OutboxRow.due_at > now).values(due_at=now, queued_at=now))
    backoffs.end_all(session, now)


def sweep(now: datetime, watchers: tuple[str, ...] = ("site",)) -> bool:
    """Deal with some of the games that are due, and say whether more may be.

    A timeout waits until each of the `watchers` has had a heartbeat since the deadline.
    """
    with writing() as session:
        heard = [last_heartbeat(session, name) for name in watchers]
        watched_until = None if None in heard else min(filter(None, heard))
        may_run = ~Game.due_is_deadline | (Game.due_at <= watched_until) if watched_until else ~Game.due_is_deadline
        query = select(Game.id, Game.public_id).where(Game.due_at <= now, may_run).order_by(Game.due_at)
        games = session.execute(query.limit(GAMES_AT_ONCE).with_for_update(skip_locked=True, key_share=True)).all()
        run = partial(_run_due, session, watched_until, now)
        if games and not succeeds(session, partial(run, [game_id for game_id, _ in games])):
            for game_id, public_id in games:
                put_off = partial(_put_off, session, game_id, public_id, now)
                with isolated(session, f"The clock of game {public_id}", put_off):
                    run([game_id])
        record_heartbeat(session, "sweep", now)
        return bool(games)


def _run_due(session: Session, watched_until: datetime | None, now: datetime, game_ids: list[int]) -> None:
    for game in game_rows.lock_games(session, game_ids).values():
        if game.status == "inviting":
            invitations.remind_or_expire(session, game, now)
        else:
            _tick(session, game, watched_until, now)


def _put_off(session: Session, game_id: int, public_id: str, now: datetime, fault: Exception) -> None:
    session.execute(update(Game).filter_by(id=game_id).values(due_at=now + _PUT_OFF))
    backoffs.put(session, f"{backoffs.SKIPPED}game {public_id}", now + _PUT_OFF, now)


def _tick(session: Session, game: Game, watched_until: datetime | None, now: datetime) -> None:
    table = game_log.load_table(session, game)
    outages = []
    if game.due_is_deadline and table.clock.deadline:
        # One that ends in the future was seen by a system clock that was ahead.
        lately = Outage.ended_at.between(table.clock.deadline - LONGEST_WARNING, now + _CLOCK_WENT_BACK)
        outages = [(outage.began_at, outage.ended_at) for outage in session.scalars(select(Outage).where(lately))]
    if not table.ending:
        tick = Tick(players.mover_availability(game), watched_until, tuple(outages))
        table = game_log.run_command(session, game, tick, now)
    # If nothing was due after all, this keeps the game from coming up again at once.
    game.due_at = table.due_at
