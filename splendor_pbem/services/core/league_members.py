"""Steps for a league's members: inviting them, their answers, and their leaving.

A step only records the change and asks for a check. The sweep then does what follows, under the league's lock.
"""

import re
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import NotFound, Stale
from splendor_pbem.services.core import notify, players, questions
from splendor_pbem.services.core.notifications import LeagueInvitation
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.league_models import League, LeagueCheck, LeagueMember
from splendor_pbem.store.models import new_secret
from splendor_pbem.text import shortened


def find_league(session: Session, public_id: str, *, lock: bool = False) -> League:
    wanted = public_id.strip().lower()
    query = select(League).filter_by(public_id=wanted if re.fullmatch("[a-z0-9]{1,32}", wanted) else "")
    if (league := session.scalar(query.with_for_update(key_share=True) if lock else query)) is None:
        raise NotFound("no_such_league", league=shortened(public_id))
    return league


def member_of(session: Session, league: League, player_id: int | None) -> LeagueMember | None:
    return session.scalar(select(LeagueMember).filter_by(league_id=league.id, player_id=player_id or 0))


def is_playing(member: LeagueMember) -> bool:
    return member.answer == "accepted" and member.player is not None and not member.player.blocked_at


def ask_for_check(session: Session, league_id: int, now: datetime) -> None:
    session.add(LeagueCheck(league_id=league_id, due_at=now))
    wake_after_commit(session, "sweep")


def invite(session: Session, member: LeagueMember, now: datetime, *, is_reminder: bool = False) -> None:
    if not is_reminder:
        member.invited_at, member.was_reminded = now, False
    player = member.player
    member.answer = "invited" if player and not (player.refuses_invitations or player.blocked_at) else "declined"
    if player and member.answer == "invited":
        if not is_reminder:
            # A mailbox that once bounced may work by now.
            players.mark_address_good(player)
            players.suggest_language(player, member.league.setup.get("language"))
        league_id = member.league.public_id
        ticket = questions.store(session, questions.Question("join-league"), player.id, league_id, now)
        mail = LeagueInvitation(league_id, ticket, is_reminder)
        notify.queue_notification(session, player.id, mail, f"invite:{new_secret()}", now)


def can_answer(member: LeagueMember) -> bool:
    """Until the start, or as a replacement whose tables wait for the answer."""
    status = member.league.status
    return (status == "inviting" and member.answer != "withdrawn") or (status, member.answer) == ("running", "invited")


def answer(session: Session, member: LeagueMember, now: datetime, *, accepts: bool) -> None:
    wanted = "accepted" if accepts else "declined"
    # The league may be starting just now, and must see either the old answer or the new one.
    session.refresh(member, with_for_update={"key_share": True, "of": LeagueMember})
    session.expire(member.league)
    if member.answer != wanted:
        if not (member.player and can_answer(member)):
            raise Stale("league_invitation_closed")
        member.answer = wanted
        member.player.is_confirmed |= accepts
        ask_for_check(session, member.league_id, now)


def withdraw(session: Session, member: LeagueMember, now: datetime) -> None:
    if member.league.status in ("inviting", "running"):
        member.answer = "withdrawn"
        ask_for_check(session, member.league_id, now)


def memberships(session: Session, player_id: int) -> list[LeagueMember]:
    return list(session.scalars(select(LeagueMember).filter_by(player_id=player_id).order_by(LeagueMember.id)))


def resend_invitations(session: Session, player_id: int, now: datetime) -> None:
    """After a change of address, since the links in the earlier ones no longer work."""
    for member in memberships(session, player_id):
        if member.answer == "invited" and can_answer(member):
            invite(session, member, now)
