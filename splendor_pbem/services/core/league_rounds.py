"""How a league runs itself. `advance` does all that is due, and is harmless to repeat."""

from datetime import datetime, timedelta
from random import Random, SystemRandom

import msgspec
from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from splendor_pbem.leagues.schedule import schedule, usual_rounds
from splendor_pbem.leagues.standings import Outcome, standings
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core import channel_notices, league_games, league_members, notify
from splendor_pbem.services.core.invitations import EXPIRE_AFTER, GIVE_UP_AFTER, REMIND_AFTER
from splendor_pbem.services.core.league_members import is_playing
from splendor_pbem.services.core.league_setup import setup_of
from splendor_pbem.services.core.notifications import LeagueNews
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.store import game_rows
from splendor_pbem.store.league_models import Fixture, League, LeagueMember

# Few enough that a move never waits long for the database.
_GAMES_AT_ONCE = 20
_CHECK_EVERY = timedelta(hours=6)


def advance(session: Session, league: League, now: datetime) -> datetime | None:
    """For a locked league. Gives when it next needs a look."""
    league.changes += 1
    has_more = league.status == "running" and _play_rounds(session, league, now)
    if league.status in ("inviting", "running"):
        has_more |= _remind_or_expire(session, league, now)
    if league.status == "inviting":
        _start_if_ready(session, league, now)
    return now if has_more else now + _CHECK_EVERY if league.status in ("inviting", "running") else None


def start(session: Session, league: League, now: datetime) -> None:
    """With those who have accepted."""
    _lock_members(session, league)
    setup, playing = setup_of(league), list(filter(is_playing, league.members))
    if len(playing) < setup.table_size:
        raise Refusal("league_too_few_accepted", least=setup.table_size)
    random = Random(SystemRandom().random())
    random.shuffle(playing)
    for slot, member in enumerate(playing):
        member.slot = slot
    for member in league.members:
        member.answer = "lapsed" if member.answer == "invited" else member.answer
    league.status, league.rounds = "running", setup.rounds or usual_rounds(len(playing), setup.table_size)
    rounds = schedule(len(playing), setup.table_size, league.rounds, random)
    rows = [{"round": number, "slots": table} for number, tables in enumerate(rounds, 1) for table in tables]
    session.execute(insert(Fixture).values(league_id=league.id), rows)
    update_standings(session, league)
    league_members.ask_for_check(session, league.id, now)


def end(session: Session, league: League, now: datetime) -> None:
    """Early. Its running games end with no score, and count for nothing."""
    unfinished = select(Fixture).filter_by(league_id=league.id).where(Fixture.round > league.rounds_ended)
    begun = session.scalars(unfinished.where(Fixture.game_id.is_not(None) | Fixture.outcome.is_not(None))).all()
    running = [fixture for fixture in begun if fixture.outcome is None]
    game_rows.lock_games(session, {find_game(session, fixture.game_id or "").id for fixture in running})
    for fixture in running:
        league_games.end_game(session, fixture, now)
    for fixture in begun:
        if len(fixture.slots) == 1:
            # The others have had no chance to earn as much.
            fixture.outcome = None
    if league.status == "inviting":
        session.execute(update(League).filter_by(next_season_id=league.public_id).values(next_season_id=None))
    update_standings(session, league)
    league.status = "cancelled" if league.status == "inviting" else "over"
    tell_members(session, league, "cancelled" if league.status == "cancelled" else "final", now)


def update_standings(session: Session, league: League) -> None:
    session.flush()
    settled = select(Fixture.round, Fixture.slots, Fixture.outcome).where(Fixture.outcome.is_not(None))
    outcomes = (
        (slots, msgspec.convert(outcome, Outcome))
        for number, slots, outcome in session.execute(settled.filter_by(league_id=league.id))
        # A bye counts when its round ends, so that nobody leads without having played.
        if len(slots) > 1 or number <= league.rounds_ended
    )
    count = sum(member.slot is not None for member in league.members)
    league.standings = msgspec.json.encode(standings(count, outcomes)).decode()
    league.changes += 1


def _lock_members(session: Session, league: League) -> None:
    session.flush()
    query = select(LeagueMember).filter_by(league_id=league.id).order_by(LeagueMember.id)
    session.scalars(
        query.with_for_update(key_share=True, of=LeagueMember).execution_options(populate_existing=True)
    ).all()


