"""What each table's outcome is worth, and the standings that follow."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations

from msgspec import Struct

#: For coming first at a table. The last gets none, and the places between are evenly spaced.
WIN = 3
#: A player who left more of their moves to the stand-in than both of these counts as absent.
MOST_STAND_IN_MOVES, MOST_STAND_IN_SHARE = 2, 0.25


class Outcome(Struct, frozen=True, omit_defaults=True):
    """How one table came out. Each tuple is in the table's order of slots."""

    #: "played", "agreed" (to end with no score), "ruled", "walkover", "bye" or "void".
    how: str
    points: tuple[float, ...]
    #: Those of the game itself, if it was scored.
    scores: tuple[int, ...] = ()
    #: The slots that earned nothing for being absent.
    absent: tuple[int, ...] = ()


class Standing(Struct, array_like=True):
    slot: int
    place: int = 1
    points: float = 0
    played: int = 0
    wins: int = 0
    score: int = 0


def points_for(places: Sequence[int | None]) -> tuple[float, ...]:
    """Lower is better, and equal places share. None is somebody absent, who gets nothing and is behind everyone."""
    if len(places) == 1:
        return (0 if places[0] is None else WIN / 2,)

    def beaten(place: int) -> float:
        return sum(1 if other is None or place < other else (place == other) / 2 for other in places) - 1 / 2

    return tuple(0 if place is None else WIN * beaten(place) / (len(places) - 1) for place in places)


def standings(members: int, outcomes: Iterable[tuple[Sequence[int], Outcome]]) -> list[Standing]:
    """Best first: by points, then results among those who are level, then wins, then the games' own points."""
    rows, ahead = [Standing(slot) for slot in range(members)], defaultdict[tuple[int, int], int](int)
    for slots, outcome in outcomes:
        for seat, slot in enumerate(slots):
            row = rows[slot]
            row.points += outcome.points[seat]
            row.wins += outcome.points[seat] == WIN
            row.score += outcome.scores[seat] if outcome.scores and slot not in outcome.absent else 0
            row.played += outcome.how in ("played", "agreed", "ruled")
        for (one, own), (other, theirs) in permutations(zip(slots, outcome.points, strict=True), 2):
            ahead[one, other] += (own > theirs) - (own < theirs)
    level = defaultdict(list)
    for row in rows:
        level[row.points].append(row.slot)
    keys = [
        (row.points, sum(ahead.get((row.slot, other), 0) for other in level[row.points]), row.wins, row.score)
        for row in rows
    ]
    for row in rows:
        row.place = 1 + sum(key > keys[row.slot] for key in keys)
    return sorted(rows, key=lambda row: row.place)
