"""What a player can do, and what it does to the position."""

from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from splendor_pbem.rules.cards import BACKS, CARDS, LEVELS, NOBLES, Card, Noble
from splendor_pbem.rules.gaps import gaps
from splendor_pbem.rules.gems import COLOURS, NO_GEMS, ONE, Colour, Gems
from splendor_pbem.rules.position import RESERVE_LIMIT, TOKEN_LIMIT, Hand, Position

PAIR_NEEDS = 4
_FEWEST_CARDS_FOR_A_NOBLE = min(noble.cost.total for noble in NOBLES.values())
_ONE_GOLD = ONE[Colour.GOLD]

# A named tuple's own constructor costs more than working out its fields does.
_new = tuple.__new__


class Move(NamedTuple):
    """One action (none at all is a pass), and the choices that go with it."""

    take: Gems | None = None
    buy: Card | None = None
    reserve: Card | None = None
    reserve_deck: int | None = None
    pay: Gems | None = None
    returned: Gems = NO_GEMS
    noble: Noble | None = None

    @property
    def action(self) -> "Move":
        """The move without its choices."""
        return Move(self.take, self.buy, self.reserve, self.reserve_deck)

    def __repr__(self) -> str:
        given = (f"{name}={value!r}" for name, value in self._asdict().items() if value)
        return f"Move({', '.join(given)})"


PASS = Move()
_BUY = {card: Move(buy=card) for card in CARDS.values()}
_RESERVE: dict[Card | None, Move] = {card: Move(reserve=card) for card in CARDS.values()}
_RESERVE_DECK = {level: Move(reserve_deck=level) for level in LEVELS}


def legal_actions(position: Position) -> list[Move]:
    """Every action open to the mover, without choices: takes, buys, then reserves. Empty once the game is over."""
    if position.over:
        return []
    hand, market = position.hand, position.market
    actions = list(takes(position.bank))
    for card in affordable(hand, market + hand.reserved):
        actions.append(_BUY[card])
    if len(hand.reserved) < RESERVE_LIMIT:
        actions += [_RESERVE[card] for card in market if card in _RESERVE]
        actions += [_RESERVE_DECK[level] for level in LEVELS if position.decks[level - 1]]
    return actions or [PASS]


def takes(bank: Gems) -> tuple[Move, ...]:
    white, blue, green, red, black, _ = bank
    return _takes(_most_from(white), _most_from(blue), _most_from(green), _most_from(red), _most_from(black))


def _most_from(pile: int) -> int:
    return 2 if pile >= PAIR_NEEDS else 1 if pile else 0


@cache
def _takes(*most: int) -> tuple[Move, ...]:
    left = [colour for colour in COLOURS if most[colour]]
    different = [some for some in combinations(left, min(3, len(left))) if some]
    pairs = [(colour, colour) for colour in COLOURS if most[colour] == 2]
    return tuple(Move(take=Gems.of(colours)) for colours in different + pairs)


def affordable(hand: Hand, cards: tuple[Card | None, ...]) -> list[Card]:
    """The cards for which gold closes every gap."""
    lacking, gold = gaps(hand.tokens + hand.bonuses), hand.tokens.gold
    return [card for card in cards if card and lacking[card.id] <= gold]


def price(card: Card, hand: Hand) -> Gems:
    """The cost, less the bonuses."""
    return card.cost.beyond(hand.bonuses)


def shortfall(card: Card, hand: Hand) -> Gems:
    """The part of the cost that bonuses and coloured tokens leave open, for gold to fill."""
    return card.cost.beyond(hand.bonuses + hand.tokens)


def tokens_short(card: Card, hand: Hand) -> int:
    """How many more tokens it takes to buy the card, with all gold spent."""
    return max(0, shortfall(card, hand).total - hand.tokens.gold)


def usual_payment(card: Card, hand: Hand) -> Gems:
    """Colours first, then gold."""
    pay, gold = [], 0
    for colour in COLOURS:
        owed, held = card.cost[colour] - hand.bonuses[colour], hand.tokens[colour]
        if owed > held:
            gold += owed - held
            owed = held
        pay.append(owed if owed > 0 else 0)
    return _new(Gems, (*pay, gold))


def gain(position: Position, move: Move) -> Gems:
    """The tokens that the action brings."""
    if move.take is not None:
        return move.take
    if (move.reserve or move.reserve_deck) and position.bank.gold:
        return _ONE_GOLD
    return NO_GEMS


def excess(position: Position, move: Move) -> int:
    """How many tokens must go back after the action."""
    held = sum(position.hand.tokens) + sum(gain(position, move))
    return held - TOKEN_LIMIT if held > TOKEN_LIMIT else 0


def visitors(position: Position, move: Move) -> tuple[Noble, ...]:
    """The nobles whose demands the mover meets after the action. One of them must come."""
    bonuses = position.hand.bonuses
    if sum(bonuses) + 1 < _FEWEST_CARDS_FOR_A_NOBLE:
        return ()
    return satisfied_nobles(position.nobles, bonuses + ONE[move.buy.bonus] if move.buy else bonuses)


@lru_cache(maxsize=512)
def satisfied_nobles(nobles: tuple[Noble, ...], bonuses: Gems) -> tuple[Noble, ...]:
    return tuple([noble for noble in nobles if bonuses.covers(noble.cost)])


def apply(position: Position, move: Move) -> Position:
    """The position after a complete move, which is trusted and not judged. `play` is the safe way."""
    bank, market, decks, nobles, hands, turn, passes = position
    seat = (turn - 1) % len(hands)
    tokens, bonuses, points, cards, reserved, secret, visited = hands[seat]
    taken, bought, shown, level, pay, returned, noble = move

    if bought:
        cards, bonuses, points = (*cards, bought), bonuses + ONE[bought.bonus], points + bought.points
        if bought in reserved:
            reserved, secret = _without(reserved, bought), _without(secret, bought)
        else:
            market, decks = _refill(market, decks, bought)
    elif shown:
        reserved += (shown,)
        market, decks = _refill(market, decks, shown)
    elif level:
        drawn, decks = _draw(decks, level)
        drawn = drawn or BACKS[level]
        reserved, secret = (*reserved, drawn), (*secret, drawn)
    if noble:
        nobles = tuple(other for other in nobles if other is not noble)
        visited, points = (*visited, noble), points + noble.points

    change = gain(position, move) - (returned if pay is None else pay)
    seats = list(hands)
    seats[seat] = _new(Hand, (tokens + change, bonuses, points, cards, reserved, secret, visited))
    passes = passes + 1 if taken is None and not (bought or shown or level) else 0
    return _new(Position, (bank - change, market, decks, nobles, tuple(seats), turn + 1, passes))


_Decks = tuple[tuple[Card, ...], ...]


def _draw(decks: _Decks, level: int) -> tuple[Card | None, _Decks]:
    deck, left = decks[level - 1], list(decks)
    left[level - 1] = deck[1:]
    return (deck[0] if deck else None), tuple(left)


def _refill(market: tuple[Card | None, ...], decks: _Decks, gone: Card) -> tuple[tuple[Card | None, ...], _Decks]:
    slots = list(market)
    slots[market.index(gone)], decks = _draw(decks, gone.level)
    return tuple(slots), decks


def _without(cards: tuple[Card, ...], gone: Card) -> tuple[Card, ...]:
    return tuple([card for card in cards if card is not gone])
