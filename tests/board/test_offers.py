import pytest
from msgspec import structs

from splendor_pbem.board.describe import describe
from splendor_pbem.board.offers import offers
from splendor_pbem.rules import CARDS, Gems, Hand, apply, legal_actions
from splendor_pbem.rules.choices import ranked_returns
from splendor_pbem.rules.moves import tokens_short
from splendor_pbem.table.view import tables_by_turn
from tests.support.scenes import a_log, scene_of


def costing(**cost):
    return next(card for card in CARDS.values() if card.cost == Gems(**cost))


def offered(hand, *cards, rival_points=0, **changes):
    table = tables_by_turn(a_log(turns=0))[-1]
    market = (*cards, *[None] * (12 - len(cards)))
    position = table.position._replace(hands=(Hand(points=rival_points), hand), market=market, turn=2, **changes)
    found = offers(describe(scene_of(structs.replace(table, position=position), 1)))
    return [(offer.action.name, offer.spot and offer.spot.place, offer.short) for offer in found]


def test_the_two_buys_with_the_most_points_come_before_a_take():
    cards = [costing(red=count) for count in (3, 4, 6, 7)]

    assert offered(Hand(Gems(red=2), Gems(red=4)), *cards, bank=Gems(red=4)) == [
        (f"buy-{cards[2].id}", "1C", 0),
        (f"buy-{cards[1].id}", "1B", 0),
        ("take-red-red", "1D", 0),
    ]


def test_a_take_is_offered_for_the_card_that_it_brings_nearest():
    assert offered(Hand(Gems(red=1, gold=1)), costing(blue=7), costing(red=5))[0] == ("take-red-red", "1B", 1)


def test_in_the_final_round_no_take_promises_a_card():
    [(action, place, _)] = offered(Hand(Gems(red=1)), costing(red=3), rival_points=15)

    assert (action.startswith("take"), place) == (True, None)


def test_with_nothing_to_buy_or_take_the_nearest_card_is_offered_to_reserve():
    near = costing(red=3)

    assert offered(Hand(), costing(red=7), near, bank=Gems()) == [(f"reserve-{near.id}", "1B", 0)]


@pytest.mark.parametrize("players", [2, 4])
def test_offers_are_legal_and_different_and_what_a_take_promises_is_true(players):
    for table in tables_by_turn(a_log(players, seed=players))[:-1]:
        position, found = table.position, offers(describe(scene_of(table, table.mover)))
        moves = [offer.action.move for offer in found]

        assert 1 <= len(set(moves)) == len(moves) <= 4
        assert set(moves) <= set(legal_actions(position))
        for offer, move in zip(found, moves, strict=True):
            if move.take and offer.spot:
                returns = ranked_returns(position, move) if offer.action.returns else [Gems()]
                hands = [apply(position, move._replace(returned=each)).hands[table.mover] for each in returns]
                assert offer.short == min(tokens_short(offer.spot.card, hand) for hand in hands) < offer.spot.short
