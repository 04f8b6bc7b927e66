"""Who sits with whom in each round, and in which order."""

from itertools import accumulate, pairwise, permutations
from random import Random

#: Each table's slots in seat order. Somebody alone has a bye.
Round = list[tuple[int, ...]]

_SWAPS_A_MEMBER, _MOST_SWAPS = 60, 8000
_MOST_DRAWS, _SEATS_DRAWN = 20, 1000
_MOST_USUAL_ROUNDS = 10


def usual_rounds(members: int, table_size: int) -> int:
    """At tables of two, until all have met."""
    if table_size == 2:
        return members - 1 + members % 2
    return min(_MOST_USUAL_ROUNDS, -(-(members - 1) // (table_size - 1)))


def schedule(members: int, table_size: int, rounds: int, random: Random) -> list[Round]:
    if table_size == 2:
        return [_pairs(members, number) for number in range(rounds)]
    # A round that is best by itself can spoil the next, so a small league is drawn several times.
    draws = [
        _Draw(members, table_size, random) for _ in range(min(_MOST_DRAWS, 1 + _SEATS_DRAWN // (members * rounds)))
    ]
    drawn = [([draw.next_round() for _ in range(rounds)], draw.met) for draw in draws]
    return min(drawn, key=lambda each: sum(count * count for row in each[1] for count in row))[0]


def _pairs(members: int, number: int) -> Round:
    """A round robin by the circle method. Once all have met, they meet again with the seats swapped."""
    circle = usual_rounds(members, 2)
    cycle, middle = divmod(number, circle)
    pairs = [((middle + step) % circle, (middle - step) % circle) for step in range(1, circle // 2 + 1)]
    tables: Round = [pair[:: -1 if (step + cycle) % 2 else 1] for step, pair in enumerate(pairs)]
    return [*tables, (middle,) if members % 2 else (middle, circle)[:: -1 if (middle + cycle) % 2 else 1]]


class _Draw:
    """Tables of three or four, a round at a time, so that few people meet twice."""

    def __init__(self, members: int, table_size: int, random: Random) -> None:
        self.random, self.slots, self.sizes = random, list(range(members)), _sizes(members, table_size)
        self.met = [[0] * members for _ in self.slots]
        self.byes, self.firsts, self.seat_sum = [0] * members, [0] * members, [0] * members

    def next_round(self) -> Round:
        self.random.shuffle(self.slots)
        order = sorted(self.slots, key=lambda slot: -self.byes[slot])
        tables = [order[start:end] for start, end in pairwise(accumulate(self.sizes, initial=0))]
        self._swap_to_avoid_repeats(tables)
        for slot in (resting := order[sum(self.sizes) :]):
            self.byes[slot] += 1
        return [*map(self._seated, tables), *((slot,) for slot in resting)]

    def _swap_to_avoid_repeats(self, tables: list[list[int]]) -> None:
        met, choice = self.met, self.random.choice
        repeats = sum(met[one][other] for table in tables for one, other in permutations(table, 2)) // 2
        for _ in range(min(_MOST_SWAPS, _SWAPS_A_MEMBER * len(met)) if len(tables) > 1 else 0):
            if not repeats:
                return
            here, there = choice(tables), choice(tables)
            if here is not there:
                one, other = choice(here), choice(there)
                change = sum(met[other][each] - met[one][each] for each in here if each != one)
                change += sum(met[one][each] - met[other][each] for each in there if each != other)
                if change <= 0:
                    here[here.index(one)], there[there.index(other)], repeats = other, one, repeats + change

    def _seated(self, table: list[int]) -> tuple[int, ...]:
        first = min(table, key=lambda slot: (self.firsts[slot], -self.seat_sum[slot]))
        seated = (first, *sorted((slot for slot in table if slot != first), key=lambda slot: -self.seat_sum[slot]))
        self.firsts[first] += 1
        for seat, slot in enumerate(seated):
            self.seat_sum[slot] += seat
        for one, other in permutations(table, 2):
            self.met[one][other] += 1
        return seated


def _sizes(members: int, table_size: int) -> list[int]:
    """Tables of three make up for a number that four doesn't divide. Whoever is then left over has a bye."""
    full, left = divmod(members, table_size)
    short = -left % 4
    if table_size == 4 and left and full + 1 >= short:
        return [4] * (full + 1 - short) + [3] * short
    return [table_size] * full
