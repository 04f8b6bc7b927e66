"""Why one move beats another, as coded messages. Each states a fact that the mover could have seen.

The values are ints and strings, so that they can be stored. i18n/sentences/review.toml says what they stand for.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, product

from splendor_pbem.bots.reachable_cards import reachable_cards
from splendor_pbem.i18n import CodedMessage, coded
from splendor_pbem.review.report import Reasons
from splendor_pbem.rules import GOAL, PASS, Card, Move, Position, apply, price, shortfall
from splendor_pbem.rules.moves import gain, tokens_short
from splendor_pbem.rules.position import RESERVE_LIMIT
from splendor_pbem.rules.scoring import affordable_cards, most_points, points_from

#: A card or a noble that is further off than this, in tokens or in cards, is no reason for a move.
_NEAR_TOKENS, _NEAR_CARDS = 4, 3


class MoveComparison:
    """Two moves from the mover's view, and the positions that they lead to."""

    def __init__(self, position: Position, good: Move, other: Move, left: Collection[int]) -> None:
        self.seat, self.good, self.other, self.left = position.mover, good, other, left
        self.view = position.seen_by(self.seat)
        self.after_good, self.after_other = apply(self.view, good), apply(self.view, other)
        self.good_hand, self.other_hand = self.after_good.hands[self.seat], self.after_other.hands[self.seat]
        is_last_round = self.after_good.goal_reached or self.after_other.goal_reached
        seats = [*range(self.seat + 1, len(position.hands)), *range(0 if is_last_round else self.seat)]
        #: The rivals who are sure of another turn after either move, in the order in which they move.
        self.rivals_to_move = [seat for seat in seats if seat not in left]

    def about(self, card: Card, code: str, **values: object) -> CodedMessage:
        """A message that names a card by its place before the move."""
        return coded(code, card=self.view.place_of(card), card_points=card.points, **values)


def why_better(position: Position, better: Move, played: Move, left: Collection[int] = ()) -> Reasons:
    both = MoveComparison(position, better, played, left)
    return (*(_advantages(both) or [coded("review_better_in_search")]), *islice(_drawbacks(both), 1))


def why_good(position: Position, played: Move, left: Collection[int] = ()) -> Reasons:
    return _advantages(MoveComparison(position, played, PASS, left)) or (coded("review_best_in_search"),)


def why_lucky(position: Position, played: Move, after: Position, luck: Sequence[float]) -> Reasons:
    """What the card that the turn showed meant. `luck` is what it added to each seat's chance."""
    if played.buy and played.buy in position.hand.secret:
        return (coded("review_secret_shown", rival=position.mover),)
    card = next(card for card in after.market if card and card not in position.market)
    place, helped, hurt = after.place_of(card), luck.index(max(luck)), luck.index(min(luck))
    about = {"card": place, "card_points": card.points}
    short = tokens_short(card, after.hands[helped])
    if short > _NEAR_TOKENS or short > tokens_short(card, after.hands[hurt]):
        return (coded("review_new_card_no_help", rival=hurt, **about),)
    found = [coded("review_new_card_near" if short else "review_new_card_affordable", rival=helped, num=short, **about)]
    points = points_from(after, helped, card)
    if after.hands[helped].points + points >= GOAL:
        found.append(coded("review_next_buy_reaches_goal", num=after.hands[helped].points + points))
    elif points > card.points:
        found.append(coded("review_next_buy_brings_noble"))
    return tuple(found)


def _advantages(both: MoveComparison) -> Reasons:
    """The two most important things that the good move does and the other does not."""
    for_later = (_next_buy, _noble, _bonus, _target_denied, _nearer_card, _tokens_denied, _more_buys, _gold)
    finders = (_card_denied, _score, *(() if both.after_good.goal_reached else for_later))
    found = filter(None, (tuple(find(both)) for find in finders))
    return tuple(_win(both)) or tuple(chain(*islice(found, 2)))


