"""The rules again, on arrays of integers, for speed. A property test holds them equal to `rules/`.

A state holds no deck order, only the set of unseen cards. A card that a move draws is face down until `turn_up`.
An amount of gems is one integer with a byte for each colour.
"""

from collections.abc import Iterable
from itertools import combinations

import numpy as np

from splendor_pbem.judge.compiler import Floats, Ints, compiled, compiled_part
from splendor_pbem.rules import CARDS, GOAL, NOBLES, Move, Position
from splendor_pbem.rules.cards import BACKS
from splendor_pbem.rules.moves import PAIR_NEEDS, gain
from splendor_pbem.rules.position import RESERVE_LIMIT, TOKEN_LIMIT

# A state's fields. A card is its id, 0 for none, or minus its level when face down.
# LEFT has a bit for each seat that resigned or forfeited, and UNSEEN one for each card of a level.
PLAYERS, TURN, PASSES, LEFT, BANK, UNSEEN, DECKS, MARKET, NOBLE_SLOTS, HANDS = 0, 1, 2, 3, 4, 5, 8, 11, 23, 28
TOKENS, BONUSES, POINTS, RESERVED, HAND_SIZE = 0, 1, 2, 3, 3 + RESERVE_LIMIT
SLOTS, MOST_NOBLES, MOST_SEATS = 12, 5, 4
STATE_SIZE = HANDS + MOST_SEATS * HAND_SIZE

# A move is its action, plus 32 times its noble's slot counted from 1, plus 256 times the change in the mover's tokens.
PASS, BUY, BUY_RESERVED, RESERVE, RESERVE_DECK, TAKE = 0, 1, 13, 16, 28, 31
MOST_MOVES = 1024

GOLD = 1 << 40
COLOURED = GOLD - 1
EACH_COLOUR = 0x0101010101
_HIGH_BITS = 0x808080808080
NOBLE_POINTS = 3


def packed(gems: Iterable[int]) -> int:
    return sum(count << 8 * colour for colour, count in enumerate(gems))


_CARDS = [CARDS[number] for number in range(1, len(CARDS) + 1)]
COST = np.array([0, *(packed(card.cost) for card in _CARDS)], np.int64)
CARD_POINTS = np.array([0, *(card.points for card in _CARDS)], np.int64)
CARD_COLOUR = np.array([0, *(card.bonus for card in _CARDS)], np.int64)
NOBLE_COST = np.array([0, *(packed(NOBLES[number].cost) for number in range(1, len(NOBLES) + 1))], np.int64)
_FIRST_OF_LEVEL = np.array([min(card.id for card in _CARDS if card.level == level) for level in (1, 2, 3)], np.int64)
_DIFFERENT = np.array(
    [sum(1 << 8 * colour for colour in some) for size in (1, 2, 3) for some in combinations(range(5), size)], np.int64
)


def state_of(view: Position, left: Iterable[int] = ()) -> Ints:
    """The state of a seat's or a spectator's view. The decks' contents are never read."""
    state = np.zeros(STATE_SIZE, np.int64)
    state[:UNSEEN] = len(view.hands), view.turn - 1, view.passes, sum(1 << seat for seat in left), packed(view.bank)
    seen = {*view.market, *(card for hand in view.hands for card in hand.cards + hand.reserved)}
    for card in _CARDS:
        if card not in seen:
            state[UNSEEN + card.level - 1] |= 1 << card.id - int(_FIRST_OF_LEVEL[card.level - 1])
    for level, deck in enumerate(view.decks, 1):
        # Compiled code checks no bounds, so even a position made by hand must not draw more cards than there are.
        face_down = [*view.market, *(card for hand in view.hands for card in hand.reserved)].count(BACKS[level])
        state[DECKS + level - 1] = max(0, min(len(deck), int(state[UNSEEN + level - 1]).bit_count() - face_down))
    state[MARKET:NOBLE_SLOTS] = [card.id if card else 0 for card in view.market]
    state[NOBLE_SLOTS : NOBLE_SLOTS + len(view.nobles)] = [noble.id for noble in view.nobles]
    for seat, hand in enumerate(view.hands):
        reserved = [card.id for card in hand.reserved[:RESERVE_LIMIT]]
        fields = [packed(hand.tokens), packed(hand.bonuses), hand.points, *reserved]
        start = HANDS + seat * HAND_SIZE
        state[start : start + len(fields)] = fields
    return state


