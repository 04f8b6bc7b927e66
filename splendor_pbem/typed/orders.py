"""From the clauses of one order to the move, with the position deciding among the ways to read them."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from splendor_pbem.rules import (
    COLOURS,
    PASS,
    Gems,
    IllegalMove,
    MissingChoice,
    Move,
    Position,
    UnreadableMove,
    checked,
    payments,
    price,
    visitors,
)
from splendor_pbem.rules.moves import excess, usual_payment
from splendor_pbem.typed.cards import deck_level, describe_card, matching_cards, named_noble, several_cards
from splendor_pbem.typed.clauses import Clause
from splendor_pbem.typed.tokens import colours_in, has_counts, read_tokens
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
    named = sum(word.has("colour", "initial") for word in clause.words)
    is_tokens = not clause.has(*CARD_WORDS, "card", "cost") or (named > 1 and not clause.has("card", "cost"))
    if is_tokens and clause.verb not in ("buy", "reserve"):
        order = _take(clause, position).at_most(Certainty.GUESSED if clause.has(*CARD_WORDS) else Certainty.PLAIN)
    elif is_tokens and clause.verb == "buy" and named > 1 and not clause.has("with", "place"):
        order = _take(clause, position).at_most(Certainty.GUESSED)
    else:
        order = _card_action(clause, position)
    return _as_typed(order, clause.words)


def with_choice(order: Order, clause: Clause, position: Position, *, kind: str = "") -> Order:
    """Raises a Refusal."""
    move, words = order.move, clause.words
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
        return _as_typed(_with_payment(order, words, position), words)
    readings, owed = read_tokens(words), excess(position, move)
    if owed > 1 and not has_counts(words):
        readings, order = [Gems(*(owed * n for n in gems)) for gems in readings], order.at_most(Certainty.INFERRED)
    chosen = _best([move._replace(returned=gems) for gems in readings], position)
    return _as_typed(chosen.at_most(order.certainty), words)


def _as_typed(order: Order, words: Sequence[Word]) -> Order:
    return order.at_most(Certainty.INFERRED) if any(word.is_inferred for word in words) else order


def _best(moves: list[Move], position: Position) -> Order:
    """The first legal reading. It is a guess if another is legal too."""
    legal = [move for move in moves if is_open(move, position)]
    certainty = Certainty.PLAIN if len(moves) == 1 else Certainty.GUESSED if len(legal) > 1 else Certainty.INFERRED
    return Order((legal or moves)[0], certainty)


def _take(clause: Clause, position: Position) -> Order:
    named = colours_in(clause.words)
    if clause.has("all") and (not named or clause.has("except", "but")):
        rest = Gems.of(colour for colour in COLOURS if position.bank[colour] and not named[colour])
        return Order(Move(take=rest), Certainty.GUESSED)
    if clause.has("except"):
        raise UnreadableMove("typed_negation")
    order = _best([Move(take=gems) for gems in read_tokens(clause.words)], position)
    return order.at_most(Certainty.GUESSED) if clause.has("back") else order


def _card_action(clause: Clause, position: Position) -> Order:
    found, verb = describe_card(clause.words), clause.verb
    is_exact = verb in ("buy", "reserve") and not found.is_guess
    if found.is_deck:
        is_exact = is_exact and verb == "reserve"
        return Order(Move(reserve_deck=deck_level(found)), Certainty.PLAIN if is_exact else Certainty.GUESSED)
    paid: list[Word] = []
    if verb != "reserve" and not clause.has("cost") and (found.places or colours_in(found.amounts).gold):
        paid, found.amounts = found.amounts, []
    elif found.places and not colours_in(found.amounts)._replace(gold=0):
        found.amounts = []
    cards = matching_cards(found, clause.words, position)
    if verb == "reserve" and len(cards) > 1:
        cards = [card for card in cards if card in position.market] or cards
    moves = [Move(reserve=card) if verb == "reserve" else Move(buy=card) for card in cards]
    if verb not in ("buy", "reserve") and not any(is_open(move, position) for move in moves):
        moves = [Move(reserve=card) for card in cards]
    if len(moves) > 1:
        moves, is_exact = _narrowed(moves, clause, position), False
    if len(moves) != 1:
        raise several_cards([card for card in cards if card in _cards_of(moves)] or cards, position)
    is_named = found.places or (clause.has("reserved") and not (found.bonuses or found.points or found.amounts))
    order = Order(moves[0], Certainty.GUESSED if not is_exact else Certainty.PLAIN if is_named else Certainty.INFERRED)
    return _with_payment(order, paid, position) if paid and order.move.buy else order


def _cards_of(moves: Sequence[Move]) -> list[object]:
    return [move.buy or move.reserve for move in moves]


def _narrowed(moves: list[Move], clause: Clause, position: Position) -> list[Move]:
    legal = [move for move in moves if is_open(move, position)]
    rank = next((word.classes["price_rank"] for word in clause.words if word.has("price_rank")), None)
    prices = {move: price(card, position.hand).total for move in legal if (card := move.buy or move.reserve)}
    if not (rank and prices):
        return legal
    wanted = {"none": 0, "lowest": min(prices.values()), "highest": max(prices.values())}[rank]
    return [move for move in legal if prices[move] == wanted]


def _with_payment(order: Order, words: Sequence[Word], position: Position) -> Order:
    """People often name only a part of what they pay, such as the gold."""
    move, named = order.move, read_tokens(words)[0]
    if move.buy and not is_open(move._replace(pay=named), position) and is_open(move, position):
        if usual_payment(move.buy, position.hand).covers(named):
            return order.at_most(Certainty.INFERRED)
        if len(ways := [way for way in payments(move.buy, position.hand) if way.covers(named)]) == 1:
            return Order(move._replace(pay=ways[0]), Certainty.GUESSED)
    return Order(move._replace(pay=named), order.certainty)
