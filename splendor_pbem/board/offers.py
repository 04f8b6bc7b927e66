"""The few moves that a turn email puts first. They are chosen by arithmetic: a search would make each mail too slow."""

from collections.abc import Iterator
from itertools import islice

from msgspec import Struct

from splendor_pbem.board.describe import Board
from splendor_pbem.board.pieces import Action, CardSpot
from splendor_pbem.rules import Hand
from splendor_pbem.rules.gems import NO_GEMS
from splendor_pbem.rules.position import TOKEN_LIMIT

_MOST_OFFERS = 4
_MOST_BUYS = 2


class Offer(Struct, frozen=True):
    action: Action
    #: The card that it buys or reserves, or that a take brings nearer. None for a take that helps with no card.
    spot: CardSpot | None = None
    #: After a take: the tokens still lacking for that card, if those that it needs are kept.
    short: int = 0


def card_spots(board: Board) -> list[CardSpot]:
    """The market, and then the viewer's reserve."""
    return [*(spot for row in board.rows for spot in row.spots), *(board.viewer.reserved if board.viewer else ())]


def offers(board: Board) -> list[Offer]:
    """The best buys, then the most useful takes. With neither, a card to reserve."""
    if not board.can_move or board.viewer is None:
        return []
    spots = card_spots(board)
    # In the final round, no turn follows in which to spend what is taken.
    most_buys, targets = (_MOST_OFFERS - 1, []) if board.final_round else (_MOST_BUYS, spots)
    buys = [Offer(spot.buy, spot) for spot in sorted(spots, key=_buy_order) if spot.buy][:most_buys]
    takes = list(islice(_useful_takes(board.takes, targets, board.viewer.hand), _MOST_OFFERS - len(buys)))
    if chosen := buys + (takes or [Offer(action) for action in board.takes[:1]]):
        return chosen
    return [Offer(spot.reserve, spot) for spot in sorted(spots, key=lambda spot: spot.short) if spot.reserve][:1]


def _buy_order(spot: CardSpot) -> tuple[int, ...]:
    """A noble, then points, then the least gold and the fewest tokens."""
    if not spot.buy or not spot.card or spot.payment is None:
        return ()
    return -spot.buy.brings_noble, -spot.card.points, spot.payment.gold, spot.payment.total


def _useful_takes(takes: tuple[Action, ...], spots: list[CardSpot], hand: Hand) -> Iterator[Offer]:
    """Best first, and each for another card. One token nearer counts as much as two points."""
    wanted = [(spot, spot.card, spot.lacks) for spot in spots if spot.card and spot.lacks]
    # Some prices are more than a full hand can pay.
    most_gains = [spot.short - max(0, card.cost.beyond(hand.bonuses).total - TOKEN_LIMIT) for spot, card, _ in wanted]
    by_colour = list(zip(*(lacks for _, _, lacks in wanted), strict=True))
    helps = {count: [[min(count, lack) for lack in column] for column in by_colour] for count in (1, 2)}
    ranked = []
    for take, action in enumerate(takes if wanted else ()):
        gems = action.move.take or NO_GEMS
        columns = [helps[count][colour] for colour, count in enumerate(gems) if count]
        gains = list(map(min, map(sum, zip(*columns, strict=True)), most_gains))
        tie_break = -sum(gains), -gems.total
        for target, gain in enumerate(gains):
            if gain:
                spot, card, _ = wanted[target]
                short = spot.short - gain
                distance = 2 * short - card.points + action.returns
                ranked.append((distance, -gain, *tie_break, take, target, short))
    used_takes, used_targets = set(), set()
    for *_order, take, target, short in sorted(ranked):
        if take not in used_takes and target not in used_targets:
            used_takes.add(take)
            used_targets.add(target)
            yield Offer(takes[take], wanted[target][0], short)
