"""The part of the sweep that runs leagues."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select

from splendor_pbem.services.core import league_rounds
from splendor_pbem.store import backoffs
from splendor_pbem.store.league_models import League, LeagueCheck
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.store.transactions import reading, writing

_PUT_OFF = timedelta(minutes=10)


def sweep_leagues(now: datetime) -> bool:
    """Deal with one league that is due, and say whether more may be."""
    with reading() as session:
        due = select(LeagueCheck.league_id).where(LeagueCheck.due_at <= now).order_by(LeagueCheck.due_at)
        if (league_id := session.scalar(due.limit(1))) is None:
            return False
    with writing() as session:
        league = session.get_one(League, league_id, with_for_update={"key_share": True})
        # First, so that a check which is asked for from here on is not lost.
        session.execute(delete(LeagueCheck).filter_by(league_id=league_id))
        due_at: datetime | None = now + _PUT_OFF
        name = f"league {league.public_id}"
        with isolated(
            session, f"The {name}", lambda _: backoffs.put(session, backoffs.SKIPPED + name, now + _PUT_OFF, now)
        ):
            due_at = league_rounds.advance(session, league, now)
        if due_at:
            session.add(LeagueCheck(league_id=league_id, due_at=due_at))
        return True