def code_of(position: Position, move: Move) -> int:
    """A complete move as the engine writes it. Moves with the same effect have the same code."""
    if move.buy in position.hand.reserved:
        action = BUY_RESERVED + position.hand.reserved.index(move.buy)
    elif move.buy:
        action = BUY + position.market.index(move.buy)
    elif move.reserve:
        action = RESERVE + position.market.index(move.reserve)
    elif move.reserve_deck:
        action = RESERVE_DECK + move.reserve_deck - 1
    else:
        action = TAKE if move.take else PASS
    noble = position.nobles.index(move.noble) + 1 if move.noble else 0
    return action + 32 * noble + 256 * (packed(gain(position, move)) - packed(move.pay or move.returned))


@compiled_part
def beyond(gems: int, other: int) -> int:
    """Colour by colour, what is left after taking `other` away, never less than none."""
    left = (gems | _HIGH_BITS) - other
    enough = left & _HIGH_BITS
    return left & (enough - (enough >> 7))


@compiled_part
def total(gems: int) -> int:
    pairs = (gems + (gems >> 24)) & 0xFFFFFF
    return (pairs * 0x010101 >> 16) & 255


@compiled_part
def amount(gems: int, colour: int) -> int:
    return (gems >> 8 * colour) & 255


@compiled_part
def mover(state: Ints) -> int:
    return int(state[TURN] % state[PLAYERS])


@compiled
def is_over(state: Ints) -> bool:
    if state[PASSES] >= state[PLAYERS]:
        return True
    most = 0
    for seat in range(state[PLAYERS]):
        most = max(most, state[HANDS + seat * HAND_SIZE + POINTS])
    return most >= GOAL and mover(state) == 0


@compiled
def write_result(state: Ints, shares: Floats) -> None:
    """Each seat's share of the win, by points and then by fewest cards."""
    best, winners = -10000, 0
    for seat in range(state[PLAYERS]):
        hand = HANDS + seat * HAND_SIZE
        merit = 100 * state[hand + POINTS] - total(state[hand + BONUSES]) - 5000 * (state[LEFT] >> seat & 1)
        shares[seat] = merit
        if merit > best:
            best, winners = merit, 0
        winners += merit == best
    for seat in range(MOST_SEATS):
        shares[seat] = 1 / winners if seat < state[PLAYERS] and shares[seat] == best else 0


@compiled
def list_moves(state: Ints, moves: Ints) -> int:
    """Write the moves worth searching, and count them. Every action is there, but not with every choice."""
    hand, bank = HANDS + mover(state) * HAND_SIZE, state[BANK]
    tokens, bonuses = state[hand + TOKENS], state[hand + BONUSES]
    count = _list_takes(bank, tokens, moves)
    for slot in range(SLOTS + RESERVE_LIMIT):
        card = state[MARKET + slot] if slot < SLOTS else state[hand + RESERVED + slot - SLOTS]
        if card > 0:
            price = beyond(COST[card], bonuses)
            lacking = beyond(price, tokens)
            if total(lacking) <= tokens >> 40:
                moves[count] = BUY + slot - 256 * (price - lacking + total(lacking) * GOLD)
                count += 1
    if not state[hand + RESERVED + RESERVE_LIMIT - 1]:
        for slot in range(SLOTS + 3):
            offered = state[MARKET + slot] if slot < SLOTS else state[DECKS + slot - SLOTS]
            if offered > 0:
                change = GOLD if bank >= GOLD else 0
                if change and total(tokens) == TOKEN_LIMIT:
                    change -= _spare_token(tokens, beyond(COST[offered], bonuses) if slot < SLOTS else 0)
                moves[count] = RESERVE + slot + 256 * change
                count += 1
    if not count:
        moves[0], count = PASS, 1
    return _add_nobles(state, moves, count) if total(bonuses) >= 7 else count


@compiled_part
def _list_takes(bank: int, tokens: int, moves: Ints) -> int:
    """Over the limit, the tokens just taken go back, or all but one of those that must, and one other."""
    there = (bank & COLOURED) - beyond(bank & COLOURED, EACH_COLOUR)
    room, size, count = TOKEN_LIMIT - total(tokens), min(3, total(there)), 0
    if size and not room:
        moves[0], count = TAKE, 1
    for index in range(len(_DIFFERENT) + 5):
        if index < len(_DIFFERENT):
            take = _DIFFERENT[index]
            if take & ~there or total(take) > size or total(take) < min(size, room):
                continue
        elif amount(bank, index - len(_DIFFERENT)) >= PAIR_NEEDS:
            take = 2 << 8 * (index - len(_DIFFERENT))
        else:
            continue
        if total(take) <= room:
            moves[count] = TAKE + 256 * take
            count += 1
        elif total(take) == room + 1:
            for colour in range(5):
                if amount(tokens, colour) and not amount(take, colour):
                    moves[count] = TAKE + 256 * (take - (1 << 8 * colour))
                    count += 1
    return count


