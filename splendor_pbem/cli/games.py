"""Commands that make games and take them out."""

import json
from collections.abc import Callable

import click
from msgspec.structs import replace

from splendor_pbem.cli.files import FILE, read_file
from splendor_pbem.cli.progress import Progress
from splendor_pbem.cli.startup import installation
from splendor_pbem.refusals import HostError
from splendor_pbem.rules import BrokenRecord, Deal
from splendor_pbem.rules.files import documents
from splendor_pbem.rules.records import deal_from_json
from splendor_pbem.services.core.new_games import random_name
from splendor_pbem.services.core.setup import TIMEOUT_POLICIES, Setup, read_entrant, read_turn_time
from splendor_pbem.services.history import records
from splendor_pbem.services.lobby import host_games
from splendor_pbem.wall_clock import utc_now


def clock_options(command: Callable[..., None]) -> Callable[..., None]:
    """What a game and a league both choose."""
    for option in (
        click.option("--no-undo", is_flag=True, help="Nobody can take a move back."),
        click.option("--weekends-off", is_flag=True, help="No clock runs on Saturday and Sunday."),
        click.option("--on-timeout", type=click.Choice(TIMEOUT_POLICIES), default="stand-in", show_default=True),
        click.option("--turn-time", default="2d", show_default=True, help="Such as 12h or 3d, or none."),
    ):
        command = option(command)
    return command


@click.command()
@click.argument("players", nargs=-1, required=True, metavar="PLAYER...")
@click.option("--name", default="", help="The game's name.")
@clock_options
@click.option("--start", is_flag=True, help="Start now, with no invitations: you vouch for the addresses.")
@click.option("--deal", type=FILE, help="Use the decks and nobles of this record.")
def new(
    players: tuple[str, ...],
    name: str,
    turn_time: str,
    on_timeout: str,
    weekends_off: bool,
    no_undo: bool,
    start: bool,
    deal: str | None,
) -> None:
    """Make a game and print its id.

    A PLAYER is ada@example.org, "Ada <ada@example.org>" or bot:LEVEL. Give them in seat order, youngest first.
    """
    entrants = tuple(map(read_entrant, players))
    setup = Setup(
        entrants,
        name,
        read_turn_time(turn_time),
        on_timeout,
        _read_deal(deal) if deal else None,
        allows_undo=not no_undo,
        weekends_off=weekends_off,
    )
    with installation(create=True) as settings:
        setup = replace(setup, name=setup.name or random_name(settings.language(None)))
        click.echo((host_games.start_game if start else host_games.invite_all)(setup, utc_now()))
    for warning in settings.warnings:
        click.echo(warning, err=True)


@click.command()
@click.argument("game")
def export(game: str) -> None:
    """Print the whole record of GAME, finished or not, on one line."""
    with installation():
        click.echo(json.dumps(records.export_record(game, for_host=True)))


@click.command("import")
@click.argument("file", type=FILE)
def import_records(file: str) -> None:
    """Store the ended games in FILE, to be replayed, and print one id a line.

    FILE holds one record, or one record a line. If any is broken, none is stored.
    """
    found = enumerate(documents(read_file(file)), 1)
    ended = [records.referee(document, number) for number, document in Progress("Refereed").over(found)]
    with installation(create=True):
        for game in Progress("Stored").over(ended, len(ended)):
            click.echo(records.import_game(game, utc_now()))


def _read_deal(file: str) -> Deal:
    try:
        first, *others = documents(read_file(file))
        if others:
            raise HostError(f"--deal: The file holds {len(others) + 1} records, and a game needs one.")
        if isinstance(first, BrokenRecord):
            raise first
        return deal_from_json(first)
    except BrokenRecord as fault:
        raise HostError(f"--deal: {fault}") from None
