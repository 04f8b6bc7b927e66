"""A position as JSON, with cards and nobles by id, as the API gives it."""

from splendor_pbem.rules.cards import BACKS, CARDS, LEVELS, NOBLES, Card
from splendor_pbem.rules.gems import COLOURS, Gems
from splendor_pbem.rules.position import Hand, Position
from splendor_pbem.rules.records import Json


def position_to_json(position: Position) -> Json:
    """A deck is only its size, and a face-down card has no id. Pass `position.seen_by(seat)` to hide the others'."""
    return {
        "turn": position.turn,
        "passes": position.passes,
        "bank": position.bank._asdict(),
        "market": {str(level): [card.id if card else None for card in position.row(level)] for level in LEVELS},
        "decks": {str(level): len(deck) for level, deck in zip(LEVELS, position.decks, strict=True)},
        "nobles": [noble.id for noble in position.nobles],
        "hands": [
            {
                "points": hand.points,
                "tokens": hand.tokens._asdict(),
                "bonuses": {str(colour): hand.bonuses[colour] for colour in COLOURS},
                "cards": [card.id for card in hand.cards],
                "reserved": [
                    {"id": None if card.face_down else card.id, "level": card.level, "secret": card in hand.secret}
                    for card in hand.reserved
                ],
                "nobles": [noble.id for noble in hand.nobles],
            }
            for hand in position.hands
        ],
    }


def position_from_json(data: Json) -> Position:
    """What `position_to_json` wrote, with the decks face down."""
    return Position(
        bank=Gems(**data["bank"]),
        market=tuple(None if card is None else CARDS[card] for level in LEVELS for card in data["market"][str(level)]),
        decks=tuple((BACKS[level],) * data["decks"][str(level)] for level in LEVELS),
        nobles=tuple(NOBLES[noble] for noble in data["nobles"]),
        hands=tuple(map(_hand, data["hands"])),
        turn=data["turn"],
        passes=data["passes"],
    )


def _hand(data: Json) -> Hand:
    return Hand(
        tokens=Gems(**data["tokens"]),
        bonuses=Gems(**data["bonuses"]),
        points=data["points"],
        cards=tuple(CARDS[card] for card in data["cards"]),
        reserved=tuple(map(_reserved, data["reserved"])),
        secret=tuple(_reserved(card) for card in data["reserved"] if card["secret"]),
        nobles=tuple(NOBLES[noble] for noble in data["nobles"]),
    )


def _reserved(data: Json) -> Card:
    return BACKS[data["level"]] if data["id"] is None else CARDS[data["id"]]
