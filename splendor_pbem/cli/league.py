"""Commands for leagues."""

import json
from itertools import groupby

import click

from splendor_pbem.addresses import read_address
from splendor_pbem.cli.games import clock_options
from splendor_pbem.cli.startup import installation
from splendor_pbem.refusals import NotFound
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant, read_turn_time
from splendor_pbem.services.leagues import organising, reading
from splendor_pbem.wall_clock import utc_now


@click.group()
def league() -> None:
    """Make, show and manage leagues."""


@league.command("new")
@click.argument("players", nargs=-1, required=True, metavar="PLAYER...")
@click.option("--name", required=True)
@click.option("--table-size", type=int, default=2, show_default=True)
@click.option("--rounds", type=int, help="By default, at tables of 2, until all have met.")
@click.option("--at-once", type=int, default=1, show_default=True, help="How many rounds are open at a time.")
@clock_options
@click.option("--organiser", metavar="ADDRESS", help="Who may run it on the site.")
@click.option("--start", is_flag=True, help="Start now, with no invitations: you vouch for the addresses.")
def new_league(
    players: tuple[str, ...],
    name: str,
    table_size: int,
    rounds: int | None,
    at_once: int,
    turn_time: str,
    on_timeout: str,
    weekends_off: bool,
    no_undo: bool,
    organiser: str | None,
    start: bool,
) -> None:
    """Make a league and print its id. A PLAYER is ada@example.org or "Ada <ada@example.org>"."""
    setup = LeagueSetup(
        name, table_size, rounds, at_once, read_turn_time(turn_time), on_timeout, not no_undo, weekends_off
    )
    entrants, address = list(map(read_entrant, players)), organiser and read_address(organiser)
    setup.check_members(entrants)
    with installation(create=True) as settings:
        click.echo(organising.organise_as_host(setup, entrants, address, utc_now(), starts=start))
    for warning in settings.warnings:
        click.echo(warning, err=True)


@league.command()
@click.argument("league_id", metavar="ID")
@click.option("--json", "as_json", is_flag=True, help="Also the whole schedule, as JSON.")
def show(league_id: str, as_json: bool) -> None:
    """Print a league's standings: place, address, points and games."""
    with installation() as settings:
        view, pairings = reading.whole_league(league_id)
    standings = [
        {"player": entry.address, "place": row.place, "points": json.loads(f"{row.points:g}"), "played": row.played}
        for row, entry in view.standings
    ]
    if as_json:
        rounds = [
            [{"players": [entry.address for entry in table.members], "game": table.game_id} for table in tables]
            for _, tables in groupby(pairings, lambda table: table.round)
        ]
        click.echo(json.dumps({"status": view.status, "rounds": rounds, "standings": standings}))
        return
    click.echo(f"{view.name}: {view.status}, {settings.url}/leagues/{view.id}", err=True)
    for row in standings:
        click.echo(f"{row['place']}\t{row['player'] or '-'}\t{row['points']}\t{row['played']}")


@league.command("list")
def list_leagues() -> None:
    """List leagues: id, status, rounds ended, rounds and name."""
    with installation():
        for each in reading.all_leagues():
            click.echo(f"{each.id}\t{each.status}\t{each.rounds_ended}\t{each.rounds}\t{each.name}")


@league.command()
@click.argument("league_id", metavar="ID")
@click.argument("address")
@click.option("--replacement", metavar="PLAYER", help="Invite them to take over the place.")
def withdraw(league_id: str, address: str, replacement: str | None) -> None:
    """Withdraw a member. Their running games are resigned."""
    with installation():
        members = {entry.address: entry.id for entry in reading.whole_league(league_id)[0].members}
        if (member_id := members.get(read_address(address))) is None:
            raise NotFound("no_such_member")
        if replacement:
            organising.replace(None, league_id, member_id, read_entrant(replacement), utc_now())
        else:
            organising.remove(None, league_id, member_id, utc_now())


@league.command("organiser")
@click.argument("league_id", metavar="ID")
@click.argument("address")
def appoint(league_id: str, address: str) -> None:
    """Let ADDRESS run a league on the site, in place of its organiser."""
    with installation():
        organising.appoint(league_id, read_address(address), utc_now())


@league.command("end")
@click.argument("league_id", metavar="ID")
def end_league(league_id: str) -> None:
    """End a league now. Its running games end with no score."""
    with installation():
        organising.end(None, league_id, utc_now())
