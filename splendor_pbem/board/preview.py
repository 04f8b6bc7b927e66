"""What a move would do, and the choices that it leaves. A preview never shows a card that is not yet face up."""

from collections.abc import Iterator

from msgspec import Struct

from splendor_pbem.board.pieces import Action, NobleSpot, action_for, action_in_words, card_in_words
from splendor_pbem.i18n import Capitalised, Text, coded
from splendor_pbem.rules import (
    GOAL,
    Card,
    Gems,
    Hand,
    Move,
    Position,
    apply,
    checked,
    legal_actions,
    payments,
    visitors,
)
from splendor_pbem.rules.choices import ranked_returns, with_defaults
from splendor_pbem.rules.judge import MissingChoice
from splendor_pbem.rules.moves import gain
from splendor_pbem.rules.notation import write_gems
from splendor_pbem.rules.position import TOKEN_LIMIT


class FormOption(Struct, frozen=True):
    """One way to pay or to return tokens."""

    #: What a form posts for it: "2 red 1 gold".
    value: str
    gems: Gems
    chosen: bool


class Preview(Struct, frozen=True):
    action: Action
    #: "Take white, blue and red", "Buy 2B".
    title: Text
    #: Sentences that say what follows.
    effects: tuple[Text, ...]
    #: The card to buy or reserve, face down if it comes from a deck.
    card: Card | None
    gained: Gems
    #: The move with its preselected choices, and the mover's hand before and after it.
    move: Move
    before: Hand
    after: Hand
    #: Each of these three is empty unless there is something to choose. A noble's form value is "#" and its id.
    payments: tuple[FormOption, ...]
    returns: tuple[FormOption, ...]
    nobles: tuple[NobleSpot, ...]
    #: The buy and the reserve of this card, if both are legal.
    card_actions: tuple[Action, ...]

    @property
    def in_hand(self) -> Hand:
        """What the choices are made from: with tokens to return, those just taken count."""
        return (
            self.before._replace(tokens=self.after.tokens + self.move.returned) if self.move.returned else self.before
        )


def preview(position: Position, wanted: Move) -> Preview:
    """Choices that `wanted` has made are kept, and the rest get defaults. Raises IllegalMove."""
    try:
        move = checked(position, wanted)
    except MissingChoice:
        usual = with_defaults(position, wanted.action)
        filled = wanted._replace(returned=wanted.returned or usual.returned, noble=wanted.noble or usual.noble)
        move = checked(position, filled)
    after = apply(position, move).hands[position.mover]
    willing = visitors(position, move)
    return Preview(
        action=action_for(position, move.action),
        title=Capitalised(action_in_words(move, position)),
        effects=tuple(_effects(position, move, after)),
        card=move.buy or move.reserve or (after.reserved[-1] if move.reserve_deck else None),
        gained=gain(position, move),
        move=move,
        before=position.hand,
        after=after,
        payments=_options(payments(move.buy, position.hand), move.pay) if move.buy else (),
        returns=_options(ranked_returns(position, move), move.returned),
        nobles=tuple(NobleSpot(position.noble_place(noble), noble, None) for noble in willing if len(willing) > 1),
        card_actions=_card_actions(position, move.buy or move.reserve),
    )


def choice_fields(move: Move) -> dict[str, str]:
    """The move's choices, as its confirm page takes them."""
    fields = {name: write_gems(gems) for name, gems in (("pay", move.pay), ("return", move.returned)) if gems}
    return fields | ({"noble": f"#{move.noble.id}"} if move.noble else {})


def _card_actions(position: Position, card: Card | None) -> tuple[Action, ...]:
    both = (Move(buy=card), Move(reserve=card))
    if card is None or not set(both) <= set(legal_actions(position)):
        return ()
    return tuple(action_for(position, each) for each in both)


def _options(ways: list[Gems], chosen: Gems | None) -> tuple[FormOption, ...]:
    return tuple(FormOption(write_gems(way), way, way == chosen) for way in ways) if len(ways) > 1 else ()


def _effects(position: Position, move: Move, after: Hand) -> Iterator[Text]:
    if move.buy:
        yield coded("effect_card", card=card_in_words(move.buy), bonus=Gems.of([move.buy.bonus]))
        if not move.pay:
            yield coded("effect_free")
    elif move.reserve or move.reserve_deck:
        yield coded("effect_reserve_unseen" if move.reserve_deck else "effect_reserve")
        yield coded("effect_gold" if position.bank.gold else "effect_no_gold")
    elif move.take is None:
        yield coded("effect_pass")
    if move.returned:
        yield coded("effect_return", limit=TOKEN_LIMIT, num=move.returned.total)
    if move.noble:
        yield coded("effect_noble", points=move.noble.points)
    if after.points >= GOAL > position.hand.points:
        is_last = position.mover == len(position.hands) - 1
        yield coded("effect_game_ends" if is_last else "effect_final_round", points=after.points)
