"""Tips for a learner, drawn from the position. They read only cards that are face up to the mover."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice

from splendor_pbem.i18n import CodedMessage, Text, all_of, coded, paragraph
from splendor_pbem.rules import COLOURS, GOAL, Card, Move, Position, apply, visitors
from splendor_pbem.rules.moves import tokens_short, usual_payment
from splendor_pbem.rules.position import RESERVE_LIMIT
from splendor_pbem.rules.scoring import points_from, winning_buys

_MOST_HINTS = 3
#: From this score on, one card can end the game.
_NEAR_THE_GOAL = 10
#: A card counts as a plan while it is at most this many tokens away.
_WITHIN_REACH = 3

#: The name of each seat that can still win.
_Names = dict[int, Text]


def hints(position: Position, all_names: Sequence[Text], left: Collection[int] = ()) -> tuple[Text, ...]:
    """At most three hints for the mover, the most urgent first. Seats that have `left` are no rivals."""
    if position.over or position.mover in left:
        return ()
    names = {seat: name for seat, name in enumerate(all_names) if seat not in left}
    if ways := _ways_to_finish(position, position.mover):
        return tuple(islice(_finishing(position, names, *ways[0]), _MOST_HINTS))
    if position.goal_reached:
        by_rival = any(position.hands[seat].points >= GOAL for seat in names)
        return (_about_leader("hint_last_turn", position, names) if by_rival else coded("hint_last_turn_by_bot"),)
    tips = chain(
        _threats(position, names),
        _big_finish(position),
        _seat_order(position, names),
        _plan(position),
        _cheap_point(position),
        _shared_colours(position),
    )
    return tuple(islice(tips, _MOST_HINTS))


def _ways_to_finish(position: Position, seat: int) -> list[tuple[int, Card | None]]:
    """Each score with its card, the highest first. There is no card if a waiting noble is enough."""
    held = position.hands[seat].points
    ways = [(held + points_from(position, seat, card), card) for card in (None, *winning_buys(position, seat))]
    return sorted((way for way in ways if way[0] >= GOAL), key=lambda way: -way[0])


def _can_reach(position: Position, names: _Names, seat: int, points: int, card: Card | None) -> CodedMessage:
    who = "you" if seat == position.mover else "rival"
    if card is None:
        return coded(f"hint_{who}_finish_any_move", name=names[seat], points=points)
    noble = "_and_noble" if points > position.hands[seat].points + card.points else ""
    place = position.place_of(card) or coded("hint_a_reserved_card")
    return coded(f"hint_{who}_finish{noble}", name=names[seat], points=points, card=place)


def _finishing(position: Position, names: _Names, points: int, card: Card | None) -> Iterator[Text]:
    yield _can_reach(position, names, position.mover, points, card)
    if any(position.hands[seat].points >= points for seat in names):
        yield _about_leader("hint_tie_break", position, names)
    later = [seat for seat in names if seat > position.mover]
    if not later:
        yield coded("hint_ends_at_once" if position.mover + 1 == len(position.hands) else "hint_no_rival_after")
        return
    yield coded("hint_others_still_move", names=all_of(names[seat] for seat in later), num=len(later))
    move = Move(buy=card, pay=usual_payment(card, position.hand) if card else None)
    # The card that would fill the gap stays unseen, and any noble that the mover could pick counts as gone.
    after = apply(position.seen_by(position.mover), move)
    after = after._replace(nobles=tuple(noble for noble in after.nobles if noble not in visitors(position, move)))
    for seat in later:
        answers = _ways_to_finish(after, seat)
        if answers and answers[0][0] >= points:
            yield coded("hint_could_be_overtaken", name=names[seat], points=answers[0][0])


def _about_leader(code: str, position: Position, names: _Names) -> CodedMessage:
    seat = max(names, key=lambda seat: position.hands[seat].points)
    return coded(code, name=names[seat], num=position.hands[seat].points)


def _threats(position: Position, names: _Names) -> Iterator[Text]:
    for step in range(1, len(position.hands)):
        seat = (position.mover + step) % len(position.hands)
        if seat in names and (ways := _ways_to_finish(position, seat)):
            # Name a way that can't be blocked, if there is one, so that nobody wastes a turn on the others.
            points, card = next((way for way in ways if way[1] in (None, *position.hands[seat].reserved)), ways[0])
            yield paragraph(_can_reach(position, names, seat, points, card), coded(_defence(position, card, len(ways))))


def _defence(position: Position, card: Card | None, ways: int) -> str:
    if card is None or card not in position.market:
        return "hint_cannot_block"
    if ways > 1:
        return "hint_several_threats"
    can_buy = tokens_short(card, position.hand) == 0
    if len(position.hand.reserved) < RESERVE_LIMIT:
        return "hint_reserve_or_buy_it" if can_buy else "hint_reserve_it"
    return "hint_buy_it" if can_buy else "hint_no_room_to_block"


def _big_finish(position: Position) -> Iterator[Text]:
    hand = position.hand
    if big := [card for card in _face_up(position.market + hand.reserved) if hand.points + card.points > GOAL]:
        card = min(big, key=lambda card: (tokens_short(card, hand), -card.points))
        after = hand.points + card.points
        yield coded("hint_big_finish", card=position.place_of(card), before=hand.points, after=after, goal=GOAL)


def _seat_order(position: Position, names: _Names) -> Iterator[Text]:
    last = len(position.hands) - 1
    if last in names and max(hand.points for hand in position.hands) >= _NEAR_THE_GOAL:
        later = [name for seat, name in names.items() if seat > position.mover]
        code = "hint_early_seat" if later else "hint_last_seat"
        yield coded(code, goal=GOAL, names=all_of(later), num=len(later), last=names[last])


def _plan(position: Position) -> Iterator[Text]:
    hand = position.hand
    prizes = [card for card in _face_up(position.market) if card.points > 1]
    near = [card for card in prizes if 0 < tokens_short(card, hand) <= _WITHIN_REACH]
    if near and len(hand.reserved) < RESERVE_LIMIT:
        card = max(near, key=lambda card: card.points - tokens_short(card, hand))
        hint = coded("hint_plan", num=tokens_short(card, hand), card=position.place_of(card), points=card.points)
        yield paragraph(hint, coded("hint_gold_helps") if position.bank.gold else None)


def _cheap_point(position: Position) -> Iterator[Text]:
    if scoring := [card for card in _face_up(position.row(1)) if card.points]:
        card = min(scoring, key=lambda card: tokens_short(card, position.hand))
        short = tokens_short(card, position.hand)
        yield coded("hint_cheap_point" if short else "hint_cheap_point_now", card=position.place_of(card), num=short)


def _shared_colours(position: Position) -> Iterator[Text]:
    bonuses = position.hand.bonuses
    askers = [sum(noble.cost[colour] > bonuses[colour] for noble in position.nobles) for colour in COLOURS]
    colour = max(COLOURS, key=lambda colour: (askers[colour], bonuses[colour]))
    if askers[colour] > 1:
        cards = [card for card in _face_up(position.market) if card.bonus == colour]
        nearest = min(cards, key=lambda card: tokens_short(card, position.hand), default=None)
        code = "hint_shared_colour_with_card" if nearest else "hint_shared_colour"
        yield coded(code, nobles=askers[colour], colour=colour, card=nearest and position.place_of(nearest))


def _face_up(cards: tuple[Card | None, ...]) -> list[Card]:
    return [card for card in cards if card and not card.face_down]
