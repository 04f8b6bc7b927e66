"""The host's page. It is in English, like the commands, and calls the same use cases."""

from collections.abc import Callable

from flask import Blueprint, abort, request, session, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text
from splendor_pbem.refusals import HostError, Refusal, Unavailable
from splendor_pbem.services.admin import daily_backups, health, repairs, traces, troubles
from splendor_pbem.services.core.keys import masked
from splendor_pbem.services.inbound import mailbox
from splendor_pbem.services.leagues import reading as leagues
from splendor_pbem.text import counted
from splendor_pbem.web.context import current_settings, now, posted, signed_in
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("host", __name__, url_prefix="/host")

RECENT_SIGN_IN_SECONDS = 3600
_MOST_ROWS = 100


@pages.before_request
def _only_admins() -> ResponseReturnValue | None:
    admins = current_settings().admin_addresses
    if not admins or signed_in().address not in admins:
        abort(404)
    if not 0 <= now().timestamp() - session.get("since", 0) < RECENT_SIGN_IN_SECONDS:
        return render("host/sign_in_again"), 403
    return None


@pages.get("")
def overview(error: Text | None = None) -> str:
    folder = current_settings().backup_folder
    return render(
        "host/overview",
        troubles=troubles.troubles(now()),
        gauges=health.gauges(now()),
        stuck=list(repairs.stuck_mail(now(), _MOST_ROWS)),
        set_aside=mailbox.mail_set_aside()[-_MOST_ROWS:],
        blocked=repairs.blocked_addresses(),
        leagues=leagues.all_leagues(),
        backup_folder=folder,
        backups=daily_backups.backups_in(folder),
        masked=masked,
        error=error,
    )


@pages.get("/player")
def player() -> ResponseReturnValue:
    def page() -> str:
        trace = traces.trace_of(request.args.get("address", ""), now())
        games = list(repairs.list_games(ended_too=False, address=trace.address))
        return render("host/player", trace=trace, games=games)

    return _or_overview(page)


@pages.post("/<action>")
def act(action: str) -> ResponseReturnValue:
    def done() -> ResponseReturnValue:
        flash_success((_ACTIONS.get(action) or abort(404))())
        address = posted("new") or posted("address")
        return go_to(".player", address=address) if address and action != "unblock" else go_to(".overview")

    return _or_overview(done)


def _or_overview(answer: Callable[[], ResponseReturnValue]) -> ResponseReturnValue:
    try:
        return answer()
    except Unavailable:
        raise
    except (HostError, Refusal) as fault:
        return overview(str(fault)), 400


def _ask(question: str, consequence: str, button: str) -> None:
    confirm_first(question, consequence, button, url_for(".overview"))


def _retry() -> str:
    return f"{counted(repairs.retry_mail((), now()), 'mail')} will be tried again now."


def _readdress() -> str:
    old, new = posted("address"), posted("new")
    _ask(f"Move {old} to {new}?", "Whoever reads that mailbox gets the account. Older links stop working.", "Move")
    gets_mail = repairs.readdress(old, new, now())
    return "The address is changed." + ("" if gets_mail else " They have stopped our mail, so tell them yourself.")


def _block() -> str:
    _ask(f"Block {posted('address')}?", "It gets no mail and can't sign in, and the stand-in plays its seats.", "Block")
    return f"Blocked. The stand-in keeps {counted(repairs.block(posted('address'), now()), 'seat')}."


def _unblock() -> str:
    repairs.unblock(posted("address"))
    return "Unblocked. They can sign in and take their seats back."


def _end() -> str:
    _ask("End this game?", "It ends with no score, and its players are told. This can't be undone.", "End the game")
    repairs.end_game(posted("game"), now())
    return "The game has ended."


_ACTIONS = {"retry": _retry, "readdress": _readdress, "block": _block, "unblock": _unblock, "end": _end}