def _remind_or_expire(session: Session, league: League, now: datetime) -> bool:
    """True if a replacement will not come, so that their tables need wait no longer."""
    if any(member.answer == "invited" and now >= member.invited_at + REMIND_AFTER for member in league.members):
        _lock_members(session, league)
    for member in league.members:
        if member.answer != "invited":
            continue
        if member.player is None or (member.was_reminded and now >= member.invited_at + EXPIRE_AFTER):
            member.answer = "lapsed"
        elif not member.was_reminded and now >= member.invited_at + REMIND_AFTER:
            # However late this is, the reminder leaves the usual time to answer.
            member.invited_at, member.was_reminded = now - REMIND_AFTER, True
            league_members.invite(session, member, now, is_reminder=True)
    missing = [each for each in league.members if each.slot is not None and each.answer in ("declined", "lapsed")]
    for member in missing:
        member.answer, member.player, member.name = "withdrawn", None, ""
        _tell_organiser(session, league, "no-replacement", member.secret[:8], now)
    return bool(missing)


def _start_if_ready(session: Session, league: League, now: datetime) -> None:
    """Once everyone has answered. One with a link to join waits for its organiser, but not for ever."""
    setup, is_overdue = setup_of(league), now >= league.created_at + GIVE_UP_AFTER or league.organiser_id is None
    if any(member.answer == "invited" for member in league.members) or (setup.has_link and not is_overdue):
        return
    if sum(map(is_playing, league.members)) >= setup.table_size:
        start(session, league, now)
    elif is_overdue:
        end(session, league, now)
    else:
        _tell_organiser(session, league, "too-few", len(league.members), now)


def _play_rounds(session: Session, league: League, now: datetime) -> bool:
    """Settles and opens the tables of the open rounds. True if there is more to do at once."""
    unsettled = (Fixture.league_id == league.id) & Fixture.outcome.is_(None)
    open_rounds = select(Fixture.round).where(unsettled).distinct().order_by(Fixture.round)
    rounds = session.scalars(open_rounds.limit(setup_of(league).at_once)).all()
    fixtures = session.scalars(select(Fixture).where(unsettled, Fixture.round.in_(rounds)).order_by(Fixture.id)).all()
    by_slot, opened = {member.slot: member for member in league.members}, 0
    tables = [(fixture, [by_slot[slot] for slot in fixture.slots]) for fixture in fixtures]
    league_games.follow_games(session, [table for table in tables if table[0].game_id], now)
    for fixture, members in tables:
        if not fixture.game_id and opened < _GAMES_AT_ONCE:
            opened += league_games.open_table(session, league, fixture, members, now)
    first_open, ended_before = session.scalar(open_rounds.limit(1)), league.rounds_ended
    league.rounds_ended = league.rounds if first_open is None else max(ended_before, first_open - 1)
    if (has_settled := any(fixture.outcome for fixture in fixtures)) or league.rounds_ended > ended_before:
        update_standings(session, league)
    if first_open is None:
        league.status = "over"
        tell_members(session, league, "final", now)
        return False
    if league.rounds_ended > ended_before and sum(map(is_playing, league.members)) > 1:
        tell_members(session, league, "round", now)
    return has_settled or opened == _GAMES_AT_ONCE


def _tell_organiser(session: Session, league: League, what: str, once_for: object, now: datetime) -> None:
    if league.organiser_id:
        cause = f"league:{league.id}:{what}:{once_for}"
        notify.queue_notification(session, league.organiser_id, LeagueNews(league.public_id, what), cause, now)


def tell_members(session: Session, league: League, what: str, now: datetime) -> None:
    if what != "cancelled":
        channel_notices.queue(session, [f"league:{league.id}"], "round", league.public_id, league.rounds_ended, now)
    told = {member.player_id for member in league.members if member.answer in ("accepted", "invited")}
    mail = LeagueNews(league.public_id, what, league.rounds_ended)
    for player_id in sorted(filter(None, told | {league.organiser_id})):
        notify.queue_notification(session, player_id, mail, f"league:{league.id}:{what}:{league.changes}", now)
