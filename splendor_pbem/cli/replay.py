"""`splendor-pbem replay`: referee records, with no database."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

import click

from splendor_pbem.board.scene import Scene
from splendor_pbem.board.story import story_of
from splendor_pbem.cli.files import FILE
from splendor_pbem.cli.record_answers import answer_each, names_in
from splendor_pbem.i18n import all_of
from splendor_pbem.rules import Position, Replay, write_move
from splendor_pbem.rules.records import Json, result_to_json
from splendor_pbem.table.decide import start
from splendor_pbem.table.events import Left, Moved
from splendor_pbem.table.evolve import replay_events
from splendor_pbem.table.records import events_of
from splendor_pbem.table.view import view
from splendor_pbem.text import counted

# A record holds no times, and nothing that is printed shows one.
_ANY_TIME = datetime.fromtimestamp(0, UTC)


@click.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each record.")
def replay(file: str, as_json: bool) -> None:
    """Referee each record in FILE, and tell its game.

    FILE holds one record, or one record a line. Give - to read standard input.
    """

    def answer(game: Replay, title: str) -> str:
        return json.dumps(_as_json(game)) if as_json else _as_text(game, title)

    answer_each(file, answer, as_json=as_json)


def _as_json(game: Replay) -> Json:
    positions = [_after(turn.seat, each) for turn, each in zip(game.record.turns, game.positions[1:], strict=True)]
    return {"name": game.record.name, "positions": positions, "result": result_to_json(game.result)}


def _after(seat: int, position: Position) -> Json:
    return {
        "bank": position.bank._asdict(),
        "market": sorted(card.id for card in position.market if card),
        "nobles": sorted(noble.id for noble in position.nobles),
        "tokens": position.hands[seat].tokens._asdict(),
        "points": position.hands[seat].points,
    }


def _as_text(game: Replay, title: str) -> str:
    names = names_in(game)
    return "\n".join([f"{title}: {all_of(names)}", "", *_turns(game, names), "", *_standings(game, names), ""])


def _turns(game: Replay, names: tuple[str, ...]) -> Iterator[str]:
    events = [start(game.record.deal, (None,) * len(names), None, "stand-in"), *events_of(game.record)]
    for event, table in replay_events((event, _ANY_TIME) for event in events):
        if isinstance(event, Left):
            yield f"      {names[event.seat]} {event.why}."
        elif isinstance(event, Moved):
            played = table.recent[-1]
            story = story_of(played, Scene("", game.record.name, names, view(table, None, game_over=True)))
            before, points = game.positions[played.turn - 1], table.position.hands[event.seat].points
            score = f" Now on {counted(points, 'point')}." if points != before.hand.points else ""
            yield f"{played.turn:>4}. {story.told()}{score} [{write_move(played.move, before)}]"


def _standings(game: Replay, names: tuple[str, ...]) -> Iterator[str]:
    last = game.positions[-1]
    if game.result:
        winners = [names[seat] for seat in game.result.winners]
        yield f"{all_of(winners)} {'won' if len(winners) == 1 else 'share the win'}."
    elif game.ended:
        yield "The game ended with no score."
    else:
        yield f"The game is not over: it is {names[last.mover]}’s turn."
    result = game.result or last.result()
    for place, seat in sorted(zip(result.places, range(len(names)), strict=True)):
        rank = f"{place:>4}." if game.result else " " * 5
        yield f"{rank} {names[seat]}: {counted(result.points[seat], 'point')}, {counted(result.cards[seat], 'card')}"
