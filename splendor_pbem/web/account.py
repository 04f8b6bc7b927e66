"""A player's own pages: settings, their data, and their results."""

from collections.abc import Callable, Mapping
from datetime import time

import msgspec
from flask import Blueprint, Response, abort, request, session
from flask.typing import ResponseReturnValue

from splendor_pbem.addresses import read_address
from splendor_pbem.i18n import Text, _
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.accounts import personal_data, preferences, sign_in
from splendor_pbem.services.accounts.sign_in import SignedInPlayer
from splendor_pbem.services.core.notifications import TOPICS
from splendor_pbem.services.core.players import zone_names
from splendor_pbem.services.history import results
from splendor_pbem.web.charts import line_chart
from splendor_pbem.web.context import client, now, posted, signed_in, whole_number
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("account", __name__)


@pages.get("/settings")
def settings(errors: Mapping[str, Text] | None = None) -> str:
    chosen = preferences.preferences(signed_in().id, now())
    zones = [name for name in zone_names().values() if name == "UTC" or ("/" in name and not name.startswith("Etc/"))]
    return render("settings", chosen=chosen, zones=zones, topics=TOPICS, errors=errors or {})


@pages.post("/settings/<section>")
def save(section: str) -> ResponseReturnValue:
    me = signed_in()
    on_refusal(lambda error: settings({section: error}))
    done = (_SECTIONS.get(section) or abort(404))(me)
    flash_success(done)
    return go_to("home.front" if section == "erase" else ".settings")


@pages.get("/settings/my-data.json")
def download() -> Response:
    data = msgspec.json.format(msgspec.json.encode(personal_data.export_data(signed_in().id, now())))
    return Response(data, mimetype="application/json", headers={"Content-Disposition": "attachment"})


@pages.get("/results")
def own_results() -> str:
    page = min(max(1, request.args.get("page", 1, type=int)), 10**6)
    found = results.results_of(signed_in().id, page)
    return render("results", results=found, page=page, chart=line_chart([found.ratings]))


def _profile(me: SignedInPlayer) -> Text:
    form = request.form
    preferences.set_profile(me.id, posted("name"), hints="hints" in form, takes_invitations="invitations" in form)
    return _("Saved.")


def _hours(me: SignedInPlayer) -> Text:
    typed = [posted(field).strip() for field in ("quiet_from", "quiet_until")]
    quiet = (_time_of_day(typed[0]), _time_of_day(typed[1])) if any(typed) else None
    preferences.set_hours(me.id, posted("zone"), quiet, now())
    return _("Saved. Deadlines are shown in that time zone.")


def _time_of_day(typed: str) -> time:
    hour, _colon, minute = typed.replace(".", ":").partition(":")
    try:
        return time(int(hour), int(minute[:2] or 0))
    except (ValueError, OverflowError):
        raise Refusal("quiet_hours_unreadable") from None


def _holiday(me: SignedInPlayer) -> Text:
    if "end" in request.form:
        preferences.end_holiday(me.id, now())
        return _("Welcome back. Your clocks run again.")
    preferences.take_holiday(me.id, whole_number(posted("days"), "days_not_a_number"), now())
    return _("Your clocks are stopped, and your tables can see that.")


def _mail(me: SignedInPlayer) -> Text:
    if "resume" in request.form:
        preferences.resume_mail(me.id, now())
        return _("Your emails are on again.")
    if "stop" in request.form:
        preferences.stop_mail(me.id, now())
        return _("Your emails are stopped.")
    if "daily_at" in request.form:
        preferences.choose_daily_mail(me.id, _time_of_day(typed) if (typed := posted("daily_at")) else None, now())
    preferences.choose_mails(me.id, request.form.getlist("topic"), all_receipts="all_receipts" in request.form)
    return _("Saved.")


def _address(me: SignedInPlayer) -> Text:
    address = sign_in.ask_to_change_address(me.id, posted("address"), client(), now())
    return _("We have written to %(address)s. Nothing changes until you confirm it there.", address=address)


def _aliases(me: SignedInPlayer) -> Text:
    preferences.remove_alias(me.id, read_address(posted("alias")))
    return _("Replies from that address no longer play for you.")


def _erase(me: SignedInPlayer) -> Text:
    if "sure" not in request.form:
        raise Refusal("erase_unconfirmed")
    personal_data.erase(me.id, now())
    session.clear()
    return _("Your account is erased.")


_SECTIONS: dict[str, Callable[[SignedInPlayer], Text]] = {
    "profile": _profile,
    "hours": _hours,
    "holiday": _holiday,
    "mail": _mail,
    "address": _address,
    "aliases": _aliases,
    "erase": _erase,
}
