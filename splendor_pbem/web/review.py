"""A finished game's review, and trying its turning points again."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from splendor_pbem.board.attempts import attempt_at, choices_at
from splendor_pbem.board.describe import describe
from splendor_pbem.board.lessons import Lesson, lesson
from splendor_pbem.refusals import NotFound
from splendor_pbem.review.report import GRADES, TurningPoint
from splendor_pbem.services.history import reviews
from splendor_pbem.services.history.replays import replay_step
from splendor_pbem.services.history.reviews import ReviewStatus
from splendor_pbem.web.charts import chances_chart
from splendor_pbem.web.context import client, csrf, now, visitor_id
from splendor_pbem.web.templating import go_to, render

pages = Blueprint("review", __name__, url_prefix="/games/<game_id>")

_ROOM_FOR_PINS = 44


@pages.get("/review")
def review(game_id: str) -> str:
    status, end = reviews.review_status(game_id), replay_step(game_id, None, visitor_id())
    page = {"board": describe(end.scene, brief=True), "status": status, "version": _version_of(status)}
    if not status.review:
        return render("review", **page)
    return render(
        "review",
        chart=chances_chart(status.review, _ROOM_FOR_PINS),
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


def _lesson_at(game_id: str, point: TurningPoint) -> Lesson:
    step = replay_step(game_id, point.turn)
    assert step.before, "a turning point is a move, never the deal"
    return lesson(point, step.scene, step.before)


def _version_of(status: ReviewStatus) -> str:
    return "made" if status.review else "failed" if status.failed else str(status.progress)
