"""What the network is told about a seat: a list of facts, each the number of a row of weights.

No fact names a colour, so what is learned about one colour holds for all five.
"""

from itertools import accumulate
from math import prod

from splendor_pbem.judge.compiler import Ints, compiled_part
from splendor_pbem.judge.engine import (
    BANK,
    BONUSES,
    CARD_COLOUR,
    CARD_POINTS,
    COST,
    EACH_COLOUR,
    HAND_SIZE,
    HANDS,
    MARKET,
    MOST_NOBLES,
    NOBLE_COST,
    NOBLE_POINTS,
    NOBLE_SLOTS,
    PLAYERS,
    POINTS,
    RESERVED,
    SLOTS,
    TOKENS,
    amount,
    beyond,
    mover,
    total,
)
from splendor_pbem.rules import GOAL
from splendor_pbem.rules.position import RESERVE_LIMIT, TOKEN_LIMIT

# Each kind of fact is a table, with these sizes. Row 0 is empty, and pads a list.
(
    _ORDER, _SCORE, _LEAD, _CARD_COUNT, _CARD_LEAD, _PURSE, _RESERVES, _SUPPLY, _BONUS_USE, _TOKEN_USE, _NOBLE_RACE,
    _NOBLE_WAY, _FACE_DOWN, _DISTANCE, _PRICE, _CARD_RACE, _CARD_USE, _REACH, _FINISH, FEATURES,
) = accumulate(
    map(prod, [
        (1,), (3, 4, 4), (23, 2), (21, 6), (24, 6), (9, 6), (11, 6), (4, 4, 6), (6, 5, 6), (7, 8), (5, 8, 3), (9, 9),
        (9, 5), (2, 3, 4), (2, 6, 8, 5, 2), (2, 6, 13), (6, 5, 5, 2), (8, 4, 4, 2), (3, 21, 2), (9, 4, 2),
    ])
)  # fmt: skip
MOST_FACTS = 112
_OFFERS = SLOTS + RESERVE_LIMIT
#: Columns of a seat's row in the scratch array: after the facts, their number, three values for each card, and
#: the places of the cards that score.
COUNT, _TURNS, _GAPS, _WORTH = MOST_FACTS, MOST_FACTS + 1, MOST_FACTS + 1 + _OFFERS, MOST_FACTS + 1 + 2 * _OFFERS
_SCORING = _WORTH + _OFFERS
SCRATCH_SIZE = _SCORING + _OFFERS + 1
_FAR = 8


@compiled_part
def list_facts(state: Ints, facts: Ints) -> None:
    """Write each seat's facts into its row, padded to a multiple of four."""
    for seat in range(state[PLAYERS]):
        _measure_cards(state, seat, facts)
    for seat in range(state[PLAYERS]):
        row = facts[seat]
        count = _standing(state, seat, row)
        count = _cards_and_colours(state, seat, facts, count)
        count = _scoring(state, seat, row, count)
        while count & 3:
            row[count] = 0
            count += 1
        row[COUNT] = count


@compiled_part
def _offer(state: Ints, hand: int, slot: int) -> int:
    return int(state[MARKET + slot] if slot < SLOTS else state[hand + RESERVED + slot - SLOTS])


@compiled_part
def _largest(gems: int) -> int:
    return max(amount(gems, 0), amount(gems, 1), amount(gems, 2), amount(gems, 3), amount(gems, 4))