def _win(both: MoveComparison) -> Iterator[CodedMessage]:
    seat, after, points = both.seat, both.after_good, both.good_hand.points
    if after.over and seat in (winners := after.result(both.left).winners):
        yield coded("review_wins" if len(winners) == 1 else "review_shares_win", num=points)
    elif points >= GOAL > both.other_hand.points and seat in after.result(both.left).winners:
        rivals = [after.hands[each].points + most_points(after, each) for each in both.rivals_to_move]
        is_ahead = max(rivals + [hand.points for hand in after.hands[:seat]], default=0) < points
        yield coded("review_reaches_goal_ahead" if is_ahead else "review_reaches_goal", num=points)


def _score(both: MoveComparison) -> Iterator[CodedMessage]:
    if both.good.buy and both.good_hand.points > both.other_hand.points:
        points = both.good_hand.points - both.view.hand.points
        yield coded("review_scores_with_noble" if both.good.noble else "review_scores", num=points)


def _card_denied(both: MoveComparison) -> Iterator[CodedMessage]:
    """The good move takes a card off the table that a rival could pay for, and that beats the rival's other buys."""
    card, after = both.good.buy or both.good.reserve, both.after_other
    threats = [
        (after.hands[rival].points + points, points, rival)
        for rival in both.rivals_to_move
        if card in affordable_cards(after, rival)
        and (points := points_from(after, rival, card)) > most_points(both.after_good, rival)
    ]
    if card and threats:
        total, points, rival = max(threats)
        code, number = ("review_denies_goal", total) if total >= GOAL else ("review_denies_points", points)
        yield coded(code, rival=rival, num=number)
        if points > card.points:
            yield coded("review_denies_noble")


def _target_denied(both: MoveComparison) -> Iterator[CodedMessage]:
    """The good move takes a card that a rival is close to, and leaves them none as near and as valuable."""
    card = both.good.buy or both.good.reserve
    if not card or card not in both.after_other.market or any(_card_denied(both)):
        return
    for rival in both.rivals_to_move:
        hand = both.view.hands[rival]
        short, others = tokens_short(card, hand), filter(None, both.after_good.market + hand.reserved)
        if short <= 2 and not any(each.points >= card.points and tokens_short(each, hand) <= short for each in others):
            yield coded("review_denies_near_card" if short else "review_denies_card", rival=rival, num=short)
            return


def _more_buys(both: MoveComparison) -> Iterator[CodedMessage]:
    good, other = (len(affordable_cards(after, both.seat)) for after in (both.after_good, both.after_other))
    if good > other and not both.other.buy and not any(_next_buy(both)):
        yield coded("review_more_buys", num=good, other=other)


def _next_buy(both: MoveComparison) -> Iterator[CodedMessage]:
    """The good move leaves a better buy for the next turn than the other does."""
    seat, after = both.seat, both.after_good
    card = max(affordable_cards(after, seat), key=lambda card: points_from(after, seat, card), default=None)
    if not card or card is both.other.buy:
        return
    points = points_from(after, seat, card)
    total = both.good_hand.points + points
    if points <= most_points(both.after_other, seat) or total <= both.other_hand.points:
        return
    if not tokens_short(card, both.view.hand):
        yield both.about(card, "review_keeps_affordable")
    elif both.good.reserve and gain(both.view, both.good):
        yield both.about(card, "review_gold_makes_affordable")
    else:
        yield both.about(card, "review_makes_affordable")
    if total >= GOAL:
        yield coded("review_next_buy_reaches_goal", num=total)
    elif points > card.points:
        yield coded("review_next_buy_brings_noble")


def _noble(both: MoveComparison) -> Iterator[CodedMessage]:
    if not both.good.buy:
        return
    nearer = []
    for noble in both.after_good.nobles:
        good, other = (noble.cost.beyond(hand.bonuses).total for hand in (both.good_hand, both.other_hand))
        if 0 < good < other:
            nearer.append((good, both.view.noble_place(noble)))
    if nearer and min(nearer)[0] <= _NEAR_CARDS:
        yield coded("review_nearer_noble", num=min(nearer)[0], place=min(nearer)[1])
    elif len(nearer) > 1:
        yield coded("review_bonus_for_nobles", colour=both.good.buy.bonus.key, num=len(nearer))


