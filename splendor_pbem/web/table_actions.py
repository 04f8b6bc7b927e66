"""The routes of what players do at a table besides moving: when signed in, and some also by a mailed link."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

from flask import Blueprint, flash, request
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text, _
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.accounts import sign_in
from splendor_pbem.services.core.actors import Actor, KeyHolder, Member
from splendor_pbem.services.core.remarks import REMARK_LIMIT
from splendor_pbem.services.play import moves, table_actions
from splendor_pbem.web import links
from splendor_pbem.web.context import csrf, now, posted, signed_in
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.games import game_page, to_game
from splendor_pbem.web.templating import flash_success, go_to

pages = Blueprint("table_actions", __name__)

TableAction = Callable[[Any, datetime], object]
_UNDONE = links.DONE["undo"] = _("Your move is taken back.")


def _signed_in_route(name: str, act: TableAction, done: Text | None) -> None:
    """With nothing to say when it is `done`, the page opens at the talk."""

    @pages.post(f"/games/<game_id>/table/{name}", endpoint=name)
    def view(game_id: str) -> ResponseReturnValue:
        member = Member(signed_in().id, game_id)
        on_refusal(lambda error: game_page(game_id, error))
        act(member, now())
        if done:
            flash_success(done)
        return to_game(game_id, None if done else "talk")


def _link_route(name: str, act: TableAction, done: Text | None) -> None:
    # Views are exempted by name, so this one's must differ from that of the signed-in view.
    @pages.post(f"/m/<token>/table/{name}", endpoint=f"{name}-by-link")
    def view_by_link(token: str) -> ResponseReturnValue:
        on_refusal(lambda error: links.board_page(token, error=error))
        act(KeyHolder(token), now())
        # There may be no cookie to hold a message, so the address names it.
        return go_to("links.board", token=token, done=done and name, _anchor=None if done else "talk")

    csrf.exempt(view_by_link)
    links.DONE[name] = done


def _both_routes(name: str, act: TableAction, done: Text | None) -> None:
    _signed_in_route(name, act, done)
    _link_route(name, act, done)


@pages.post("/games/<game_id>/table/undo/<int:turn>")
def undo(game_id: str, turn: int) -> ResponseReturnValue:
    member = Member(signed_in().id, game_id)
    on_refusal(lambda error: game_page(game_id, error))
    moves.undo(member, turn, now())
    flash_success(_UNDONE)
    return to_game(game_id)


@pages.post("/m/<token>/table/undo/<int:turn>")
def undo_by_link(token: str, turn: int) -> ResponseReturnValue:
    on_refusal(lambda error: links.board_page(token, error=error))
    return go_to("links.board", token=moves.undo(KeyHolder(token), turn, now()), done="undo")


csrf.exempt(undo_by_link)


def _say(actor: Actor, moment: datetime) -> None:
    if isinstance(actor, Member) and "notes" in request.form and posted("notes") != posted("was"):
        table_actions.save_notes(actor, posted("notes"), request.form.get("was"))
    table_actions.say(actor, posted("say"), moment)


def _save_notes(member: Member, moment: datetime) -> None:
    table_actions.save_notes(member, posted("notes"), request.form.get("was"))
    if unsent := posted("say"):
        flash(unsent[:REMARK_LIMIT], "unsent")


def _offer_pause(actor: Actor, moment: datetime) -> None:
    try:
        day = date.fromisoformat(posted("until").strip())
    except ValueError:
        raise Refusal("pause_date") from None
    table_actions.offer_pause(actor, day, moment)


def _answer_pause(actor: Actor, moment: datetime) -> None:
    until = request.form.get("offer", type=datetime.fromisoformat)
    table_actions.answer_pause(actor, until, moment, agrees="agree" in request.form)


def _in_shown_turn(act: Callable[[Actor, datetime, int | None], None]) -> TableAction:
    return lambda actor, moment: act(actor, moment, request.form.get("turn", type=int))


@pages.post("/games/<game_id>/table/offer-end")
def offer_end(game_id: str) -> ResponseReturnValue:
    member = Member(signed_in().id, game_id)
    on_refusal(lambda error: game_page(game_id, error))
    if is_last := table_actions.would_end_at_once(member):
        consequence = _("Nobody else has to agree, so it ends at once. This can’t be undone.")
        confirm_first(_("End the game with no score?"), consequence, _("End the game"), f"/games/{game_id}")
    table_actions.offer_end(member, now())
    flash_success(
        _("The game has ended.") if is_last else _("You have agreed to end the game. That happens once everyone has.")
    )
    return to_game(game_id)


def _resign(member: Member, moment: datetime) -> None:
    if "sure" not in request.form:
        raise Refusal("resign_unconfirmed")
    table_actions.resign(member, moment)


_both_routes("say", _say, None)
_both_routes("more-time", _in_shown_turn(table_actions.give_more_time), _("The deadline has moved."))
_both_routes("nudge", _in_shown_turn(table_actions.nudge), _("Your nudge is on its way."))
_both_routes(
    "start-clock",
    _in_shown_turn(table_actions.start_clock),
    _("The clock starts as soon as our email about it has gone."),
)
_both_routes("reclaim", table_actions.reclaim_seat, _("The seat is yours again."))
_both_routes("offer-pause", _offer_pause, _("The clocks stop once everyone has agreed."))
_both_routes("answer-pause", _answer_pause, _("Your answer is recorded."))
_signed_in_route("notes", _save_notes, _("Your notes are saved."))
_signed_in_route("resign", _resign, _("You have resigned."))
_signed_in_route("play-on", table_actions.withdraw_end_offer, _("You have withdrawn your offer."))
_link_route(
    "sign-in",
    sign_in.ask_by_link,
    _("A sign-in link is on its way to this seat’s address. It leads back to this game."),
)