@compiled_part
def _spare_token(tokens: int, price: int) -> int:
    """One token of the colour that the price needs least. Ten tokens are never all gold."""
    spare, most = 0, -100
    for colour in range(5):
        left = amount(tokens, colour) - amount(price, colour)
        if amount(tokens, colour) and left > most:
            spare, most = 1 << 8 * colour, left
    return spare


@compiled_part
def _add_nobles(state: Ints, moves: Ints, count: int) -> int:
    hand, end = HANDS + mover(state) * HAND_SIZE, count
    for index in range(count):
        move, bonuses = moves[index], state[hand + BONUSES]
        if BUY <= move & 31 < RESERVE:
            bonuses += 1 << 8 * CARD_COLOUR[state[_bought_from(hand, move & 31)]]
        for slot in range(MOST_NOBLES):
            if state[NOBLE_SLOTS + slot] and not beyond(NOBLE_COST[state[NOBLE_SLOTS + slot]], bonuses):
                if moves[index] == move:
                    moves[index] = move + 32 * (slot + 1)
                else:
                    moves[end] = move + 32 * (slot + 1)
                    end += 1
    return end


@compiled_part
def _bought_from(hand: int, action: int) -> int:
    return MARKET + action - BUY if action < BUY_RESERVED else hand + RESERVED + action - BUY_RESERVED


@compiled_part
def copy(state: Ints, into: Ints) -> None:
    for field in range(STATE_SIZE):
        into[field] = state[field]


@compiled
def apply(before: Ints, move: int, state: Ints) -> None:
    """Write the state after a legal move."""
    copy(before, state)
    hand, action, noble = HANDS + mover(state) * HAND_SIZE, move & 31, (move >> 5) & 7
    state[hand + TOKENS] += move >> 8
    state[BANK] -= move >> 8
    if BUY <= action < RESERVE:
        field = _bought_from(hand, action)
        state[hand + BONUSES] += 1 << 8 * CARD_COLOUR[state[field]]
        state[hand + POINTS] += CARD_POINTS[state[field]]
        if action < BUY_RESERVED:
            state[field] = _draw(state, (action - BUY) // 4)
        else:
            _remove(state, field, hand + RESERVED + RESERVE_LIMIT)
    elif RESERVE <= action < TAKE:
        free = hand + RESERVED
        while state[free]:
            free += 1
        if action < RESERVE_DECK:
            state[free] = state[MARKET + action - RESERVE]
            state[MARKET + action - RESERVE] = _draw(state, (action - RESERVE) // 4)
        else:
            state[free] = _draw(state, action - RESERVE_DECK)
    if noble:
        state[hand + POINTS] += NOBLE_POINTS
        _remove(state, NOBLE_SLOTS + noble - 1, HANDS)
    state[PASSES] = state[PASSES] + 1 if action == PASS else 0
    state[TURN] += 1


@compiled_part
def _draw(state: Ints, deck: int) -> int:
    if not state[DECKS + deck]:
        return 0
    state[DECKS + deck] -= 1
    return -deck - 1


@compiled_part
def _remove(state: Ints, field: int, end: int) -> None:
    for later in range(field, end - 1):
        state[later] = state[later + 1]
    state[end - 1] = 0


@compiled
def outcomes(state: Ints) -> int:
    """How many cards the first face-down card may be. 0 if there is none."""
    for field in range(MARKET, STATE_SIZE):
        if state[field] < 0:
            return _count_bits(state[UNSEEN - state[field] - 1])
    return 0


@compiled
def turn_up(state: Ints, draw: int) -> None:
    """Give every face-down card an unseen card's face. Successive draws go through the first one's outcomes."""
    for field in range(MARKET, STATE_SIZE):
        if state[field] < 0:
            deck = -state[field] - 1
            unseen = state[UNSEEN + deck]
            # 47 is a prime above any deck's size, so no card comes twice, and alike cards do not come together.
            for _ in range(draw * 47 % _count_bits(unseen)):
                unseen &= unseen - 1
            lowest = unseen & -unseen
            state[UNSEEN + deck] -= lowest
            state[field] = _FIRST_OF_LEVEL[deck] + _count_bits(lowest - 1)
            draw = scrambled(draw)


@compiled_part
def scrambled(number: int) -> int:
    """A pseudo-random number below 2**31 that depends on `number` alone."""
    mixed = ((number & 0x7FFFFFFF) + 0x3C6EF372) * 0x45D9F3B
    mixed = ((mixed ^ mixed >> 29) & 0x7FFFFFFF) * 0x2C1B3C6D
    return (mixed ^ mixed >> 27) & 0x7FFFFFFF


@compiled_part
def _count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
