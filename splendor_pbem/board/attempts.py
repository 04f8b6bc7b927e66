"""Trying a turning point again. Its review has judged every action already, so this needs no judge."""

from msgspec import Struct

from splendor_pbem.board.lessons import DescribedMove, Lesson, Marks, described, marks_of
from splendor_pbem.board.pieces import action_in_words
from splendor_pbem.i18n import Capitalised, Text
from splendor_pbem.refusals import NotFound
from splendor_pbem.review.report import GRADES, grade_of
from splendor_pbem.rules import Move, read_move
from splendor_pbem.rules.notation import action_name
from splendor_pbem.text import shortened


class Choice(Struct, frozen=True):
    #: Its name in a link: "buy-37".
    name: str
    move: Move
    words: Text
    loss: float


class Attempt(Struct, frozen=True):
    name: str
    shown: DescribedMove
    marks: Marks
    chance: float
    grade: str
    #: "found", "as-good", "played", "improves" or "no-better".
    verdict: str


def choices_at(lesson: Lesson) -> list[Choice]:
    """Takes, buys, then reserves, in an order that gives nothing away."""
    view, choices = lesson.view, []
    for option in lesson.point.options:
        move = read_move(option.move, view)
        choices.append(Choice(action_name(move), move, Capitalised(action_in_words(move, view)), option.loss))

    def order(choice: Choice) -> tuple[object, ...]:
        take, buy, reserve, level = choice.move[:4]
        card = buy or reserve
        return not take, not buy, level or 0, (max(take), take.each()) if take else (), card and view.place_of(card)

    return sorted(choices, key=order)


def attempt_at(lesson: Lesson, name: str) -> Attempt:
    point, played = lesson.point, lesson.played.story.played.move
    by_name = {choice.name: choice for choice in choices_at(lesson)}
    if name not in by_name or not lesson.better or point.better_chance is None:
        raise NotFound("review_no_such_move", text=shortened(name))
    choice = by_name[name]
    chance = max(0.0, point.better_chance - choice.loss)
    if choice.move.action == lesson.better.move.action:
        verdict = "found"
    elif choice.move.action == played.action and choice.move.returned == played.returned:
        verdict, chance = "played", point.played_chance
    elif choice.loss < GRADES["inaccuracy"] and chance > point.played_chance + choice.loss:
        verdict = "as-good"
    else:
        verdict = "improves" if chance > point.played_chance + GRADES["good"] else "no-better"
    marks = marks_of(lesson.view, tried=choice.move)
    return Attempt(name, described(choice.move, lesson.view), marks, chance, grade_of(choice.loss), verdict)
