"""What the commands that answer records, with no database, have in common."""

import json
from collections.abc import Callable

import click

from splendor_pbem.cli.files import read_file
from splendor_pbem.rules import BrokenRecord, Replay
from splendor_pbem.rules.files import documents, replay_document
from splendor_pbem.rules.records import Json, name_in


def answer_each(file: str, answer: Callable[[Replay, str], str], *, as_json: bool, ended_only: bool = False) -> None:
    """`answer` gets a game and its title. A broken record holds up no other, but makes the exit status 1."""
    all_answered = True
    for number, document in enumerate(documents(read_file(file)), 1):
        name = name_in(document)
        title = name or f"Record {number}"
        try:
            game = replay_document(document)
            if ended_only and not game.ended:
                raise BrokenRecord("record_unfinished", next=game.positions[-1].turn)
        except BrokenRecord as fault:
            all_answered = False
            click.echo(json.dumps(error_to_json(name, fault)) if as_json else f"{title}: {fault}", err=not as_json)
        else:
            click.echo(answer(game, title))
    if not all_answered:
        raise SystemExit(1)


def error_to_json(name: str, fault: BrokenRecord) -> Json:
    return {"name": name, "error": {"turn": fault.turn, "message": fault.reason}}


def names_in(game: Replay) -> tuple[str, ...]:
    """The record's names, if they tell the players apart."""
    names, players = game.record.names, game.record.deal.players
    if not all(names) or len(set(names)) != players:
        return tuple(f"Player {seat + 1}" for seat in range(players))
    return names
