import json

import pytest

from splendor_pbem.rules import BrokenRecord, Departure, Record, record_from_json, record_to_json, replay
from tests.support.positions import a_deal, a_random_game

TAKE = {"take": ["white", "blue", "red"]}


def written(*moves, players=2, **changes):
    turns = [{"seat": index % players, "move": move} for index, move in enumerate(moves)]
    return record_to_json(Record("Friday Gems", a_deal(players))) | {"turns": turns} | changes


def refereed(data):
    return replay(record_from_json(data))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_record_survives_json_and_replays_to_the_same_positions(players):
    record, positions = a_random_game(players, seed=5)
    game = refereed(json.loads(json.dumps(record_to_json(record))))
    assert (game.record, game.positions, game.result) == (record, tuple(positions), positions[-1].result())


def test_names_departures_and_an_unscored_end_survive_json():
    record = Record("A", a_deal(3), left=(Departure(1, 0, "forfeited"),), unscored=True, names=("Ada", "Bo", "Cy"))
    assert record_from_json(record_to_json(record)) == record


def test_a_missing_payment_is_colours_first_and_is_written_out():
    game = refereed(written({"take": ["blue", "blue"]}, TAKE, {"reserve": 2}, TAKE, {"buy": 2}))
    assert record_to_json(game.record)["turns"][-1] == {
        "seat": 0,
        "move": {"buy": 2, "pay": {"blue": 2, "gold": 1}},
        "by": "player",
    }


def test_unknown_keys_outside_a_move_and_a_claimed_result_are_ignored():
    game = refereed(written(turns=[{"seat": 0, "move": TAKE, "note": 1}], venue=[], names=7, result={"winners": [0]}))
    assert (len(game.positions), game.result, game.ended) == (2, None, False)


def test_the_last_seat_left_wins():
    game = refereed(written(TAKE, left=[{"seat": 0, "after_turn": 1, "why": "resigned"}]))
    assert game.result.winners == (1,)


def test_a_game_goes_on_while_two_seats_remain():
    assert not refereed(written(TAKE, TAKE, players=3, left=[{"seat": 0, "after_turn": 1}])).ended


def test_an_unscored_game_has_ended_without_a_result():
    game = refereed(written(TAKE, ended="unscored"))
    assert (game.ended, game.result) == (True, None)


def test_a_name_is_one_short_printable_line():
    assert record_from_json(written(name="a\0\ud800\nb")).name == "a b"
    assert len(record_from_json(written(name="x" * 10_000)).name) == 200


@pytest.mark.parametrize(
    ("data", "turn", "message"),
    [
        ([], None, "A record must be an object, not a list"),
        (written(format=2), None, "“format” must be 1, not 2"),
        (written(format=True), None, "“format” must be 1, not true"),
        (written(ruleset="cities"), None, "“ruleset” must be base"),
        (written() | {"players": "2"}, None, "“players” must be 2, 3 or 4, not the text “2”"),
        (written(decks={}), None, "“decks.1” must be a list, and is missing"),
        (written(decks={"1": [1] * 40}), None, "each card from 1 to 40 once"),
        (written(nobles=[1, 2, 2]), None, "3 different nobles"),
        (written(ended="early"), None, "“ended” must be unscored"),
        (written(left=[{"seat": 0, "after_turn": 1}]), None, "“after_turn” must be 0, not 1"),
        (written(left=[{"seat": seat, "after_turn": 0} for seat in (0, 1)]), None, "every seat"),
        (written(*[TAKE] * 2001), None, "can have 2000 turns"),
        (written(TAKE, TAKE | {"steal": None}), 2, "not the text “steal”"),
        (written({"x": 1}), 1, "A key of “move” must be take, buy"),
        (written(TAKE | {"return": {"x": 1}}), 1, "A key of “return” must be white"),
        (written(TAKE | {"buy": 1}), 1, "exactly one of"),
        (written({"pass": False}), 1, "exactly one of"),
        (written({"take": ["pink"]}), 1, "not the text “pink”"),
        (written({"buy": 91}), 1, "from 1 to 90, not 91"),
        (written(TAKE | {"return": {"red": -1}}), 1, "“return.red” must be"),
        (written(turns=[{"seat": 0, "move": TAKE, "by": "cat"}]), 1, "“by” must be"),
        (written(turns=[{"seat": 1, "move": TAKE}]), 1, "It is player 1’s turn"),
        (written(TAKE, {"take": ["red", "red"]}), 2, "needs 4 in the bank"),
        (written(TAKE, TAKE, left=[{"seat": 0, "after_turn": 1}]), 2, "The game is over"),
    ],
)
def test_a_broken_record_names_its_turn_and_its_fault(data, turn, message):
    with pytest.raises(BrokenRecord, match=message) as refusal:
        refereed(data)
    assert refusal.value.turn == turn


def with_one_value_replaced(data, odd):
    yield odd
    if isinstance(data, dict):
        yield from (data | {key: new} for key in data for new in with_one_value_replaced(data[key], odd))
    elif isinstance(data, list) and data:
        yield from ([new, *data[1:]] for new in with_one_value_replaced(data[0], odd))


@pytest.mark.parametrize("odd", [None, True, -1, 1.5, 1e308, float("nan"), 10**400, "", "\ud800\0", [[]], {"": {}}])
def test_any_value_anywhere_is_read_or_refused_in_a_short_message(odd):
    move = TAKE | {"pay": {"red": 0}, "return": {"red": 0}, "noble": None, "buy": None, "reserve_deck": None}
    sound = written(move, names=["A", "B"], ended="unscored", left=[{"seat": 0, "after_turn": 1, "why": "resigned"}])
    assert refereed(sound).ended
    messages = []
    for data in with_one_value_replaced(sound, odd):
        try:
            refereed(data)
        except BrokenRecord as fault:
            messages.append(str(fault).encode())
    assert 0 < max(map(len, messages)) < 200
