"""`splendor-pbem suggest`: a bot's next move for each record on standard input, with no database."""

import codecs
import json
import sys
from collections.abc import Iterator
from typing import BinaryIO

import click

from splendor_pbem import bots
from splendor_pbem.cli.record_answers import error_to_json
from splendor_pbem.refusals import HostError
from splendor_pbem.rules import BrokenRecord, move_to_json
from splendor_pbem.rules.files import MAX_RECORD_CHARACTERS, document_on_line, replay_document
from splendor_pbem.rules.records import name_in

# A character takes four bytes at most, so a line that is cut here is already too long to be a record.
_LONGEST_LINE = 4 * (MAX_RECORD_CHARACTERS + 2)


@click.command()
@click.option("--bot", "level", type=click.Choice(bots.LEVELS), default="hard", show_default=True, help="Who plays.")
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed and record give the same move.")
def suggest(level: str, seed: int) -> None:
    """Answer each record on standard input with the move that a bot plays next.

    Give one record a line. Each gets one line of JSON at once: the move, or an error if the record is broken or its
    game is over.
    """
    if sys.stdin is None:
        raise HostError("Standard input is closed.")
    all_answered = True
    for number, line in _non_blank_lines(sys.stdin.buffer):
        document = None
        try:
            document = document_on_line(line, number)
            if (game := replay_document(document)).ended:
                raise BrokenRecord("file_game_over")
            answer = move_to_json(bots.choose(level, game.positions[-1], seed))
        except BrokenRecord as fault:
            all_answered = False
            answer = error_to_json(name_in(document), fault)
        click.echo(json.dumps(answer))
    if not all_answered:
        raise SystemExit(1)


def _non_blank_lines(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    """Each line with its number, as soon as it has come."""
    for number, line in enumerate(iter(lambda: stream.readline(_LONGEST_LINE), b""), 1):
        if number == 1 and line.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)):
            raise HostError("Standard input is UTF-16 or UTF-32. Send the records as UTF-8.")
        rest = line
        while len(rest) == _LONGEST_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(_LONGEST_LINE)
        if line.removeprefix(codecs.BOM_UTF8).strip(b" \t\r\n\x1a"):
            yield number, line
