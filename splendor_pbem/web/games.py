"""A game's own pages, for spectators and for players who are signed in."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem.board.describe import describe
from splendor_pbem.board.planning import planner
from splendor_pbem.i18n import Text, _
from splendor_pbem.services.accounts.dashboard import dashboard
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.lobbies import Lobby
from splendor_pbem.services.play import boards, plans
from splendor_pbem.web.context import current_settings, now, organiser, signed_in, visitor
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("games", __name__, url_prefix="/games/<game_id>")


def to_game(game_id: str, anchor: str | None = None) -> ResponseReturnValue:
    return go_to("games.board", game_id=game_id, _anchor=anchor)


def game_page(game_id: str, error: Text | None = None, notice: Text | None = None) -> str:
    me = visitor()
    found = boards.game_for(game_id, me.id if me else None, now())
    if isinstance(found, Lobby):
        return render("lobby", lobby=found, site=current_settings().url, error=error)
    if not (me and found.move_key):
        return render("board", board=describe(found.scene), error=error)
    waiting = () if found.scene.can_move else dashboard(me.id, now()).waiting
    return render(
        "board",
        board=describe(found.scene),
        member=found,
        planner=planner(found.scene, found.plan),
        action_base=url_for("links.board", token=found.move_key),
        table_base=url_for("games.board", game_id=game_id),
        next_game=waiting[0] if waiting else None,
        may_rematch=organiser().may_invite or found.has_rematch or found.is_against_bots,
        error=error,
        notice=notice,
    )


@pages.get("")
def board(game_id: str) -> str:
    return game_page(game_id)


@pages.get("/version")
def version(game_id: str) -> dict[str, str]:
    return {"version": boards.game_version(game_id)}


@pages.post("/watching")
def watching(game_id: str) -> ResponseReturnValue:
    boards.record_watching(Member(signed_in().id, game_id), now())
    return "", 204


@pages.post("/plan")
def plan(game_id: str) -> ResponseReturnValue:
    member, form = Member(signed_in().id, game_id), request.form
    turn, choices = form.get("turn", 0, type=int), {name: name in form for name in ("is_careful", "may_return")}
    on_refusal(lambda error: game_page(game_id, error))
    if "drop" in form:
        plans.drop_plan(member, turn)
        flash_success(_("Your plan is cancelled. We will ask you as usual."))
    elif plans.save_plan(member, turn, form.getlist("step"), now(), **choices):
        flash_success(_("Your turn had just come, so your plan was tried at once."))
    else:
        flash_success(_("Your plan is saved. We will try it as soon as your turn comes."))
    return to_game(game_id)