@compiled_part
def _measure_cards(state: Ints, seat: int, facts: Ints) -> None:
    """For each card on offer, how far the seat is from it, and roughly how many turns of taking that means."""
    hand, bank = HANDS + seat * HAND_SIZE, state[BANK]
    tokens, bonuses = state[hand + TOKENS], state[hand + BONUSES]
    gold = tokens >> 40
    for slot in range(_OFFERS):
        card = _offer(state, hand, slot)
        if card <= 0:
            facts[seat, _TURNS + slot] = _FAR
            continue
        price = beyond(COST[card], bonuses)
        lacking = beyond(price, tokens)
        short, deepest = max(0, total(lacking) - gold), max(0, _largest(lacking) - gold)
        blocked = total(beyond(lacking, bank)) > gold or total(price) > TOKEN_LIMIT
        turns = max((short + 2) // 3, deepest) + blocked
        if short == 2 and deepest == 2 and total(lacking) == _largest(lacking):
            turns -= not beyond(4 * (lacking // total(lacking)), bank)
        facts[seat, _TURNS + slot] = turns
        facts[seat, _GAPS + slot] = (min(short, 7) * 5 + min(deepest, 4)) * 2 + blocked


@compiled_part
def _standing(state: Ints, seat: int, row: Ints) -> int:
    players, hand, first = state[PLAYERS], HANDS + seat * HAND_SIZE, mover(state)
    points, cards, tokens = state[hand + POINTS], total(state[hand + BONUSES]), state[hand + TOKENS]
    rival_points, rival_cards, reserved = -1, 0, 0
    for rival in range(players):
        other = HANDS + rival * HAND_SIZE
        if rival != seat and state[other + POINTS] > rival_points:
            rival_points, rival_cards = state[other + POINTS], total(state[other + BONUSES])
    for slot in range(RESERVE_LIMIT):
        reserved += state[hand + RESERVED + slot] != 0
    stage = min(max(points, rival_points) // 3, 5)
    row[0] = _ORDER + ((players - 2) * 4 + seat) * 4 + first
    row[1] = _SCORE + min(points, 22) * 2 + (seat >= first)
    row[2] = _LEAD + (max(-10, min(points - rival_points, 10)) + 10) * 6 + stage
    row[3] = _CARD_COUNT + min(cards, 23) * 6 + stage
    row[4] = _CARD_LEAD + (max(-4, min(cards - rival_cards, 4)) + 4) * 6 + stage
    row[5] = _PURSE + min(total(tokens), 10) * 6 + (tokens >> 40)
    row[6] = _RESERVES + (reserved * 4 + min(state[BANK] >> 40, 3)) * 6 + stage
    return 7


@compiled_part
def _cards_and_colours(state: Ints, seat: int, facts: Ints, count: int) -> int:
    players, hand, first, row = state[PLAYERS], HANDS + seat * HAND_SIZE, mover(state), facts[seat]
    tokens, bonuses = state[hand + TOKENS], state[hand + BONUSES]

    # By colour: how much the cards with points ask for it, how much the near cards do, and the near cards that give it.
    wanted, needed, offered = 0, 0, 0
    for slot in range(_OFFERS):
        card = _offer(state, hand, slot)
        if card > 0:
            price, turns = beyond(COST[card], bonuses), row[_TURNS + slot]
            if CARD_POINTS[card] and total(price) <= 2 * CARD_POINTS[card] + 3:
                wanted += price * (2 if slot >= SLOTS else 1)
            if turns <= 2:
                needed += price
                offered += 1 << 8 * CARD_COLOUR[card]

    # By colour: whether one more card brings a noble, and how near the nearest noble is that asks for it.
    brings, within_two, within_four = 0, 0, 0
    for slot in range(MOST_NOBLES):
        if not state[NOBLE_SLOTS + slot]:
            break
        cost = NOBLE_COST[state[NOBLE_SLOTS + slot]]
        lacking, nearest = beyond(cost, bonuses), _FAR
        missing, colours = total(lacking), lacking - beyond(lacking, EACH_COLOUR)
        for rival in range(players):
            if rival != seat:
                nearest = min(nearest, total(beyond(cost, state[HANDS + rival * HAND_SIZE + BONUSES])))
        brings |= EACH_COLOUR if not missing else colours if missing == 1 else 0
        within_two |= colours if missing <= 2 else 0
        within_four |= colours if missing <= 4 else 0
        row[count] = _NOBLE_RACE + min(missing, _FAR) * 9 + nearest
        row[count + 1] = _NOBLE_WAY + min(missing, _FAR) * 5 + min(total(beyond(lacking, offered)), 4)
        count += 2
    for_nobles = brings + within_two + within_four

    for colour in range(5):
        held, bonus, left = min(amount(tokens, colour), 4), amount(bonuses, colour), amount(state[BANK], colour)
        row[count] = _SUPPLY + (min(bonus, 5) * 5 + held) * 6 + min(left, 5)
        row[count + 1] = _BONUS_USE + min(bonus, 6) * 8 + min((amount(wanted, colour) + 2) // 3, 7)
        row[count + 2] = _TOKEN_USE + (held * 8 + min((amount(needed, colour) + 1) // 2, 7)) * 3 + min(left, 2)
        count += 3

    for slot in range(_OFFERS):
        card, own = _offer(state, hand, slot), slot >= SLOTS
        row[_WORTH + slot] = 0
        if card < 0:
            row[count] = _FACE_DOWN + (own * 3 - card - 1) * 4 + min(total(tokens + bonuses) // 6, 3)
            count += 1
        if card <= 0:
            continue
        points, colour, turns = CARD_POINTS[card], CARD_COLOUR[card], row[_TURNS + slot]
        row[_WORTH + slot] = points + NOBLE_POINTS * amount(brings, colour)
        row[count] = _DISTANCE + (own * 6 + points) * 80 + row[_GAPS + slot]
        row[count + 1] = _PRICE + (own * 6 + points) * 13 + min(total(beyond(COST[card], bonuses)), 12)
        count += 2
        if turns > 3:
            continue
        use = min((amount(wanted, colour) + 2) // 3, 7)
        row[count] = _CARD_USE + ((use * 4 + amount(for_nobles, colour)) * 4 + turns) * 2 + (points > 0)
        count += 1
        if not own:
            # The rival who could buy it soonest, counted in quarter rounds.
            soonest = 19
            for rival in range(players):
                if rival != seat:
                    wait = rival - first + (players if rival < first else 0)
                    soonest = min(soonest, 4 * facts[rival, _TURNS + slot] + wait)
            ahead = seat - first + (players if seat < first else 0) < soonest & 3
            row[count] = _CARD_RACE + ((min(row[_WORTH + slot], 5) * 5 + turns) * 5 + (soonest >> 2)) * 2 + ahead
            count += 1
    return count


@compiled_part
def _scoring(state: Ints, seat: int, row: Ints, count: int) -> int:
    """The score that the seat could have after one, two and three turns, and the turns that it needs for the goal."""
    hand, first = HANDS + seat * HAND_SIZE, mover(state)
    tokens, bonuses, points = state[hand + TOKENS], state[hand + BONUSES], state[hand + POINTS]
    in_one, in_two, in_three, finish = 0, 0, 0, _FAR if points < GOAL else 0
    scoring, most = 0, 0
    for slot in range(_OFFERS):
        worth, turns = row[_WORTH + slot], row[_TURNS + slot] + 1
        in_one = max(in_one, worth if turns == 1 else 0)
        in_two = max(in_two, worth if turns <= 2 else 0)
        in_three = max(in_three, worth if turns <= 3 else 0)
        finish = min(finish, turns if points + worth >= GOAL else _FAR)
        most = max(most, worth)
        row[_SCORING + scoring] = slot
        scoring += (worth > 0) & ((points >= 9) | (slot >= SLOTS // 3))
    for slot in range(_OFFERS):
        worth, turns = row[_WORTH + slot], row[_TURNS + slot] + 1
        if turns > 2 and (turns > 4 or points < 6 or not worth or points + worth + most < GOAL):
            continue
        # Buy this card, then another with the bonus and the tokens that are left.
        card = _offer(state, hand, slot)
        price = beyond(COST[card], bonuses)
        gold = max(0, (tokens >> 40) - total(beyond(price, tokens)))
        means = beyond(tokens, price) + bonuses + (1 << 8 * CARD_COLOUR[card])
        most_lacking = gold + 3 * (_FAR if points + worth + most >= GOAL else 2 - turns)
        for index in range(scoring):
            other = row[_SCORING + index]
            second = _offer(state, hand, other)
            lacking = beyond(COST[second], means)
            if total(lacking) > most_lacking or other == slot:
                continue
            both = worth + (CARD_POINTS[second] if worth > CARD_POINTS[card] else row[_WORTH + other])
            later = turns + 1 + max(0, (total(lacking) - gold + 2) // 3, _largest(lacking) - gold)
            in_two = max(in_two, both if later <= 2 else 0)
            in_three = max(in_three, both if later <= 3 else 0)
            finish = min(finish, later if points + both >= GOAL else _FAR)
    to_move = seat >= first
    row[count] = _REACH + min(points + in_one, 20) * 2 + to_move
    row[count + 1] = _REACH + (21 + min(points + in_two, 20)) * 2 + to_move
    row[count + 2] = _REACH + (42 + min(points + in_three, 20)) * 2 + to_move
    row[count + 3] = _FINISH + (finish * 4 + seat - first + (0 if to_move else state[PLAYERS])) * 2 + to_move
    return count + 4
