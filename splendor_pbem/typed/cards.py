"""The cards, decks and nobles that some words name or describe."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from splendor_pbem.i18n import one_of
from splendor_pbem.rules import LEVELS, Card, Noble, Position, UnreadableMove, price
from splendor_pbem.rules.notation import read_card, read_noble
from splendor_pbem.rules.position import SLOTS
from splendor_pbem.typed.tokens import colours_in, read_tokens
from splendor_pbem.typed.words import Word, any_has


@dataclass
class Description:
    """What was said of a card. Each set holds every value that was given, so two values fit no card."""

    places: set[str] = field(default_factory=set)
    levels: set[int] = field(default_factory=set)
    #: Counted from 1 at the left.
    columns: set[int] = field(default_factory=set)
    points: set[int] = field(default_factory=set)
    bonuses: set[str] = field(default_factory=set)
    #: The words for what it costs, or what is paid for it.
    amounts: list[Word] = field(default_factory=list)
    is_deck: bool = False
    #: Some of it could be meant another way.
    is_guess: bool = False


def describe_card(all_words: Sequence[Word]) -> Description:
    found = Description(is_deck=any_has(all_words, "deck"))
    blank = Word("")
    words = [blank, *(word for word in all_words if set(word.classes) - {"filler", "open", "pointer"}), blank, blank]
    in_amounts = False
    for before, word, after, third in zip(words, words[1:], words[2:], words[3:], strict=False):
        if word.has("with") and colours_in(found.amounts).gold:
            break
        in_amounts = in_amounts or word.has("with", "cost")
        if word.has("place"):
            found.places.add(word.classes["place"])
        elif word.has("colour"):
            is_counted = before.has("number") and not before.has("filler", "level") and before in found.amounts[-1:]
            if (in_amounts or is_counted) and not after.has("card"):
                found.amounts.append(word)
            elif word.classes["colour"] != "gold":
                found.bonuses.add(word.classes["colour"])
        elif word.has("slot") and (not word.has("number") or (before.has("card") and not after.has("colour", "card"))):
            found.columns.add(SLOTS.lower().index(word.classes["slot"]) + 1)
        elif word.has("number"):
            _add_number(found, before, word, after, third, in_amounts=in_amounts)
        elif word.has("ordinal"):
            ordinal = int(word.classes["ordinal"])
            (found.levels if after.has("level", "deck") else found.columns).add(ordinal)
            # People count rows from either end.
            found.is_guess |= after.has("line") and ordinal != 2
        elif (
            word.has("top")
            and not after.has("line", "side", "deck")
            and (third.has("number") or not after.has("level"))
        ):
            found.is_deck = True
        elif word.has("row") and not (word.has("top") and third.has("number")):
            found.levels.add(int(word.classes["row"]))
            found.is_guess |= not after.has("level", "side")
    if not found.places and (side := next((word.classes["side"] for word in words if word.has("side")), None)):
        counted = found.columns or {1}
        found.columns = {len(SLOTS) + 1 - column for column in counted} if side == "right" else counted
    return found


def _add_number(found: Description, before: Word, word: Word, after: Word, third: Word, *, in_amounts: bool) -> None:
    number = int(word.classes["number"])
    if after.has("points") and not (word.has("filler") and third.has("number")):
        found.points.add(number)
    elif word.has("filler"):
        found.amounts += [word] if in_amounts and after.has("colour") else []
    elif before.has("level", "deck") and not (in_amounts and after.has("colour")):
        found.levels.add(number)
    elif after.has("colour") and not third.has("card"):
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
    """The cards on the table or in the mover's reserve that fit, but for their price rank. Raises a Refusal."""
    hand, is_reserved = position.hand, any_has(words, "reserved")
    if len(found.places) > 1:
        raise UnreadableMove("typed_several_cards")
    if is_reserved and not hand.reserved and not found.places:
        raise UnreadableMove("typed_nothing_reserved")
    costs = read_tokens(found.amounts)[0].items() if found.amounts else []

    def fits(card: Card) -> bool:
        row = hand.reserved if card in hand.reserved else position.row(card.level)
        return (
            found.levels <= {card.level}
            and found.columns <= {column for column, each in enumerate(row, 1) if each is card}
            and found.points <= {card.points}
            and found.bonuses <= {card.bonus.key}
            and any(all(_names(cost[c], n, found) for c, n in costs) for cost in (card.cost, price(card, hand)))
            and (card in hand.reserved or not is_reserved)
        )

    on_table = [card for card in position.market if card]
    offered = on_table if found.columns and not is_reserved else [*on_table, *hand.reserved]
    if cards := list(filter(fits, [read_card(place, position) for place in found.places] or offered)):
        return cards
    raise UnreadableMove("typed_no_such_card")


def _names(cost: int, count: int, found: Description) -> bool:
    return cost == count if any_has(found.amounts, "number") else cost > 0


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
