"""A mail server's pipe."""

import sys

import click

from splendor_pbem.cli.files import read_file
from splendor_pbem.cli.startup import installation
from splendor_pbem.mail.incoming import MAX_BYTES
from splendor_pbem.mail.incoming import ingest as handler
from splendor_pbem.refusals import HostError
from splendor_pbem.wall_clock import utc_now

TRY_AGAIN_LATER = 75


@click.command()
@click.option("--to", default="", help="The envelope recipient.")
def ingest(to: str) -> None:
    """Take one raw mail on standard input. Exit status 75 asks the mail server to try again later."""
    try:
        raw = read_file("-", MAX_BYTES)
        with installation() as settings:
            outcome = handler.ingest(raw, settings, utc_now(), to)
    except (HostError, OSError) as fault:
        # Whatever is wrong here is the host's to fix, and the mail must outlast it.
        click.echo(f"Error: {fault}", err=True)
        sys.exit(TRY_AGAIN_LATER)
    click.echo(f"The mail: {outcome or 'dropped, since it holds no key of ours'}.", err=True)
