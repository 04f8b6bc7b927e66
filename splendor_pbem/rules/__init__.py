"""The rules of Splendor as a pure library. The names below are public: see docs/library.md."""

from splendor_pbem.rules.cards import CARDS, LEVELS, NOBLES, Card, Noble
from splendor_pbem.rules.choices import completions, legal_moves, payments, returns, with_defaults
from splendor_pbem.rules.gems import COLOURS, Colour, Gems
from splendor_pbem.rules.judge import IllegalMove, MissingChoice, checked, play
from splendor_pbem.rules.moves import PASS, Move, apply, legal_actions, price, shortfall, visitors
from splendor_pbem.rules.notation import UnreadableMove, read_move, write_move
from splendor_pbem.rules.position import GOAL, Deal, Hand, Position, Result, new_game
from splendor_pbem.rules.position_json import position_from_json, position_to_json
from splendor_pbem.rules.records import (
    BrokenRecord,
    Departure,
    Record,
    Replay,
    Turn,
    move_from_json,
    move_to_json,
    record_from_json,
    record_to_json,
    replay,
)

__all__ = [
    "CARDS",
    "COLOURS",
    "GOAL",
    "LEVELS",
    "NOBLES",
    "PASS",
    "BrokenRecord",
    "Card",
    "Colour",
    "Deal",
    "Departure",
    "Gems",
    "Hand",
    "IllegalMove",
    "MissingChoice",
    "Move",
    "Noble",
    "Position",
    "Record",
    "Replay",
    "Result",
    "Turn",
    "UnreadableMove",
    "apply",
    "checked",
    "completions",
    "legal_actions",
    "legal_moves",
    "move_from_json",
    "move_to_json",
    "new_game",
    "payments",
    "play",
    "position_from_json",
    "position_to_json",
    "price",
    "read_move",
    "record_from_json",
    "record_to_json",
    "replay",
    "returns",
    "shortfall",
    "visitors",
    "with_defaults",
    "write_move",
]
