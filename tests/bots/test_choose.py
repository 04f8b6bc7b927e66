from random import Random

import pytest

from splendor_pbem.bots import LEVELS, choose
from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import CARDS, PASS, Gems, Hand, apply, checked, legal_moves, new_game, play
from tests.support.positions import a_position, a_random_game, a_stuck_position, cards, with_other_hidden_cards
from tests.support.scenes import eager_move

THINKERS = ["medium", "hard", pytest.param("master", marks=pytest.mark.slow)]


def played_out(position, levels, seed):
    while not position.over:
        assert position.round < 60
        move = choose(levels[position.mover], position, seed)
        assert checked(position, move) == move
        position = play(position, move)
    return position


def test_the_levels_run_from_weakest_to_strongest():
    assert LEVELS == ("easy", "medium", "hard", "master")


@pytest.mark.parametrize("level", ["easy", "medium"])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("seed", range(3))
def test_bots_finish_their_games_with_complete_legal_moves(level, players, seed):
    assert played_out(new_game(players, seed), [level] * players, seed).goal_reached


@pytest.mark.slow
@pytest.mark.parametrize(("players", "seat"), [(2, 0), (2, 1), (3, 1), (4, 3)])
def test_hard_beats_a_table_of_medium_bots(players, seat):
    levels = ["hard" if each == seat else "medium" for each in range(players)]
    assert played_out(new_game(players, 1), levels, 1).result().winners == (seat,)


@pytest.mark.slow
@pytest.mark.parametrize(("players", "seat"), [(2, 1), (3, 0), (4, 2)])
def test_master_beats_a_table_of_medium_bots_with_a_tenth_of_its_work(monkeypatch, players, seat):
    monkeypatch.setattr("splendor_pbem.bots.master.WORK", 20_000)
    levels = ["master" if each == seat else "medium" for each in range(players)]
    assert played_out(new_game(players, 1), levels, 1).result().winners == (seat,)


def test_easy_loses_most_games_to_medium():
    seatings = [("easy", "medium"), ("medium", "easy")]
    winners = [
        levels[seat]
        for deal in range(6)
        for levels in seatings
        for seat in played_out(new_game(2, deal), levels, deal).result().winners
    ]
    assert winners.count("medium") >= 9


@pytest.mark.parametrize("level", ["easy", *THINKERS])
def test_a_bot_with_ten_tokens_and_three_reserves_trades_its_way_to_a_buy(level):
    hand = Hand(Gems(white=4, blue=2, black=4), reserved=cards(80, 81, 82))
    market = (None,) * 4 + cards(41, 42, 43, 44, 71, 72, 73, 74)
    position = a_position(hand, bank=Gems(0, 2, 4, 4, 0, 5), market=market)
    for _ in range(6):
        position = play(position, choose(level, position, 1))
        position = position._replace(turn=position.turn + 1)
    assert position.hands[0].cards


@pytest.mark.parametrize("level", ["easy", *THINKERS])
def test_a_move_depends_only_on_the_view_and_the_seed(level):
    for position in a_random_game(3, seed=2)[1][:-1:9]:
        move = choose(level, position, "seed")
        assert checked(position, move) == move
        assert choose(level, with_other_hidden_cards(position, position.mover), "seed") == move


@pytest.mark.parametrize("level", ["easy", *THINKERS])
def test_a_bot_passes_when_it_must(level):
    assert choose(level, a_stuck_position(), 1) == PASS


@pytest.mark.parametrize("level", THINKERS)
def test_a_bot_buys_the_card_that_wins(level):
    assert choose(level, a_position(Hand(Gems(blue=3, red=5), points=13)), 1).buy is CARDS[43]


@pytest.mark.parametrize("level", THINKERS)
def test_a_bot_takes_away_the_card_that_would_win_for_a_rival(level):
    assert choose(level, a_position(Hand(), Hand(Gems(red=5), points=13)), 1).reserve is CARDS[43]


def test_easy_buys_what_it_can_and_overlooks_a_rival_about_to_win():
    assert choose("easy", a_position(Hand(Gems(blue=3)), Hand(Gems(red=5), points=13)), 1).buy is CARDS[2]


def test_easy_collects_for_a_card_that_is_near():
    position = a_position(Hand(Gems(red=4)), market=(None,) * 4 + cards(43) + (None,) * 3 + cards(71, 72, 73, 74))
    assert all(choose("easy", position, seed).take.red for seed in range(10))


def test_medium_beats_a_player_without_a_plan():
    for seed in range(6):
        position, rng, seat = new_game(2, seed), Random(seed), seed % 2
        while not position.over:
            move = choose("medium", position, seed) if position.mover == seat else eager_move(position, rng)
            position = play(position, move)
        assert position.result().winners == (seat,)


def test_an_unknown_level_or_an_ended_game_is_refused():
    with pytest.raises(Refusal, match="no “grand” bot") as unknown:
        choose("grand", a_position(), 1)
    with pytest.raises(Refusal, match="over") as ended:
        choose("medium", a_position(Hand(points=15)), 1)
    assert (unknown.value.code, ended.value.code) == ("no_such_bot", "game_over")


@pytest.mark.parametrize("level", THINKERS)
def test_a_bots_last_move_scores_all_that_it_can(level):
    for seed in range(12):
        last = a_random_game(4, seed)[1][-2]
        if last.goal_reached:
            most = max(apply(last, move).hands[last.mover].points for move in legal_moves(last))
            assert apply(last, choose(level, last, 1)).hands[last.mover].points == most
