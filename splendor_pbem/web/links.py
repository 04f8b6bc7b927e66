"""The pages behind a mailed link. The key in the address is the proof, so they need no cookie."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import Blueprint, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem.board.describe import describe
from splendor_pbem.board.preview import choice_fields, preview
from splendor_pbem.board.story import story_of_turn
from splendor_pbem.i18n import Text, _, paragraph
from splendor_pbem.refusals import NotFound, Refusal, Stale
from splendor_pbem.rules import IllegalMove, Move, UnreadableMove
from splendor_pbem.rules.notation import action_name, read_action_name, read_gems, read_noble
from splendor_pbem.services.core.actors import KeyHolder
from splendor_pbem.services.play import boards, moves, table_actions
from splendor_pbem.services.play.boards import LinkedScene
from splendor_pbem.typed import read_typed
from splendor_pbem.web.context import csrf, current_settings, language_code, now, posted, visitor, visitor_id
from splendor_pbem.web.games import game_page, to_game
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("links", __name__, url_prefix="/m/<token>")
csrf.exempt(pages)

#: What the board says for `?done=NAME`. Each table action adds its own.
DONE: dict[str, Text | None] = {
    "played-before": _("You had already played this move, so nothing more was played or said."),
    "sent": _("A new link is on its way to this seat’s address."),
    "sent-before": _("We sent a new link in the last ten minutes. If it hasn’t come, look in your spam folder."),
}


@pages.get("")
def board(token: str) -> ResponseReturnValue:
    linked, me = _linked_scene(token), visitor()
    done = DONE.get(request.args.get("done", ""))
    if me and me.id == linked.player_id:
        if done:
            flash_success(done)
        return to_game(linked.scene.game_id)
    if linked.next_key:
        return go_to(".board", token=linked.next_key)
    return board_page(token, linked, notice=done or _why_no_move(linked), offers_link=not done)


@pages.post("")
def mail_fresh_link(token: str) -> ResponseReturnValue:
    is_sent = table_actions.mail_fresh_link(KeyHolder(token), now())
    return go_to(".board", token=token, done="sent" if is_sent else "sent-before")


@pages.post("/table/type")
def typed(token: str) -> ResponseReturnValue:
    """A move typed on the board leads to its confirm page, also one that is only likely."""
    scene = _linked_scene(token).scene
    if not scene.can_move:
        return _too_late(token)
    found = read_typed(
        posted("move"), scene.view.position, language=language_code() or current_settings().default_language
    )
    if (move := found.move or found.proposal) is None:
        return _not_played(token, found.fault or _("That is no move."))
    try:
        preview(scene.view.position, move)
    except IllegalMove as fault:
        return _not_played(token, fault)
    address = url_for(".confirm", token=token, action=action_name(move))
    return redirect(f"{address}?{urlencode(choice_fields(move))}".removesuffix("?"), 303)


@pages.get("/<action>")
def confirm(token: str, action: str, error: Text | None = None) -> ResponseReturnValue:
    scene = _linked_scene(token).scene
    if not scene.can_move:
        return _too_late(token)
    try:
        shown = preview(scene.view.position, _posted_move(action, request.form or request.args))
    except IllegalMove as fault:
        return _not_played(token, fault)
    except UnreadableMove:
        return _not_played(token, _("This link was cut short or damaged. Choose your move below."))
    base = url_for(".board", token=token)
    page = render("confirm", board=describe(scene, brief=True), preview=shown, action_base=base, error=error)
    return page, 400 if error else 200


@pages.post("/<action>")
def play(token: str, action: str) -> ResponseReturnValue:
    remark = posted("say")
    try:
        is_whole = moves.play(KeyHolder(token), None, _posted_move(action, request.form), now(), remark)
    except Stale:
        return _too_late(token)
    except (IllegalMove, UnreadableMove) as fault:
        return _not_played(token, fault)
    except NotFound:
        raise
    except Refusal as refusal:
        return confirm(token, action, _("Nothing was played. %(cause)s", cause=refusal))
    return go_to(".board", token=token, done=None if is_whole else "played-before")


def board_page(
    token: str,
    linked: LinkedScene | None = None,
    *,
    notice: Text | None = None,
    error: Text | None = None,
    offers_link: bool = True,
) -> str:
    linked = linked or _linked_scene(token)
    scene, base = linked.scene, url_for("links.board", token=token)
    is_behind = scene.view.seat is None or scene.view.waits_for == linked.seat
    return render(
        "board",
        board=describe(scene),
        action_base=base,
        table_base=base,
        notice=notice,
        error=error,
        offer_fresh_link=offers_link and is_behind and not scene.can_move and not scene.view.ending,
    )


def _linked_scene(token: str, *, with_history: bool = False) -> LinkedScene:
    linked = boards.linked_scene(token, now(), with_history=with_history)
    # This spares the page a query for it.
    g.link_language = linked.language
    return linked


def _why_no_move(linked: LinkedScene) -> Text | None:
    scene = linked.scene
    if scene.can_move or scene.view.status != "running":
        return None
    if scene.view.seat is None:
        return _("This link is from an earlier turn, so it shows the board as a spectator sees it.")
    if scene.view.waits_for == linked.seat:
        return _("It is your turn again. Your newest email has the links for it.")
    if not scene.view.seats[linked.seat].is_present:
        return None
    name = scene.names[scene.view.position.mover]
    has_played_last_turn = scene.view.position.goal_reached and linked.seat < scene.view.position.mover
    if scene.gets_turn_mail and not has_played_last_turn:
        return _("%(name)s is next. You’ll get an email when it is your turn.", name=name)
    return _("%(name)s is next.", name=name)


def _too_late(token: str) -> ResponseReturnValue:
    linked = _linked_scene(token, with_history=True)
    if linked.is_undone and not linked.scene.view.ending:
        cause: Text = _("This link is from before a move was taken back, so it changed nothing.")
    elif 0 < linked.turn < linked.scene.view.position.turn:
        story = story_of_turn(linked.turn, linked.scene).told()
        cause = paragraph(_("That turn has already been played, so this link changed nothing."), story)
    else:
        cause = _("This game is over.") if linked.scene.view.ending else _("This link can’t make a move.")
    if visitor_id() == linked.player_id is not None:
        return game_page(linked.scene.game_id, notice=cause), 409
    if linked.next_key:
        return board_page(linked.next_key, notice=cause), 409
    return board_page(token, linked, notice=paragraph(cause, _why_no_move(linked))), 409


def _not_played(token: str, cause: Text) -> ResponseReturnValue:
    return board_page(token, error=_("Nothing was played. %(cause)s", cause=cause)), 400


def _posted_move(action: str, form: Mapping[str, str]) -> Move:
    """The action in the address, with the choices on its confirm page."""
    move = read_action_name(action)
    return move._replace(
        pay=read_gems(form["pay"]) if form.get("pay") else None,
        returned=read_gems(form["return"]) if form.get("return") else move.returned,
        noble=read_noble(form["noble"], None) if form.get("noble") else None,
    )
