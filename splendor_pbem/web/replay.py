"""A game's replay, turn by turn."""

from flask import Blueprint, request

from splendor_pbem.board.changes import latest_change
from splendor_pbem.board.describe import describe
from splendor_pbem.board.lessons import described, lesson
from splendor_pbem.review.report import Review
from splendor_pbem.rules import read_move
from splendor_pbem.services.history import reviews
from splendor_pbem.services.history.replays import ReplayStep, replay_step
from splendor_pbem.web.charts import HEIGHT, chances_chart, line_chart
from splendor_pbem.web.context import visitor_id
from splendor_pbem.web.templating import render

pages = Blueprint("replay", __name__, url_prefix="/games/<game_id>")

_NEXT_CARDS_SHOWN = 4


@pages.get("/replay")
def replay(game_id: str) -> str:
    step = _asked_step(game_id, whole=True)
    chart = line_chart(step.points, (0, step.scene.view.goal), HEIGHT)
    made = _review_of(step)
    return render("replay", chart=chart, chances_chart=made and chances_chart(made), **_of_turn(step, made))


@pages.get("/replay/frame")
def frame(game_id: str) -> str:
    """Only the parts of the page that differ from turn to turn, for replay.js to swap in."""
    step = _asked_step(game_id)
    return render("replay_frame", **_of_turn(step, _review_of(step)))


def _asked_step(game_id: str, *, whole: bool = False) -> ReplayStep:
    return replay_step(game_id, request.args.get("turn", 0, type=int), visitor_id(), whole=whole)


def _review_of(step: ReplayStep) -> Review | None:
    return reviews.review_status(step.scene.game_id).review if step.is_finished else None


def _of_turn(step: ReplayStep, made: Review | None) -> dict[str, object]:
    scene, before = step.scene, step.before
    graded = made.moves[step.turn - 1] if made and made.moves and before else None
    graded = graded if graded and graded.is_own else None
    points = {point.turn: point for point in made.turning_points} if made else {}
    shows_decks = step.is_finished and request.args.get("decks") == "1"
    return {
        "step": step,
        "board": describe(scene, brief=True),
        "change": latest_change(scene, step.before) if step.before else None,
        "next_cards": [deck[:_NEXT_CARDS_SHOWN] for deck in scene.view.position.decks] if shows_decks else None,
        "chances": made.chances[step.turn] if made else None,
        "graded_moves": made.moves if made else (),
        "graded": graded,
        "better": described(read_move(graded.better, before), before) if graded and graded.better and before else None,
        "turning_points": {turn: number for number, turn in enumerate(points, 1)},
        "lesson": lesson(points[step.turn], scene, step.before) if step.before and step.turn in points else None,
        # The page reloads if a frame has another value of this.
        "edition": f"{step.last} {step.is_finished} {made is not None} {scene.view.seat}",
    }
