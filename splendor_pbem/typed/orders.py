"""From the clauses of one order to the move, with the position deciding among the ways to read them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import PASS, Gems, IllegalMove, MissingChoice, Move, Position, UnreadableMove, checked
from splendor_pbem.rules.choices import payments
from splendor_pbem.rules.moves import excess, usual_payment, visitors
from splendor_pbem.typed.cards import deck_level, describe_card, matching_cards, named_noble, several_cards
from splendor_pbem.typed.clauses import Clause
from splendor_pbem.typed.scoring import likeliest
from splendor_pbem.typed.tokens import colours_in, has_counts, has_loose_count, read_tokens
from splendor_pbem.typed.words import CARD_WORDS, Word


class Certainty(IntEnum):
    GUESSED = 0
    INFERRED = 1
    PLAIN = 2


class Order(NamedTuple):
    move: Move
    certainty: Certainty

    def at_most(self, certainty: Certainty) -> "Order":
        return Order(self.move, min(self.certainty, certainty))


def is_open(move: Move, position: Position) -> bool:
    """Whether it is legal, or lacks only a choice."""
    try:
        checked(position, move)
    except IllegalMove as refusal:
        return isinstance(refusal, MissingChoice)
    return True


def is_choice(clause: Clause) -> bool:
    """It goes with an action: a payment, a return, a noble, or the gold that a reservation brings."""
    colours = colours_in(clause.words)
    is_gold = colours.gold == colours.total == 1 and clause.verb in ("take", "choose") and not clause.has(*CARD_WORDS)
    return is_gold or clause.verb in ("pay", "return") or (clause.has("noble") and not clause.has("buy", "reserve"))


def read_action(clause: Clause, position: Position) -> Order:
    """Raises a Refusal."""
    if clause.verb == "pass":
        if clause.has(*CARD_WORDS, "colour"):
            raise UnreadableMove("typed_negation")
        return Order(PASS, Certainty.PLAIN)
    if clause.has("buy") and clause.has("reserve"):
        raise UnreadableMove("typed_several_moves")
    try:
        is_card = clause.names_card or clause.verb in ("buy", "reserve")
        order = _card_action(clause, position) if is_card else _take(clause, position)
    except Refusal:
        if (move := likeliest(clause, position)) is None:
            raise
        order = Order(move, Certainty.GUESSED)
    if order.certainty == Certainty.GUESSED or (clause.verb in ("", "choose") and not is_open(order.move, position)):
        order = Order(move, Certainty.GUESSED) if (move := likeliest(clause, position)) else order
    if order.move.buy and (paid := describe_card(clause.words).paid):
        order = _with_payment(order, paid, position)
    order = order.at_most(Certainty.GUESSED) if has_loose_count(clause.words) else order
    return order.at_most(Certainty.INFERRED if clause.is_inferred else Certainty.PLAIN)


def with_choice(order: Order, clause: Clause, position: Position, *, kind: str = "") -> Order:
    """Raises a Refusal."""
    move, words = order.move, clause.words
    order = order.at_most(Certainty.INFERRED) if clause.is_inferred else order
    order = order.at_most(Certainty.GUESSED) if has_loose_count(words) else order
    kind = kind or (clause.verb if clause.verb in ("pay", "return") else "noble" if clause.has("noble") else "gold")
    if kind == "gold":
        if not (move.reserve or move.reserve_deck):
            raise IllegalMove("take_gold")
        return order
    if kind == "noble":
        noble = named_noble(words, visitors(position, move), position)
        if noble and move.noble not in (None, noble):
            raise UnreadableMove("typed_choice_repeated")
        is_described = noble and not (any(word.classes.get("noble") for word in words) or clause.has("place"))
        order = Order(move._replace(noble=noble or move.noble), order.certainty)
        return order.at_most(Certainty.INFERRED) if is_described else order
    if move.pay if kind == "pay" else move.returned:
        raise UnreadableMove("typed_choice_repeated")
    if kind == "pay":
        return _with_payment(order, words, position)
    readings, owed = read_tokens(words), excess(position, move)
    if owed > 1 and not has_counts(words):
        readings, order = [Gems(*(owed * n for n in gems)) for gems in readings], order.at_most(Certainty.INFERRED)
    return _best([move._replace(returned=gems) for gems in readings], position).at_most(order.certainty)


def _best(moves: list[Move], position: Position) -> Order:
    """The first legal reading. It is a guess if another is legal too."""
    legal = [move for move in moves if is_open(move, position)]
    certainty = Certainty.PLAIN if len(moves) == 1 else Certainty.GUESSED if len(legal) > 1 else Certainty.INFERRED
    return Order((legal or moves)[0], certainty)


def _take(clause: Clause, position: Position) -> Order:
    if clause.has("except", "but"):
        raise UnreadableMove("typed_negation")
    order = _best([Move(take=gems) for gems in read_tokens(clause.words)], position)
    return order.at_most(Certainty.GUESSED) if clause.has("back") else order


def _card_action(clause: Clause, position: Position) -> Order:
    found, verb = describe_card(clause.words), clause.verb
    if found.is_deck:
        is_exact = verb == "reserve" and not found.is_guess
        return Order(Move(reserve_deck=deck_level(found)), Certainty.PLAIN if is_exact else Certainty.GUESSED)
    cards = matching_cards(found, clause.words, position)
    if verb == "reserve":
        cards = [card for card in cards if card in position.market] or cards
    if len(cards) > 1:
        raise several_cards(cards, position)
    move = Move(reserve=cards[0]) if verb == "reserve" else Move(buy=cards[0])
    # 'Buy two reds' may be about tokens.
    may_be_tokens = verb == "buy" and not clause.names_card and has_counts(found.amounts)
    if verb not in ("buy", "reserve") or found.is_guess or may_be_tokens or clause.has("rank"):
        return Order(move, Certainty.GUESSED)
    is_named = found.places or (clause.has("reserved") and not (found.bonuses or found.points or found.amounts))
    return Order(move, Certainty.PLAIN if is_named else Certainty.INFERRED)


def _with_payment(order: Order, words: Sequence[Word], position: Position) -> Order:
    """People often name only a part of what they pay, such as the gold."""
    move, named = order.move, read_tokens(words)[0]
    if move.buy and not is_open(move._replace(pay=named), position) and is_open(move, position):
        if usual_payment(move.buy, position.hand).covers(named):
            return order.at_most(Certainty.INFERRED)
        if len(ways := [way for way in payments(move.buy, position.hand) if way.covers(named)]) == 1:
            return Order(move._replace(pay=ways[0]), Certainty.GUESSED)
    return Order(move._replace(pay=named), order.certainty)
