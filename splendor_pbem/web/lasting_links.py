"""Links that outlast a turn: taking a seat back, confirming what a reply asked for, and stopping or resuming mail."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from splendor_pbem.services.accounts import confirmations, preferences
from splendor_pbem.services.core.actors import KeyHolder
from splendor_pbem.services.core.keys import Purpose
from splendor_pbem.services.play import boards, table_actions
from splendor_pbem.web.context import csrf, now, whole_number
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import go_to, render

pages = Blueprint("lasting_links", __name__)
csrf.exempt(pages)


@pages.route("/back/<token>", methods=["GET", "POST"])
def reclaim(token: str) -> ResponseReturnValue:
    if request.method == "POST" and (key := table_actions.reclaim_seat(KeyHolder(token, Purpose.RECLAIM), now())):
        return go_to("links.board", token=key, done="reclaim")
    scene, seat, move_key = boards.absent_seat(token, now())
    return render("reclaim", scene=scene, seat=scene.view.seats[seat], move_key=move_key)


@pages.route("/confirm/<token>", methods=["GET", "POST"])
def confirm(token: str) -> ResponseReturnValue:
    confirmation = confirmations.confirmation_of(token, now())
    if request.method != "POST":
        return render("confirmation", confirmation=confirmation)
    if confirmation.action == "holiday":
        on_refusal(lambda error: render("confirmation", confirmation=confirmation, error=error))
    confirmations.confirm(token, whole_number(request.form.get("days", "0"), "days_not_a_number"), now())
    return render("confirmation", confirmation=confirmation, is_done=True)


@pages.route("/u/<token>", methods=["GET", "POST"])
def unsubscribe(token: str) -> str:
    """A mail program's one-click POST comes here too, and must not be redirected."""
    player_id, is_stopped = preferences.mail_is_stopped(token)
    if request.method == "POST":
        is_stopped = "resume" not in request.form
        (preferences.stop_mail if is_stopped else preferences.resume_mail)(player_id, now())
    return render("unsubscribe", is_stopped=is_stopped, is_resumed="resume" in request.form)
