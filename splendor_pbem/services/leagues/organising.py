"""What a league's organiser does. An organiser of None is the host, who has no limits."""

from collections.abc import Sequence
from datetime import datetime

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.leagues.standings import Outcome, points_for
from splendor_pbem.refusals import Forbidden, NotFound, Refusal, Stale
from splendor_pbem.services.core import (
    league_games,
    league_members,
    league_rounds,
    limits,
    locks,
    new_games,
    notify,
    players,
)
from splendor_pbem.services.core.league_members import find_league, is_playing, member_of
from splendor_pbem.services.core.league_setup import MOST_MEMBERS, LeagueSetup, setup_of
from splendor_pbem.services.core.notifications import LeagueNews
from splendor_pbem.services.core.organisers import Organiser, spend_on_invitation
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.services.core.setup import Entrant, read_name
from splendor_pbem.store.league_models import Fixture, League, LeagueMember
from splendor_pbem.store.models import Player, new_secret
from splendor_pbem.store.transactions import writing


def organise(
    organiser: Organiser, setup: LeagueSetup, entrants: Sequence[Entrant], now: datetime, own_name: str = ""
) -> str:
    """Gives its id."""
    setup.check_members(entrants)
    organiser.require_may_invite()
    with writing() as session:
        player = locks.lock_player(session, organiser.player_id)
        player.name = player.name or read_name(own_name) or None
        limits.spend(session, limits.NEW_GAMES, player.id, now)
        if sum(entrant.address != player.address for entrant in entrants) > limits.INVITES_FROM_PLAYER.most:
            raise Refusal("league_too_many_invitations", most=limits.INVITES_FROM_PLAYER.most)
        league = _add_league(session, setup, player, now)
        for member in _add_members(session, league, entrants, now):
            _invite(session, organiser, member, now)
        return league.public_id


def organise_as_host(
    setup: LeagueSetup, entrants: Sequence[Entrant], organiser: str | None, now: datetime, *, starts: bool
) -> str:
    """`organiser` is the address of somebody who may then run it on the site. Gives its id."""
    setup.check_members(entrants)
    with writing() as session:
        if owner := players.find_or_add_player(session, organiser, now) if organiser else None:
            owner.is_confirmed = True
        league = _add_league(session, setup, owner, now)
        for member in _add_members(session, league, entrants, now):
            players.refuse_if_blocked(member.player)
            if starts and member.player:
                member.answer, member.player.is_confirmed = "accepted", True
            else:
                _invite(session, None, member, now)
        if starts:
            league_rounds.start(session, league, now)
        return league.public_id


def invite_more(organiser: Organiser, league_id: str, entrants: Sequence[Entrant], now: datetime) -> None:
    """Also those who declined or didn't answer."""
    with writing() as session:
        league = _own_league(session, organiser, league_id, "inviting")
        known = {member.player.address: member for member in league.members if member.player}
        again = [known[each.address] for each in entrants if each.address in known]
        new = list({each.address: each for each in entrants if each.address not in known}.values())
        if len(league.members) + len(new) > MOST_MEMBERS:
            raise Refusal("league_too_many", most=MOST_MEMBERS)
        for member in [each for each in again if each.answer != "accepted"] + _add_members(session, league, new, now):
            _invite(session, organiser, member, now)


def start(organiser: Organiser, league_id: str, now: datetime) -> None:
    with writing() as session:
        league_rounds.start(session, _own_league(session, organiser, league_id, "inviting"), now)


def end(organiser: Organiser | None, league_id: str, now: datetime) -> None:
    with writing() as session:
        league_rounds.end(session, _own_league(session, organiser, league_id, "inviting", "running"), now)


def remove(organiser: Organiser | None, league_id: str, member_id: int, now: datetime) -> None:
    with writing() as session:
        _remove(session, _member(_own_league(session, organiser, league_id, "inviting", "running"), member_id), now)


def replace(organiser: Organiser | None, league_id: str, member_id: int, entrant: Entrant, now: datetime) -> None:
    """The newcomer takes over the place, with its points and its remaining tables."""
    with writing() as session:
        league = _own_league(session, organiser, league_id, "running")
        member = _member(league, member_id)
        if entrant.address is None or member.slot is None:
            raise Refusal("league_no_bots" if entrant.address is None else "no_such_member")
        player = players.find_or_add_player(session, entrant.address, now)
        if (earlier := member_of(session, league, player.id)) and earlier is not member:
            if earlier.slot is not None:
                raise Refusal("league_listed_twice", addresses=player.address)
            session.delete(earlier)
        if member.player is not player:
            _remove(session, member, now)
            member.player, member.name, member.shows_address, member.secret = player, entrant.name, True, new_secret()
        if member.answer != "accepted":
            _invite(session, organiser, member, now)
        league_members.ask_for_check(session, league.id, now)


