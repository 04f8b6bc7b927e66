"""The cards, decks and nobles that some words name or describe."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from splendor_pbem.i18n import one_of
from splendor_pbem.rules import LEVELS, Card, Gems, Noble, Position, UnreadableMove, price
from splendor_pbem.rules.notation import read_card, read_noble
from splendor_pbem.rules.position import SLOTS
from splendor_pbem.typed.tokens import colours_in, counts_first, read_tokens
from splendor_pbem.typed.words import Word, any_has, value_of

_NO_DECK = ("line", "side", "deck")


@dataclass
class Description:
    """What was said of a card. Each set holds every value that was given, so two values fit no card."""

    places: set[str] = field(default_factory=set)
    levels: set[int] = field(default_factory=set)
    #: Counted from 1 at the left, or from -1 at the right.
    columns: set[int] = field(default_factory=set)
    points: set[int] = field(default_factory=set)
    bonuses: set[str] = field(default_factory=set)
    #: The words for what it costs, and those for what is paid.
    amounts: list[Word] = field(default_factory=list)
    paid: list[Word] = field(default_factory=list)
    is_deck: bool = False
    #: Some of it could be meant another way.
    is_guess: bool = False


def describe_card(all_words: Sequence[Word]) -> Description:
    found = Description(is_deck=any_has(all_words, "deck"))
    blank = Word("")
    start = next((index for index, word in enumerate(all_words) if word.has("with", "cost", "pay")), len(all_words))
    all_words = [*all_words[:start], *counts_first(all_words[start:])]
    words = [blank, *(word for word in all_words if set(word.classes) - {"filler", "open", "pointer"}), blank, blank]
    in_amounts, is_reserved = False, any_has(all_words, "reserved")
    for before, word, after, third in zip(words, words[1:], words[2:], words[3:], strict=False):
        if word.has("with") and colours_in(found.amounts).gold:
            break
        in_amounts = in_amounts or word.has("with", "cost", "pay")
        if word.has("place"):
            found.places.add(word.classes["place"])
        elif word.has("colour"):
            is_counted = before.has("number") and not before.has("filler", "level") and before in found.amounts[-1:]
            if is_counted or (in_amounts and not after.has("card")):
                found.amounts.append(word)
            elif word.classes["colour"] != "gold":
                found.bonuses.add(word.classes["colour"])
        elif word.has("verb_initial") and word is all_words[0]:
            found.is_guess = True
        elif word.has("slot") and (not word.has("number") or (before.has("card") and not after.has("colour", "card"))):
            found.columns.add(SLOTS.lower().index(word.classes["slot"]) + 1)
        elif word.has("number"):
            _add_number(found, before, word, after, third, in_amounts=in_amounts)
        elif word.has("ordinal"):
            ordinal = int(word.classes["ordinal"])
            (found.levels if after.has("level", "deck") else found.columns).add(ordinal)
            # People count rows from either end.
            found.is_guess |= after.has("line") and ordinal != 2
        elif word.has("top") and (third.has("number") or not after.has("level")) and not after.has(*_NO_DECK):
            found.is_deck = True
        elif word.has("row") and not (word.has("top") and third.has("number") and not after.has("side")):
            (found.columns if is_reserved and not after.has("level") else found.levels).add(int(word.classes["row"]))
            found.is_guess |= not after.has("level", "side", "deck")
    if not found.places and (side := value_of(words, "side")):
        found.columns = {-column if side == "right" else column for column in found.columns or {1}}
    if not any_has(words, "cost") and (found.places or colours_in(found.amounts).gold):
        found.paid, found.amounts = found.amounts, []
    return found


def _add_number(found: Description, before: Word, word: Word, after: Word, third: Word, *, in_amounts: bool) -> None:
    number = int(word.classes["number"])
    if after.has("points") and not (word.has("filler") and third.has("number")):
        found.points.add(number)
    elif word.has("filler"):
        found.amounts += [word] if in_amounts and after.has("colour") else []
    elif before.has("level", "deck") and not (in_amounts and after.has("colour")):
        found.levels.add(number)
    elif after.has("colour") and (number not in LEVELS or not third.has("card")):
        found.amounts.append(word)
    elif word.has("pointer") and not before.has("card"):
        return
    elif before.has("card", "reserved") and not found.is_deck:
        found.columns.add(number)
    else:
        found.levels.add(number)
        found.is_guess |= not (found.is_deck or after.has("level"))


def deck_level(found: Description) -> int:
    if len(found.levels) != 1 or not found.levels <= set(LEVELS) or found.places or found.bonuses or found.points:
        raise UnreadableMove("typed_deck_unclear")
    return min(found.levels)


def matching_cards(found: Description, words: Sequence[Word], position: Position) -> list[Card]:
    """The cards on the table or in the mover's reserve that fit. Raises a Refusal."""
    hand, is_reserved = position.hand, any_has(words, "reserved")
    if len(found.places) > 1:
        raise UnreadableMove("typed_several_cards")
    if is_reserved and not hand.reserved and not found.places:
        raise UnreadableMove("typed_nothing_reserved")
    costs = read_tokens(found.amounts)[0] if found.amounts else Gems()
    is_counted = any_has(found.amounts, "number")

    def is_named(cost: Gems) -> bool:
        return all(cost[colour] == count if is_counted else cost[colour] for colour, count in costs.items())

    def fits(card: Card) -> bool:
        row = hand.reserved if card in hand.reserved else position.row(card.level)
        return (
            found.levels <= {card.level}
            and all(card in (row[n - 1 : n] if n > 0 else row[::-1][-n - 1 : -n]) for n in found.columns)
            and found.points <= {card.points}
            and found.bonuses <= {card.bonus.key}
            and any(map(is_named, (card.cost, price(card, hand))))
            and (card in hand.reserved or not is_reserved)
        )

    on_table = [card for card in position.market if card]
    offered = on_table if found.columns and not is_reserved else [*on_table, *hand.reserved]
    if cards := list(filter(fits, [read_card(place, position) for place in found.places] or offered)):
        # A cost that is named in full fits better than one that is named in part.
        whole = [card for card in cards if len(card.cost.items()) == len(costs.items())]
        return whole if whole and (is_counted or any_has(words, "cost")) else cards
    raise UnreadableMove("typed_no_such_card")


