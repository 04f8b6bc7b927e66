"""Moves that work in a position, to show how they are typed."""

from splendor_pbem.i18n import Series, Text, pgettext
from splendor_pbem.rules import Colour, Gems, Move, Position, legal_actions, visitors, with_defaults
from splendor_pbem.rules.choices import ranked_returns
from splendor_pbem.rules.gems import NO_GEMS
from splendor_pbem.rules.moves import usual_payment


def example_moves(position: Position, wanted: Gems = NO_GEMS) -> list[Move]:
    """A legal move of each kind, with its choices made. The takes come as near to `wanted` as they can."""
    actions = sorted(legal_actions(position), key=lambda action: wanted.beyond(action.take or NO_GEMS).total)
    buys = sorted((action for action in actions if action.buy), key=lambda buy: -(buy.buy.points if buy.buy else 0))
    different, pairs = ([action for action in actions if max(action.take or [0]) == most] for most in (1, 2))
    reserves = [action for action in actions if action.reserve]
    examples = different[:1] + pairs[:1] + buys[:1] + reserves[:1]
    return [with_defaults(position, action) for action in examples or actions[:1]]


def ways_to_finish(position: Position, move: Move, most: int = 8) -> list[Move]:
    """A legal action that lacks a choice, completed in each of the likeliest ways."""
    returns = [move.returned] if move.returned else ranked_returns(position, move)
    nobles = [move.noble] if move.noble else visitors(position, move) or [None]
    return [move._replace(returned=returned, noble=noble) for returned in returns for noble in nobles][:most]


# Translators: these make up a move as a player types it, and the reader must understand each. They are tested.
_COLOURS = {
    Colour.WHITE: pgettext("typed move", "white"),
    Colour.BLUE: pgettext("typed move", "blue"),
    Colour.GREEN: pgettext("typed move", "green"),
    Colour.RED: pgettext("typed move", "red"),
    Colour.BLACK: pgettext("typed move", "black"),
    Colour.GOLD: pgettext("typed move", "gold"),
}


def as_typed(move: Move, position: Position) -> Text:
    """The move as a player would type it in their language. In English that is the strict notation."""
    card = move.buy or move.reserve
    place = (position.place_of(card) or "").lower() if card else ""
    typed: Text = pgettext("typed move", "pass")
    if move.take is not None:
        colours = Series(tuple(_COLOURS[colour] for colour in move.take.each()), "spaces")
        typed = pgettext("typed move", "take %(gems)s", gems=colours if max(move.take) == 1 else _counted(move.take))
    elif card:
        typed = (
            pgettext("typed move", "buy %(card)s", card=place)
            if move.buy
            else pgettext("typed move", "reserve %(card)s", card=place)
        )
    elif move.reserve_deck:
        typed = pgettext("typed move", "reserve deck %(level)s", level=move.reserve_deck)
    if move.buy and move.pay and move.pay != usual_payment(move.buy, position.hand):
        typed = pgettext("typed move", "%(move)s pay %(gems)s", move=typed, gems=_counted(move.pay))
    if move.returned:
        typed = pgettext("typed move", "%(move)s return %(gems)s", move=typed, gems=_counted(move.returned))
    if move.noble and visitors(position, move) != (move.noble,):
        typed = pgettext(
            "typed move", "%(move)s noble %(noble)s", move=typed, noble=position.noble_place(move.noble).lower()
        )
    return typed


def _counted(gems: Gems) -> Text:
    amounts = (
        pgettext("typed move", "%(count)s %(colour)s", count=count, colour=_COLOURS[colour])
        for colour, count in gems.items()
    )
    return Series(tuple(amounts), "spaces")
