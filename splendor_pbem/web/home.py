"""The front page, which is one's games once signed in, and the rules."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from splendor_pbem.board.describe import describe
from splendor_pbem.i18n import _, ngettext
from splendor_pbem.services.accounts import dashboard, preferences
from splendor_pbem.web.context import current_settings, now, organiser, signed_in, visitor
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("home", __name__)


@pages.get("/")
def front() -> str:
    if (me := visitor()) is None:
        return render("home")
    games = dashboard.dashboard(me.id, now())
    return render(
        "my_games",
        games=games,
        waiting=[describe(scene, brief=True) for scene in games.waiting],
        running=[describe(scene, brief=True) for scene in games.running],
        may_invite=organiser().may_invite,
    )


@pages.get("/version")
def version() -> dict[str, str]:
    return {"version": dashboard.dashboard_version(signed_in().id)}


@pages.post("/mail-my-turns")
def mail_my_turns() -> ResponseReturnValue:
    count = preferences.mail_waiting_turns(signed_in().id, now())
    sending = ngettext("We are sending you %(num)s turn.", "We are sending you %(num)s turns.", count)
    flash_success(sending if count else _("There is nothing to send that didn’t go in the last ten minutes."))
    return go_to(".front")


@pages.get("/rules")
def rules() -> str:
    return render("rules", reply_address=current_settings().reply_address)
