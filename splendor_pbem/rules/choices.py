"""The choices that finish an action: how to pay, what to return, which noble."""

from functools import lru_cache
from itertools import combinations_with_replacement

from splendor_pbem.rules.cards import Card, Noble
from splendor_pbem.rules.gems import NO_GEMS, TOKEN_COLOURS, Gems
from splendor_pbem.rules.moves import Move, excess, gain, legal_actions, price, usual_payment, visitors
from splendor_pbem.rules.position import Hand, Position


def payments(card: Card, hand: Hand) -> list[Gems]:
    """Every way to pay for an affordable card, from the least gold to the most."""
    usual = usual_payment(card, hand)
    coloured = usual._replace(gold=0)
    return [
        usual - kept + Gems(gold=spare)
        for spare in range(hand.tokens.gold - usual.gold + 1)
        for kept in _selections(coloured, spare)
    ]


def returns(position: Position, action: Move) -> tuple[Gems, ...]:
    """Every way to get down to ten tokens. With ten or fewer, the only way is to return nothing."""
    count = excess(position, action)
    return _selections(position.hand.tokens + gain(position, action), count) if count else (NO_GEMS,)


@lru_cache(maxsize=512)
def _selections(pool: Gems, count: int) -> tuple[Gems, ...]:
    return tuple(some for some in _amounts(count) if pool.covers(some))


@lru_cache
def _amounts(count: int) -> tuple[Gems, ...]:
    return tuple(map(Gems.of, combinations_with_replacement(TOKEN_COLOURS, count)))


def completions(position: Position, action: Move) -> list[Move]:
    """Every complete move that a legal action can become."""
    ways_to_pay = payments(action.buy, position.hand) if action.buy else [None]
    nobles: tuple[Noble | None, ...] = visitors(position, action) or (None,)
    return [
        Move(action.take, action.buy, action.reserve, action.reserve_deck, pay, returned, noble)
        for pay in ways_to_pay
        for returned in returns(position, action)
        for noble in nobles
    ]


def legal_moves(position: Position) -> list[Move]:
    """Every legal action with every set of choices."""
    return [move for action in legal_actions(position) for move in completions(position, action)]


def with_defaults(position: Position, action: Move) -> Move:
    """A legal action with sensible choices: colours before gold, and the least useful tokens back."""
    nobles = visitors(position, action)
    return action._replace(
        pay=usual_payment(action.buy, position.hand) if action.buy else None,
        returned=ranked_returns(position, action)[0],
        noble=min(nobles, key=lambda noble: _nearest_rival(position, noble)) if nobles else None,
    )


def ranked_returns(position: Position, action: Move) -> list[Gems]:
    """The ways to return tokens, first those that leave the mover closest to buying. Gold goes last."""
    ways = returns(position, action)
    if len(ways) == 1:
        return list(ways)
    hand, gained = position.hand, gain(position, action)
    prices = [price(card, hand) for card in position.market + hand.reserved if card and not card.face_down]

    def drawback(returned: Gems) -> tuple[int, float, int]:
        kept = hand.tokens + gained - returned
        closeness = sum(0.4 ** max(0, owed.beyond(kept).total - kept.gold) for owed in prices)
        return returned.gold, -closeness, gained.total - gained.beyond(returned).total

    return sorted(ways, key=drawback)


def _nearest_rival(position: Position, noble: Noble) -> int:
    """The noble to take first is the one that somebody else could get soonest."""
    rivals = (hand for seat, hand in enumerate(position.hands) if seat != position.mover)
    return min(noble.cost.beyond(hand.bonuses).total for hand in rivals)
