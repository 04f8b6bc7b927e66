"""The legal action that best fits some words which are no exact order. It is only ever proposed."""

from contextlib import suppress

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Card, Gems, Hand, Move, Position, price
from splendor_pbem.rules.moves import legal_actions, shortfall
from splendor_pbem.typed.cards import describe_card, matching_cards
from splendor_pbem.typed.clauses import Clause
from splendor_pbem.typed.tokens import colours_in, has_counts, read_tokens
from splendor_pbem.typed.words import value_of


def likeliest(clause: Clause, position: Position) -> Move | None:
    """None unless one stands out. The kind of action counts first, and then how well it fits."""
    found = describe_card(clause.words)
    verb = clause.verb or (value_of(clause.words[:1], "verb_initial") if found.places else "")
    scores: dict[Move, tuple[int, int]] = {}
    if verb != "reserve" and (not clause.names_card or (colours_in(clause.words).total > 1 and not found.amounts)):
        with suppress(Refusal):
            takes = [move.take for move in legal_actions(position) if move.take and _fits(move.take, clause)]
            if verb != "buy" or has_counts(clause.words):
                scores |= {Move(take=gems): (3, gems.total) for gems in takes}
    is_described = len(found.bonuses) == 1 and clause.has("determiner")
    is_other = found.is_deck or any(word.has("initial") and not word.has("slot") for word in clause.words[1:])
    if (clause.names_card or verb in ("buy", "reserve") or is_described) and not is_other:
        with suppress(Refusal):
            for card in matching_cards(found, clause.words, position):
                rank = _rank(card, value_of(clause.words, "rank"), position.hand)
                scores |= {} if verb == "reserve" else {Move(buy=card): (2, rank)}
                scores |= {} if verb == "buy" else {Move(reserve=card): (1, rank)}
    ranked = sorted(filter(scores.__contains__, legal_actions(position)), key=scores.__getitem__, reverse=True)
    is_tie = len(ranked) > 1 and scores[ranked[0]] == scores[ranked[1]]
    return ranked[0] if ranked and not (is_tie or clause.has("odd_colour")) else None


def _fits(gems: Gems, clause: Clause) -> bool:
    named = colours_in(clause.words)
    if clause.has("except", "but") or (clause.has("all", "each") and not named):
        return clause.has("all", "each") and max(gems) == 1 and gems.beyond(named) == gems
    return max(gems) == 2 and gems.covers(named) if clause.has("same") else gems in read_tokens(clause.words)


def _rank(card: Card, wanted: str, hand: Hand) -> int:
    cost = price(card, hand).total
    return {"cheap": -cost, "dear": cost, "points": card.points, "no_gold": -shortfall(card, hand).total}.get(wanted, 0)
