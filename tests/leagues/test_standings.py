import pytest

from splendor_pbem.leagues.standings import Outcome, points_for, standings


@pytest.mark.parametrize(
    ("places", "points"),
    [
        ([1, 2], (3, 0)),
        ([1, 1], (1.5, 1.5)),
        ([3, 1, 2], (0, 3, 1.5)),
        ([1, 2, 2, 4], (3, 1.5, 1.5, 0)),
        ([None, 2], (0, 3)),
        ([None, 3, 2], (0, 1.5, 3)),
        ([None, None], (0, 0)),
        ([1], (1.5,)),
    ],
)
def test_points(places, points):
    assert points_for(places) == points


def won(winner, loser, scores=(15, 10)):
    return (winner, loser), Outcome("played", (3, 0), scores)


def places(members, *outcomes):
    return {row.slot: row.place for row in standings(members, outcomes)}


def test_the_game_between_those_who_are_level_comes_before_the_games_own_points():
    assert places(4, won(0, 1), won(1, 2, (20, 0)), won(2, 3), won(2, 0))[0] == 2


def test_then_the_games_own_points_decide_and_what_is_still_level_shares_a_place():
    assert places(4, won(0, 1, (15, 9)), won(2, 3, (16, 9))) == {2: 1, 0: 2, 1: 3, 3: 3}
