"""Commands with which the host looks at games and mail, and fixes things. Lists have tabs between their columns."""

import click

from splendor_pbem.cli.startup import installation
from splendor_pbem.services.accounts import tokens
from splendor_pbem.services.admin import repairs
from splendor_pbem.services.inbound import mailbox
from splendor_pbem.text import counted
from splendor_pbem.wall_clock import utc_now

_TIME = "%Y-%m-%dT%H:%MZ"


@click.command()
@click.option("--all", "ended_too", is_flag=True, help="Also those that have ended or were cancelled.")
@click.option("--player", metavar="ADDRESS", help="Only this player's.")
def games(ended_too: bool, player: str | None) -> None:
    """List the open games, the oldest first: id, status, turn, name and seats."""
    count = 0
    with installation():
        for game in repairs.list_games(ended_too=ended_too, address=player):
            click.echo("\t".join(map(str, game)))
            count += 1
    click.echo(f"{counted(count, 'game' if ended_too else 'open game')}.", err=True)


@click.command()
@click.option("--incoming", is_flag=True, help="List the replies that could not be read instead: id, time and cause.")
def stuck(incoming: bool) -> None:
    """List the mail that has not left: id, kind, address, since when, attempts and cause."""
    count = 0
    with installation():
        set_aside = mailbox.mail_set_aside()
        if incoming:
            for each in set_aside:
                click.echo(f"{each.id}\t{each.at:{_TIME}}\t{each.reason}")
        else:
            for mail in repairs.stuck_mail(utc_now()):
                cause = mail.error or "No sender has come for it. Is the server, or a worker, running?"
                click.echo(
                    f"{mail.id}\t{mail.kind}\t{mail.address}\t{mail.queued_at:{_TIME}}\t{mail.attempts}\t{cause}"
                )
                count += 1
            click.echo(f"{counted(count, 'mail')} stuck.", err=True)
    if set_aside or incoming:
        click.echo(
            f"{counted(len(set_aside), 'incoming mail')} set aside{'' if incoming else ': see --incoming'}.", err=True
        )


@click.command()
@click.argument("ids", nargs=-1, type=click.IntRange(1, 2**63 - 1), metavar="[ID]...")
def retry(ids: tuple[int, ...]) -> None:
    """Try stuck mail again now: these, or all of it."""
    with installation():
        count = repairs.retry_mail(ids, utc_now())
    click.echo(f"{counted(count, 'mail')} will be tried again now.", err=True)


@click.command()
@click.argument("old")
@click.argument("new")
def readdress(old: str, new: str) -> None:
    """Move a player from the address OLD to NEW, with all their games.

    Be sure that NEW is theirs: it gets their account. Links that went to OLD stop working.
    """
    with installation():
        gets_mail = repairs.readdress(old, new, utc_now())
    sequel = "Each open game sends it a mail." if gets_mail else "They have stopped our mail, so tell them yourself."
    click.echo(f"The address is changed. {sequel}", err=True)


@click.command()
@click.argument("address")
def token(address: str) -> None:
    """Print a new personal token, with which a program plays for ADDRESS through the API."""
    with installation():
        click.echo(tokens.make_token_as_host(address, utc_now()))


@click.command()
@click.argument("address", required=False)
def block(address: str | None) -> None:
    """Block ADDRESS: it gets no mail and can't sign in, and the stand-in plays its seats.

    With no ADDRESS, list those that are blocked.
    """
    with installation():
        if address is None:
            for each in repairs.blocked_addresses():
                click.echo(each)
        else:
            click.echo(f"Blocked. The stand-in keeps {counted(repairs.block(address, utc_now()), 'seat')}.", err=True)


@click.command()
@click.argument("address")
def unblock(address: str) -> None:
    """Let ADDRESS sign in and get mail again."""
    with installation():
        repairs.unblock(address)
    click.echo("Unblocked. They can sign in and take their seats back.", err=True)


@click.command()
@click.argument("game")
def end(game: str) -> None:
    """End GAME with no score, or cancel it if it has not started. Its players are told."""
    with installation():
        repairs.end_game(game, utc_now())
    click.echo("The game has ended, and its players are being told.", err=True)
