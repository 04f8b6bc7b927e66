"""Named positions, and a loader for replies typed in them. The rows of the CSV files are model-labelled.

`play` must be played outright, `understand` played or proposed, and `none` never played.
"""

import csv
from pathlib import Path
from typing import NamedTuple

from splendor_pbem.rules import IllegalMove, Move, Position, checked, new_game, play, read_move
from splendor_pbem.typed import read_typed

PHRASINGS = Path(__file__).with_name("phrasings.csv")
FILES = sorted(PHRASINGS.parent.glob("*.csv"))


class Row(NamedTuple):
    position: Position
    text: str
    expect: str
    wanted: Move | None
    language: str = "en"


def view_after(players, seed, moves=""):
    position = new_game(players, seed)
    for text in moves.split(",") if moves else ():
        position = play(position, read_move(" ".join(text.split()), position))
    return position.seen_by(position.mover)


POSITIONS = {
    "opening": view_after(2, 11),
    # 1A, 1C and 1D are affordable.
    "early": view_after(
        3,
        1524,
        """reserve 1d, take blue red black, reserve 1a, take white blue red, take white green red,
        take white green red, buy 1b""",
    ),
    # Any take needs a return. The three affordable cards are all green.
    "nine-tokens": view_after(
        2,
        657,
        """take 2 green, take white green black, take blue green red, reserve 2d, take blue red black,
        take blue red black, reserve 1a, buy 1a""",
    ),
    # Three reserved cards, of which the first two are affordable.
    "reserved": view_after(
        2,
        329,
        """take white green black, take white green red, reserve 1d, take white blue red, take blue red black,
        take green red black, reserve 1d, take white blue black return 1 red 1 black, reserve 1b, buy 1b,
        take white green red return 1 red 1 black, reserve 2b, buy 1c, take blue green red return 1 red, buy r3,
        reserve 3d return 1 red, reserve 2c, buy 1b""",
    ),
    # The bank has only white, green and gold.
    "empty-piles": view_after(
        3,
        427,
        """take 2 red, take white red black, reserve 2a, take 2 blue, take blue red black, take blue green black,
        take blue green black, take green red black""",
    ),
    # Bonuses bring 1A, 1B, 1C, 2A, 2D and the one reserved card within reach.
    "four-players": view_after(
        4,
        966,
        """reserve 3c, take white red black, take white red black, take white green black, reserve 1b,
        take white blue black, take white blue black, take 2 green, take green red black, take white blue black,
        take blue green red, take white blue red, buy 1c, take blue green black return 2 blue, buy 1b,
        take blue green red return 1 red, take green red black, buy 1c, take blue green black, buy 1c,
        take white blue red, buy 1c, take 2 red, take blue red black, buy 1a, take 2 white, buy 1b, take 2 blue,
        take white green black, take white blue red, take blue red black, reserve 2d return 1 black, take blue black,
        buy 1a, buy 1a, buy 1a, buy r2, take white red black, buy 1a, buy 1a, take blue green red, buy 1d, reserve 1b,
        buy 1d, buy 1a, take white green red""",
    ),
}


def load(path: Path | str = PHRASINGS) -> list[Row]:
    """Each wanted move is complete, with the usual payment. A name like x-de.csv gives the language."""
    rows, ending = [], Path(path).stem.rpartition("-")[2]
    language = ending if len(ending) == 2 else "en"
    with open(path, encoding="utf-8", newline="") as file:
        for line in csv.DictReader(file):
            position = POSITIONS[line["position"]]
            wanted = checked(position, read_move(line["move"], position)) if line["move"] else None
            rows.append(Row(position, line["text"], line["expect"], wanted, language))
    return rows


class Trial(NamedTuple):
    row: Row
    played: Move | None
    proposed: Move | None

    @property
    def is_right(self) -> bool:
        may_propose = self.row.expect == "understand"
        return (self.played or (self.proposed if may_propose else None)) == self.row.wanted


class Marks(NamedTuple):
    wrong: int
    played: int
    clear: int
    understood: int
    rough: int


def tried(row: Row) -> Trial:
    """A move that the rules refuse is neither played nor proposed."""

    def if_legal(move):
        try:
            return move and checked(row.position, move)
        except IllegalMove:
            return None

    reading = read_typed(row.text, row.position, language=row.language)
    return Trial(row, if_legal(reading.move), if_legal(reading.proposal))


def marks(trials: list[Trial]) -> Marks:
    clear, rough = ([each.is_right for each in trials if each.row.expect == kind] for kind in ("play", "understand"))
    wrong = sum(each.played is not None and not each.is_right for each in trials)
    return Marks(wrong, sum(clear), len(clear), sum(rough), len(rough))
