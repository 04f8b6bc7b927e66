"""`splendor-pbem review`: review the records of finished games, with no database."""

import json
from collections.abc import Iterator

import click

from splendor_pbem.board.lessons import reasons_in_words
from splendor_pbem.cli.files import FILE
from splendor_pbem.cli.record_answers import answer_each, names_in
from splendor_pbem.review import turning_points
from splendor_pbem.review.report import GRADES, Review, review_to_json
from splendor_pbem.rules import Replay, write_move


@click.command()
@click.argument("file", type=FILE)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each record.")
def review(file: str, as_json: bool) -> None:
    """Grade the moves of each finished game in FILE, and name its turning points.

    FILE holds one record, or one record a line. Give - to read standard input.
    """

    def answer(game: Replay, title: str) -> str:
        made = turning_points.review(game)
        return json.dumps(review_to_json(game, made)) if as_json else "\n".join([title, *_lines(game, made), ""])

    answer_each(file, answer, as_json=as_json, ended_only=True)


def _lines(game: Replay, made: Review) -> Iterator[str]:
    names = names_in(game)
    for seat, name in enumerate(names):
        if (accuracy := made.accuracy(seat)) is not None:
            grades = ", ".join(f"{grade} {made.count(seat, grade)}" for grade in GRADES)
            yield f"  {name}: {accuracy:.0%} accurate ({grades})"
    for point in made.turning_points:
        played = write_move(game.record.turns[point.turn - 1].move, game.positions[point.turn - 1])
        change = f"{names[point.seat]} went from {point.before:.0%} to {point.after:.0%}"
        yield f"\nTurn {point.turn}, {point.cause}: {change}."
        yield f"  Played: {played}"
        if point.better:
            yield f"  Better: {point.better}"
        yield f"  {reasons_in_words((*point.reasons, *point.luck_reasons), names, bool(point.better))}"
