"""A review's turning points, ready to show."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from splendor_pbem.board.changes import Change, latest_change
from splendor_pbem.board.pieces import action_in_words
from splendor_pbem.board.scene import Scene
from splendor_pbem.i18n import Capitalised, CodedMessage, Text, coded, paragraph
from splendor_pbem.review.report import TurningPoint
from splendor_pbem.rules import Card, Gems, Move, Position, read_move, visitors
from splendor_pbem.rules.cards import BACKS
from splendor_pbem.rules.gems import COLOUR_NAMED
from splendor_pbem.rules.moves import gain

#: The kinds of move to mark at a card's place, a colour's key or "deck-2".
Marks = dict[str, list[str]]


class DescribedMove(Struct, frozen=True):
    move: Move
    #: Face down if it comes from a deck: advice rests on what the mover knew.
    card: Card | None
    gained: Gems
    advice: Text


class Lesson(Struct, frozen=True):
    point: TurningPoint
    #: The mover's.
    name: Text
    #: The position before the turn, as the mover saw it.
    view: Position
    played: Change
    #: None unless the move played gave away enough to matter.
    better: DescribedMove | None
    reason: Text
    marks: Marks


def lesson(point: TurningPoint, scene: Scene, before: Position) -> Lesson:
    """`scene` is the game just after the turn, and `before` the position that it was played in."""
    better = described(read_move(point.better, before), before) if point.better else None
    reason = (
        point.reason.format(*scene.names)
        if point.reason
        else reasons_in_words((*point.reasons, *point.luck_reasons), scene.names, bool(better))
    )
    change = latest_change(scene, before)
    marks = marks_of(before, played=change.story.played.move, better=better.move if better else None)
    return Lesson(point, scene.names[point.seat], before.seen_by(point.seat), change, better, reason, marks)


def marks_of(position: Position, **moves: Move | None) -> Marks:
    marks: Marks = {}
    for kind, move in moves.items():
        if move is None:
            continue
        spots = [colour.key for colour, _ in (move.take or Gems()).items()]
        if card := move.buy or move.reserve:
            spots.append(position.place_of(card) or "")
        elif move.reserve_deck:
            spots.append(f"deck-{move.reserve_deck}")
        for spot in spots:
            marks.setdefault(spot, []).append(kind)
    return marks


def reasons_in_words(reasons: Sequence[CodedMessage], names: Sequence[Text], has_better: bool = True) -> Text:
    """Seats become names, a colour's key becomes the colour, and a card that has points says so."""
    move, sentences = coded("review_better_move" if has_better else "review_played_move"), []
    for reason in reasons:
        shown: dict[str, Any] = dict(reason.values, move=move)
        shown |= {key: names[seat] for key, seat in shown.items() if key.startswith("rival")}
        if "colour" in shown:
            shown["colour"] = COLOUR_NAMED[shown["colour"]]
        if points := shown.get("card_points"):
            shown["card"] = coded("place_with_points", num=points, card=shown["card"])
        sentences.append(CodedMessage(reason.code, shown))
        move = coded("review_same_move")
    return paragraph(*sentences)


def described(move: Move, before: Position) -> DescribedMove:
    """The move is not judged again, since the rules may have changed since its review."""
    move = move._replace(noble=move.noble or next(iter(visitors(before, move)), None))
    advice = paragraph(
        coded("advice_action", action=Capitalised(action_in_words(move, before, describes_card=True))),
        coded("advice_return", gems=move.returned) if move.returned else None,
        coded("advice_noble") if move.noble else None,
    )
    return DescribedMove(
        move, move.buy or move.reserve or BACKS.get(move.reserve_deck or 0), gain(before, move), advice
    )