def rule(organiser: Organiser, league_id: str, fixture_id: int, ruling: str, now: datetime) -> None:
    """`ruling` is the winner's slot, "draw", "void", or "played" to go by the game again. A running game ends."""
    with writing() as session:
        league = _own_league(session, organiser, league_id, "running", "over")
        fixture, before = session.get(Fixture, fixture_id), league.standings
        if fixture is None or fixture.league_id != league.id or len(fixture.slots) < 2:
            raise NotFound("no_such_fixture")
        if ruling == "played":
            game = find_game(session, fixture.game_id) if fixture.game_id else None
            if game is None or game.status != "over":
                raise Refusal("league_game_not_played")
            outcome = league_games.outcome_of(session, fixture, game)
        elif ruling in ("draw", "void", *map(str, fixture.slots)):
            if fixture.game_id:
                league_games.end_game(session, fixture, now)
            playing = [each.slot for each in league.members if is_playing(each) and ruling != "void"]
            places = [1 if ruling == str(slot) else 2 if slot in playing else None for slot in fixture.slots]
            outcome = Outcome("ruled", points_for(places))
        else:
            raise Refusal("no_such_ruling")
        league_games.settle(fixture, outcome)
        league_rounds.update_standings(session, league)
        league_members.ask_for_check(session, league.id, now)
        for member in league.members:
            if member.slot in fixture.slots and member.player_id and is_playing(member):
                mail = LeagueNews(league.public_id, "ruled", fixture.round)
                notify.queue_notification(session, member.player_id, mail, f"league:{new_secret()}", now)
        if league.status == "over" and league.standings != before:
            league_rounds.tell_members(session, league, "final", now)


def appoint(league_id: str, address: str, now: datetime) -> None:
    """For the host: who may run it on the site from now on."""
    with writing() as session:
        league = _own_league(session, None, league_id, "inviting", "running", "over")
        league.organiser = players.find_or_add_player(session, address, now)
        league.organiser.is_confirmed = True


def next_season(organiser: Organiser, league_id: str, now: datetime) -> str:
    """Everyone who stayed to the end is asked again. Gives the new league's id."""
    organiser.require_may_invite()
    with writing() as session:
        league = _own_league(session, organiser, league_id, "over")
        if league.next_season_id and find_league(session, league.next_season_id).status != "cancelled":
            return league.next_season_id
        limits.spend(session, limits.NEW_GAMES, organiser.player_id, now)
        setup = msgspec.structs.replace(setup_of(league), season=setup_of(league).season + 1)
        stayed = [each for each in league.members if is_playing(each)]
        entrants = [Entrant(each.name, each.player.address, None, each.shows_address) for each in stayed if each.player]
        season = _add_league(session, setup, league.organiser, now)
        for member in _add_members(session, season, entrants, now):
            # They have accepted this organiser before, so only the limits on one address hold.
            _invite(session, organiser, member, now, is_known=True)
        league.next_season_id = season.public_id
        return season.public_id


def _add_league(session: Session, setup: LeagueSetup, organiser: Player | None, now: datetime) -> League:
    league = League(public_id=new_games.new_public_id(), created_at=now, setup=msgspec.to_builtins(setup))
    league.organiser = organiser
    session.add(league)
    session.flush()
    league_members.ask_for_check(session, league.id, now)
    return league


def _add_members(session: Session, league: League, entrants: Sequence[Entrant], now: datetime) -> list[LeagueMember]:
    # In one order everywhere, so that two leagues made at once can't wait on each other.
    found = {each: players.find_or_add_player(session, each, now) for each in sorted(e.address or "" for e in entrants)}
    members = [
        LeagueMember(
            player=found[each.address or ""],
            name=each.name,
            shows_address=each.was_typed,
            answer="invited",
            invited_at=now,
        )
        for each in entrants
    ]
    league.members += members
    session.flush()
    return members


def _invite(
    session: Session, organiser: Organiser | None, member: LeagueMember, now: datetime, *, is_known: bool = False
) -> None:
    if organiser and member.player and member.player.id == organiser.player_id:
        member.answer = "accepted"
        return
    if organiser and member.player:
        spend_on_invitation(session, organiser, member.player, now, is_known=is_known)
    league_members.invite(session, member, now)


def _remove(session: Session, member: LeagueMember, now: datetime) -> None:
    if member.player and member.answer == "accepted" and member.player.id != member.league.organiser_id:
        mail = LeagueNews(member.league.public_id, "removed")
        notify.queue_notification(session, member.player.id, mail, f"league:{new_secret()}", now)
    league_members.withdraw(session, member, now)


def _member(league: League, member_id: int) -> LeagueMember:
    if (member := next((each for each in league.members if each.id == member_id), None)) is None:
        raise NotFound("no_such_member")
    return member


def _own_league(session: Session, organiser: Organiser | None, league_id: str, *statuses: str) -> League:
    league = find_league(session, league_id, lock=True)
    if organiser and league.organiser_id != organiser.player_id:
        raise Forbidden("league_not_organiser")
    if league.status not in statuses:
        raise Stale(f"league_is_{league.status}")
    league.changes += 1
    return league
