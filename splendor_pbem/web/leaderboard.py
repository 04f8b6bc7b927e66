"""The server's leaderboard. Only players who are signed in see it."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from splendor_pbem.services.accounts import preferences
from splendor_pbem.services.history.leaderboard import LEAST_GAMES, leaderboard
from splendor_pbem.web.context import now, signed_in
from splendor_pbem.web.templating import go_to, render

pages = Blueprint("leaderboard", __name__, url_prefix="/leaderboard")


@pages.get("")
def show() -> str:
    is_listed = preferences.preferences(signed_in().id, now()).on_leaderboard
    return render("leaderboard", leaders=leaderboard(), is_listed=is_listed, least_games=LEAST_GAMES)


@pages.post("")
def choose() -> ResponseReturnValue:
    preferences.choose_leaderboard(signed_in().id, is_listed="join" in request.form)
    return go_to(".show")
