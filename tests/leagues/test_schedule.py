from collections import Counter
from itertools import combinations
from random import Random

import pytest

from splendor_pbem.leagues.schedule import schedule, usual_rounds


def tables_of(rounds):
    return [table for tables in rounds for table in tables]


def meetings(rounds):
    return Counter(pair for table in tables_of(rounds) for pair in combinations(sorted(table), 2))


def spread(counts, members):
    return max(counts[slot] for slot in range(members)) - min(counts[slot] for slot in range(members))


@pytest.mark.parametrize("members", [*range(2, 15), 41, 200])
def test_at_tables_of_two_all_meet_once_with_even_first_seats_and_byes(members):
    rounds = schedule(members, 2, usual_rounds(members, 2), Random(1))

    assert meetings(rounds) == Counter(combinations(range(members), 2))
    assert all(sorted(sum(tables, ())) == list(range(members)) for tables in rounds)
    assert spread(Counter(table[0] for table in tables_of(rounds) if len(table) > 1), members) <= 1


@pytest.mark.parametrize("members", [4, 5])
def test_a_second_cycle_swaps_the_seats(members):
    games = [table for table in tables_of(schedule(members, 2, 2 * usual_rounds(members, 2), Random(1))) if table[1:]]

    assert len(set(games)) == len(games) == members * (members - 1)


@pytest.mark.parametrize(
    ("members", "size"), [(3, 3), (5, 3), (7, 3), (4, 4), (5, 4), (6, 4), (9, 4), (10, 4), (23, 4)]
)
def test_larger_tables_seat_everyone_and_share_out_first_seats_and_byes(members, size):
    rounds = schedule(members, size, 6, Random(members))

    assert all(sorted(sum(tables, ())) == list(range(members)) for tables in rounds)
    assert {len(table) for table in tables_of(rounds)} <= {1, 3, size}
    assert spread(Counter(table[0] for table in tables_of(rounds) if len(table) == 1), members) <= 1
    assert spread(Counter(table[0] for table in tables_of(rounds) if len(table) > 1), members) <= 2


@pytest.mark.parametrize(
    ("members", "size", "rounds", "most"), [(10, 4, 4, 7), (24, 4, 4, 0), (200, 4, 10, 0), (15, 3, 4, 0)]
)
def test_few_people_meet_twice(members, size, rounds, most):
    met = meetings(schedule(members, size, rounds, Random(1)))

    assert met.total() - len(met) <= most
