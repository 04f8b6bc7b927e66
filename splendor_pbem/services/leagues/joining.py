"""What a member does: answering an invitation, joining by the shared link, and withdrawing."""

from datetime import datetime

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, NotFound, Refusal, Stale
from splendor_pbem.services.core import invitations, league_members, players
from splendor_pbem.services.core.keys import Purpose, read_key
from splendor_pbem.services.core.league_members import find_league, member_of
from splendor_pbem.services.core.league_setup import MOST_MEMBERS, setup_of
from splendor_pbem.services.core.league_views import LeagueView, league_view
from splendor_pbem.services.core.players import Browser
from splendor_pbem.store.league_models import League, LeagueMember
from splendor_pbem.store.models import Player
from splendor_pbem.store.transactions import reading, writing


def invited_to(token: str) -> tuple[LeagueView, bool]:
    """Also whether the invitee has yet to choose a name."""
    with reading() as session:
        member, player = _keyed_member(session, token)
        return league_view(session, member.league, player.id), not player.name


def answer(token: str, choice: str, typed_name: str, browser: Browser, now: datetime) -> None:
    """`choice` is "accept", "decline" or "never"."""
    with writing() as session:
        member, player = _keyed_member(session, token)
        if choice != "never" or league_members.can_answer(member):
            league_members.answer(session, member, now, accepts=choice == "accept")
        player.refuses_invitations |= choice == "never"
        if choice == "accept":
            invitations.choose_name(player, typed_name or member.name)
            players.adopt_from(player, browser)


def joinable(token: str, player_id: int | None) -> LeagueView:
    with reading() as session:
        return league_view(session, _keyed_league(session, token), player_id)


def join(token: str, player_id: int, typed_name: str, now: datetime) -> str:
    """Gives the league's id."""
    with writing() as session:
        league, player = _keyed_league(session, token, lock=True), session.get_one(Player, player_id)
        if (member := member_of(session, league, player_id)) is None:
            if league.status != "inviting":
                raise Stale(f"league_is_{league.status}")
            if len(league.members) >= MOST_MEMBERS:
                raise Refusal("league_too_many", most=MOST_MEMBERS)
            member = LeagueMember(player=player, name="", shows_address=False, answer="invited", invited_at=now)
            league.members.append(member)
        invitations.choose_name(player, typed_name)
        member.name = member.name or player.name or ""
        session.flush()
        league_members.answer(session, member, now, accepts=True)
        return league.public_id


def withdraw(player_id: int, league_id: str, now: datetime) -> None:
    with writing() as session:
        league = find_league(session, league_id, lock=True)
        if (member := member_of(session, league, player_id)) is None:
            raise Forbidden("league_not_member")
        if league.status == "inviting":
            league_members.answer(session, member, now, accepts=False)
        else:
            league_members.withdraw(session, member, now)


def _keyed_member(session: Session, token: str) -> tuple[LeagueMember, Player]:
    key = read_key(token, Purpose.MEMBER)
    member = session.get(LeagueMember, key.row_id)
    if not (member and member.player and key.is_signed(token, member.secret)):
        raise NotFound("league_invitation_closed")
    return member, member.player


def _keyed_league(session: Session, token: str, *, lock: bool = False) -> League:
    key = read_key(token, Purpose.JOIN_LEAGUE)
    league = session.get(League, key.row_id, with_for_update={"key_share": True} if lock else None)
    if not (league and setup_of(league).has_link and key.is_signed(token, league.secret)):
        raise NotFound("join_link_replaced")
    return league
