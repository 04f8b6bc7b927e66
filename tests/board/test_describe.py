import pytest
from msgspec.structs import replace

from splendor_pbem.board.describe import describe
from splendor_pbem.board.symbols import SYMBOLS
from splendor_pbem.rules import Colour, Gems, Hand, Move, legal_actions, read_move
from splendor_pbem.table.commands import Play
from splendor_pbem.table.decide import decide
from splendor_pbem.table.evolve import evolve, rebuild
from splendor_pbem.table.view import tables_by_turn
from tests.support.positions import a_position, a_stuck_position, cards
from tests.support.scenes import NOON, a_log, scene_of


def board_after(position, *typed, seat, by="player"):
    table = replace(rebuild(a_log(len(position.hands), turns=0)), position=position)
    for text in typed:
        for event in decide(table, Play(table.mover, table.turn, read_move(text, table.position), by), NOON):
            table = evolve(table, event, NOON)
    return describe(scene_of(table, seat))


def spots(board):
    return {spot.place: spot for row in board.rows for spot in row.spots}


@pytest.mark.parametrize("players", [2, 4])
def test_the_board_offers_every_legal_action_once_and_only_to_the_mover(players):
    for table in tables_by_turn(a_log(players))[::3]:
        board = describe(scene_of(table, table.mover))
        offered = [*board.takes, board.passing, *(row.reserve_deck for row in board.rows)]
        for spot in [*spots(board).values(), *(spot for player in board.players for spot in player.reserved)]:
            offered += [spot.buy, spot.reserve]
        moves = [action.move for action in offered if action]
        assert sorted(moves, key=repr) == sorted(legal_actions(table.position), key=repr)
        assert describe(scene_of(table, None)).actions == ()


def test_a_forced_pass_is_offered():
    assert board_after(a_stuck_position(), seat=0).passing.name == "pass"


def test_a_card_says_what_it_would_cost_or_what_is_lacking():
    market = spots(board_after(a_position(Hand(Gems(blue=2, gold=1), bonuses=Gems(red=1))), seat=0))
    assert (market["1B"].payment, market["1B"].buy.move) == (Gems(blue=2, gold=1), Move(buy=market["1B"].card))
    assert (market["2C"].lacks, market["2C"].short, market["2C"].buy) == (Gems(red=4), 3, None)


def test_a_noble_says_which_cards_are_lacking():
    assert board_after(a_position(Hand(bonuses=Gems(white=5, blue=1))), seat=0).nobles[0].lacks == Gems(blue=3)


def test_the_news_is_what_happened_since_ones_own_turn():
    board = board_after(a_position(players=3), "reserve 1a", "take 2 red", "reserve 2c", seat=0)
    assert str(board.own_last.told()) == "You reserved a white card from 1A and took a gold."
    assert [str(story.told()) for story in board.news] == [
        "Bo took 2 red.",
        "Cy reserved a 2-point white card from 2C and took a gold.",
    ]
    assert {place for place, spot in spots(board).items() if spot.is_new} == {"1A", "2C"}


@pytest.mark.parametrize(
    ("position", "typed", "sentence"),
    [
        (a_position(), "reserve deck 2", "Ada reserved an unseen card from the level 2 deck and took a gold."),
        (a_position(Hand(Gems(black=9))), "take 2 red return black", "Ada took 2 red. Ada returned 1 black."),
        (a_position(Hand(bonuses=Gems(3, 4))), "buy 1b", "Ada bought a white card from 1B. Ada won a noble."),
        (a_position(Hand(Gems(black=3), reserved=cards(9))), "buy r1", "Ada bought a blue card from the reserve."),
        (a_stuck_position(), "pass", "Ada had to pass."),
    ],
)
def test_a_turn_is_told_in_whole_sentences(position, typed, sentence):
    assert str(board_after(position, typed, seat=1).news[0].told()) == sentence


def test_a_stand_ins_turn_is_told_as_such():
    assert str(board_after(a_position(), "take 2 red", seat=1, by="stand-in").news[0].name) == "Ada’s stand-in"


@pytest.mark.parametrize(("seat", "face_down"), [(0, False), (1, True), (None, True)])
def test_a_blind_reserve_is_face_down_for_the_others(seat, face_down):
    (spot,) = board_after(a_position(), "reserve deck 1", seat=seat).players[0].reserved
    assert (spot.card.face_down, spot.is_secret) == (face_down, True)


def test_the_final_round_is_announced():
    board = board_after(a_position(Hand(Gems(red=5), points=14)), "buy 2c", seat=1)
    assert str(board.headline) == "Your turn"
    assert tuple(map(str, board.alerts)) == ("Final round: Ada has 16 points. The game ends after your turn.",)


@pytest.mark.parametrize(
    ("bought", "headline", "notes"),
    [
        ((), "You won with 15 points", ("A tie on points goes to whoever bought fewer cards.",)),
        ((5, 6), "Ada won with 15 points", ("A tie on points goes to whoever bought fewer cards.",)),
        ((5,), "You share the win with Ada, on 15 points", ()),
    ],
)
def test_the_end_names_the_winners_and_explains_a_tie(bought, headline, notes):
    position = a_position(Hand(points=15, cards=cards(9)), Hand(points=15, cards=cards(*bought)), turn=2)
    board = board_after(position, "take 2 red", seat=1)
    assert (str(board.headline), tuple(map(str, board.notes)), board.round, board.alerts) == (headline, notes, 1, ())
    assert board.standings[0].place == 1


def test_each_gem_has_its_own_shape():
    assert len(set(SYMBOLS.values())) == len(Colour)
