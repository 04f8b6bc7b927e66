"""The splendor-pbem command. Each subcommand is loaded only when it is called, so that it starts quickly."""

import sys
from importlib import import_module
from typing import Any

import click

from splendor_pbem.refusals import HostError, Refusal

#: Each command's module, and its line in the help.
COMMANDS = {
    "serve": ("serve", "Serve the site, and run the jobs."),
    "doctor": ("doctor", "Check the settings, database and mail, and say how to fix them."),
    "migrate": ("database", "Bring the database to the current schema."),
    "new": ("games", "Make a game and print its id."),
    "league": ("league", "Make, show and manage leagues."),
    "export": ("games", "Print a game's whole record."),
    "import": ("games", "Store the records of ended games, to be replayed."),
    "replay": ("replay", "Referee game records, with no database."),
    "review": ("review", "Grade the moves of finished games, with no database."),
    "suggest": ("suggest", "Ask a bot for the next move of each record."),
    "ingest": ("ingest", "Take one incoming mail from a mail server's pipe."),
    "check": ("database", "Rebuild every game from its events and compare."),
    "backup": ("database", "Copy the whole database to a file."),
    "restore": ("database", "Bring the database back from a backup."),
    "games": ("admin", "List games."),
    "end": ("admin", "End a game with no score."),
    "stuck": ("admin", "List the mail that has not left."),
    "retry": ("admin", "Try stuck mail again now."),
    "readdress": ("admin", "Move a player to another address."),
    "token": ("admin", "Print a new personal token for a player."),
    "block": ("admin", "Block an address."),
    "unblock": ("admin", "Let a blocked address back in."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        offered = vars(import_module(f"splendor_pbem.cli.{COMMANDS[cmd_name][0]}")).values()
        return next(each for each in offered if isinstance(each, click.Command) and each.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        if hasattr(sys.stdout, "reconfigure"):
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except (Refusal, HostError) as refusal:
            raise click.ClickException(str(refusal)) from None
        except BrokenPipeError:
            raise
        except OSError as fault:
            raise click.ClickException(f"{fault.filename or 'Input or output'}: {fault.strerror or fault}.") from None


@click.group("splendor-pbem", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="splendor-pbem")
def main() -> None:
    """Splendor, played by email. Settings come from the environment or a .env file."""
