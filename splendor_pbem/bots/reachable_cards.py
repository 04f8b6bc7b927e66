"""How close a seat is to each card and noble."""

from functools import lru_cache
from typing import NamedTuple

from splendor_pbem.rules import Card, Gems, Noble, Position
from splendor_pbem.rules.scoring import points_from

#: A take of three colours is seldom useful in full.
_USEFUL_TOKENS_PER_TURN = 2.5


class ReachableCard(NamedTuple):
    card: Card
    #: With the noble that the card would bring.
    points: int
    #: The estimated turns of collecting tokens first. 0 if the card can be bought now.
    wait: float


class NobleProgress(NamedTuple):
    #: The nobles' points, discounted for each card that is still missing.
    value: float
    #: By colour: what one more card adds to the value.
    gains: tuple[float, ...]
    may_visit_next_turn: bool


@lru_cache(maxsize=4096)
def noble_progress(nobles: tuple[Noble, ...], bonuses: Gems, discount: float = 0.65) -> NobleProgress:
    total, gains, may_visit = 0.0, [0.0] * len(bonuses), False
    for noble in nobles:
        missing = noble.cost.beyond(bonuses)
        value = noble.points * discount**missing.total
        total += value
        may_visit |= missing.total <= 1
        for colour, _ in missing.items():
            gains[colour] += value / discount - value
    return NobleProgress(total, tuple(gains), may_visit)


def reachable_cards(position: Position, seat: int) -> list[ReachableCard]:
    """Every face-up card that is open to the seat. Spelled out by colour, for speed."""
    hand, bank = position.hands[seat], position.bank
    white, blue, green, red, black, gold = hand.tokens + hand.bonuses
    may_visit = noble_progress(position.nobles, hand.bonuses).may_visit_next_turn
    found = []
    for card in position.market + hand.reserved:
        if card is None or card.face_down:
            continue
        w, u, g, r, k, _ = card.cost
        lacking = widest = sold_out = 0
        for colour, gap in enumerate((w - white, u - blue, g - green, r - red, k - black)):
            if gap > 0:
                lacking += gap
                if gap > widest:
                    widest = gap
                if gap > bank[colour]:
                    sold_out += gap - bank[colour]
        wait = 0.0
        if lacking > gold:
            wait = max(widest - gold, (lacking - gold) / _USEFUL_TOKENS_PER_TURN, 1) + max(0, sold_out - gold)
        found.append(ReachableCard(card, points_from(position, seat, card) if may_visit else card.points, wait))
    return found