def several_cards(cards: Sequence[Card], position: Position) -> UnreadableMove:
    if len(cards) > len(SLOTS):
        return UnreadableMove("typed_card_missing")
    return UnreadableMove("typed_which_card", places=one_of(position.place_of(card) for card in cards))


def named_noble(words: Sequence[Word], willing: Sequence[Noble], position: Position) -> Noble | None:
    """None if the words only mention that one comes. Raises a Refusal."""
    places = {word.classes.get("noble") or word.classes.get("place", "") for word in words} - {""}
    counted = [word for word in words if not word.has("filler", "pointer")]
    if colours := colours_in(words):
        fitting = [noble for noble in willing if all(noble.cost[colour] for colour, _ in colours.items())]
    elif places := places or {f"n{word.classes['number']}" for word in counted if word.has("number")}:
        fitting = [read_noble(place, position) for place in sorted(places)]
    elif ordinals := {int(word.classes["ordinal"]) for word in words if word.has("ordinal")}:
        # 'The second' could count all the nobles or just those that would come, so both must agree.
        rows = (willing, position.nobles)
        fitting = list({row[n - 1] for n in ordinals for row in rows if n <= len(row) and row[n - 1] in willing})
    elif sides := {word.classes["side"] for word in words if word.has("side")}:
        fitting = [willing[-1 if side == "right" else 0] for side in sides if willing]
    else:
        return None
    if len(fitting) != 1:
        raise UnreadableMove("typed_noble_missing")
    return fitting[0]
