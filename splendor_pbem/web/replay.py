"""Looking back at a game: its replay, and its review."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from splendor_pbem.board.attempts import attempt_at, choices_at
from splendor_pbem.board.changes import latest_change
from splendor_pbem.board.describe import describe
from splendor_pbem.board.lessons import Lesson, described, lesson
from splendor_pbem.refusals import NotFound
from splendor_pbem.review.report import GRADES, Review, TurningPoint
from splendor_pbem.rules import read_move
from splendor_pbem.services.history import reviews
from splendor_pbem.services.history.replays import ReplayStep, replay_step
from splendor_pbem.services.history.reviews import ReviewStatus
from splendor_pbem.web.charts import Chart, line_chart
from splendor_pbem.web.context import client, csrf, now, visitor_id
from splendor_pbem.web.templating import go_to, render

pages = Blueprint("replay", __name__, url_prefix="/games/<game_id>")

_NEXT_CARDS_SHOWN = 4
_CHART_HEIGHT = 240
_ROOM_FOR_PINS = 44


@pages.get("/replay")
def replay(game_id: str) -> str:
    step = _asked_step(game_id, whole=True)
    chart = line_chart(step.points, (0, step.scene.view.goal), _CHART_HEIGHT)
    made = _review_of(step)
    return render("replay", chart=chart, chances_chart=made and _chances_chart(made), **_of_turn(step, made))


@pages.get("/replay/frame")
def frame(game_id: str) -> str:
    """Only the parts of the page that differ from turn to turn, for replay.js to swap in."""
    step = _asked_step(game_id)
    return render("replay_frame", **_of_turn(step, _review_of(step)))


@pages.get("/review")
def review(game_id: str) -> str:
    status, end = reviews.review_status(game_id), replay_step(game_id, None, visitor_id())
    page = {"board": describe(end.scene, brief=True), "status": status, "version": _version_of(status)}
    if not status.review:
        return render("review", **page)
    return render(
        "review",
        chart=_chances_chart(status.review, _ROOM_FOR_PINS),
        lessons=[_lesson_at(game_id, point) for point in status.review.turning_points],
        grades=GRADES,
        **page,
    )


@pages.get("/review/<int:turn>")
def try_again(game_id: str, turn: int) -> str:
    made = reviews.review_status(game_id).review
    for number, point in enumerate(made.turning_points if made else (), 1):
        if point.turn == turn and point.options:
            found, name = _lesson_at(game_id, point), request.args.get("move")
            return render(
                "review_try",
                scene=replay_step(game_id, turn).scene,
                number=number,
                lesson=found,
                choices=choices_at(found),
                attempt=attempt_at(found, name) if name else None,
            )
    raise NotFound("review_nothing_to_try", turn=turn)


@pages.post("/review")
@csrf.exempt  # type: ignore[untyped-decorator]
def ask_for_review(game_id: str) -> ResponseReturnValue:
    """Anybody may ask, so a forged request gains nothing."""
    reviews.request_review(game_id, client(), now())
    return go_to(".review", game_id=game_id)


@pages.get("/review/version")
def review_version(game_id: str) -> dict[str, str]:
    return {"version": _version_of(reviews.review_status(game_id))}


def _asked_step(game_id: str, *, whole: bool = False) -> ReplayStep:
    return replay_step(game_id, request.args.get("turn", 0, type=int), visitor_id(), whole=whole)


def _review_of(step: ReplayStep) -> Review | None:
    return reviews.review_status(step.scene.game_id).review if step.is_finished else None


def _chances_chart(made: Review, top: int = 12) -> Chart:
    percentages = [[100 * chance for chance in line] for line in zip(*made.chances, strict=True)]
    return line_chart(percentages, (0, 100), _CHART_HEIGHT + top, top)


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


def _lesson_at(game_id: str, point: TurningPoint) -> Lesson:
    step = replay_step(game_id, point.turn)
    assert step.before, "a turning point is a move, never the deal"
    return lesson(point, step.scene, step.before)


def _version_of(status: ReviewStatus) -> str:
    return "made" if status.review else "failed" if status.failed else str(status.progress)