def _bonus(both: MoveComparison) -> Iterator[CodedMessage]:
    card = both.good.buy
    if not card or any(_noble(both)) or any(_score(both)):
        return
    cost = price(card, both.view.hand).total
    if not both.other.buy or cost < price(both.other.buy, both.view.hand).total:
        yield coded("review_bonus" if cost else "review_free_bonus", colour=card.bonus.key, num=cost)


def _tokens_denied(both: MoveComparison) -> Iterator[CodedMessage]:
    """The take empties a pile that a rival needs for a card worth points."""
    if not both.good.take:
        return
    emptied = [each for each in both.good.take.each() if both.after_other.bank[each] and not both.after_good.bank[each]]
    for colour, rival, card in product(emptied, both.rivals_to_move, filter(None, both.after_other.market)):
        hand = both.view.hands[rival]
        if card.points > 1 and shortfall(card, hand)[colour] and 0 < tokens_short(card, hand) <= 2:
            yield both.about(card, "review_empties_pile", colour=colour.key, rival=rival)
            return


def _nearer_card(both: MoveComparison) -> Iterator[CodedMessage]:
    nearer = []
    for card, points, _ in reachable_cards(both.after_good, both.seat):
        good, other = tokens_short(card, both.good_hand), tokens_short(card, both.other_hand)
        if card is not both.other.buy and good < other and good <= _NEAR_TOKENS:
            nearer.append(((points + 1) * (other - good) / (1 + good), good, other, card))
    if nearer and not any(_next_buy(both)):
        _, good, other, card = max(nearer, key=lambda each: each[0])
        yield both.about(card, "review_nearer_card" if good else "review_leaves_enough", num=good, other=other)


def _gold(both: MoveComparison) -> Iterator[CodedMessage]:
    held, good, other = (hand.tokens.gold for hand in (both.view.hand, both.good_hand, both.other_hand))
    if other < good <= held:
        yield coded("review_saves_gold")
    elif other < good and not any(_next_buy(both)):
        yield coded("review_earns_gold")


def _drawbacks(both: MoveComparison) -> Iterator[CodedMessage]:
    """What was wrong with the other move, the worst first."""
    view, move, after = both.view, both.other, both.after_other
    if after.over and both.seat not in (winners := after.result(both.left).winners):
        code = ("review_loses_to_one", "review_loses_to_two", "review_loses_to_three")[len(winners) - 1]
        yield coded(code, **dict(zip(("rival", "rival_2", "rival_3"), winners, strict=False)))
    if after.goal_reached and not (view.goal_reached or both.after_good.goal_reached):
        for rival in both.rivals_to_move:
            if (total := after.hands[rival].points + most_points(after, rival)) > both.other_hand.points:
                yield coded("review_starts_last_round", rival=rival, num=total)
    if any(_win(both)):
        return
    if move.returned.total > both.good.returned.total:
        yield coded("review_returns_tokens", num=move.returned.total)
    if (move.reserve or move.reserve_deck) and not gain(view, move):
        yield coded("review_reserves_without_gold")
    if move.reserve and (short := tokens_short(move.reserve, both.other_hand)) > _NEAR_TOKENS:
        yield coded("review_reserves_distant_card", place=view.place_of(move.reserve), num=short)
    if len(both.other_hand.reserved) == RESERVE_LIMIT > len(view.hand.reserved) and not both.good.reserve:
        yield coded("review_fills_reserve")
    if move.take and move.take.total == 1 and not both.good.take:
        yield coded("review_takes_one_token")
    if move.buy and move.pay and move.pay.total > 2 and not (both.good.buy or move.noble):
        yield both.about(move.buy, "review_spends" if move.buy.points else "review_spends_for_none", num=move.pay.total)
