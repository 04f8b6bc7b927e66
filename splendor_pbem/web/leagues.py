"""A league's pages, which anyone with its link can see, and what its members do there."""

import csv
import io

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text, _, pgettext
from splendor_pbem.services.leagues import joining, reading
from splendor_pbem.web.context import (
    browser,
    csrf,
    current_language,
    current_settings,
    now,
    posted,
    signed_in,
    visitor_id,
)
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("leagues", __name__)

_CROSS_COLUMNS = 24


def to_league(league_id: str) -> ResponseReturnValue:
    return go_to("leagues.standings", league_id=league_id)


@pages.get("/leagues/<league_id>")
def standings(league_id: str, error: Text | None = None) -> str:
    league = reading.view_of(league_id, visitor_id())
    return render(
        "league" if league.standings else "league_members", league=league, site=current_settings().url, error=error
    )


@pages.get("/leagues/<league_id>/members")
def members(league_id: str, error: Text | None = None) -> str:
    league = reading.view_of(league_id, visitor_id())
    return render("league_members", league=league, site=current_settings().url, error=error)


@pages.get("/leagues/<league_id>/rounds/<int:number>")
def round_page(league_id: str, number: int, error: Text | None = None) -> str:
    league, pairings = reading.round_of(league_id, visitor_id(), number)
    return render("league_round", league=league, pairings=pairings, number=number, error=error)


@pages.get("/leagues/<league_id>/cross-table")
def cross_table(league_id: str) -> str:
    league, cells = reading.cross_table(league_id, visitor_id())
    first = max(0, min(request.args.get("from", 1, type=int), len(league.standings)) - 1)
    return render("league_cross", league=league, cells=cells, first=first, width=_CROSS_COLUMNS)


@pages.get("/leagues/<league_id>/version")
def version(league_id: str) -> dict[str, str]:
    return {"version": reading.version_of(league_id)}


@pages.get("/leagues/<league_id>/standings.csv")
def download(league_id: str) -> Response:
    show, file = current_language().show, io.StringIO()
    headings = (
        pgettext("in a ranking", "Place"),
        _("Player"),
        pgettext("of a league", "Points"),
        _("Games"),
        _("Wins"),
        _("Game points"),
    )
    rows = (
        (row.place, _as_text(show(entry.name)), f"{row.points:g}", row.played, row.wins, row.score)
        for row, entry in reading.view_of(league_id, None).standings
    )
    csv.writer(file).writerows([map(show, headings), *rows])
    # Excel needs the byte order mark to read it as UTF-8.
    return Response(
        file.getvalue().encode("utf-8-sig"), mimetype="text/csv", headers={"Content-Disposition": "attachment"}
    )


def _as_text(name: str) -> str:
    """A spreadsheet would take a name that starts with a sign or a digit for a formula, a number or a date."""
    return name if name[:1].isalpha() and name.upper() not in ("TRUE", "FALSE") else f"'{name}"


@pages.post("/leagues/<league_id>/withdraw")
def withdraw(league_id: str) -> ResponseReturnValue:
    me, consequence = signed_in(), _("You resign your running games in it, and lose those that are still to come.")
    if reading.view_of(league_id, me.id).status == "running":
        confirm_first(
            _("Withdraw from the league?"), consequence, _("Withdraw"), url_for(".standings", league_id=league_id)
        )
    joining.withdraw(me.id, league_id, now())
    flash_success(_("You have withdrawn."))
    return to_league(league_id)


@pages.route("/l/<token>", methods=["GET", "POST"])
def invitation(token: str) -> ResponseReturnValue:
    def page(error: Text | None = None) -> str:
        league, needs_name = joining.invited_to(token)
        return render("league_invitation", league=league, needs_name=needs_name, error=error)

    if request.method != "POST":
        return page()
    choice = request.form.get("answer", "accept")
    on_refusal(page)
    joining.answer(token, choice, posted("name"), browser(), now())
    return go_to(".invitation", token=token, never=1 if choice == "never" else None)


csrf.exempt(invitation)


@pages.get("/leagues/join/<token>")
def join(token: str, error: Text | None = None) -> str:
    return render("league_join", league=joining.joinable(token, visitor_id()), error=error)


@pages.post("/leagues/join/<token>")
def take_place(token: str) -> ResponseReturnValue:
    me = signed_in()
    on_refusal(lambda error: join(token, error))
    return to_league(joining.join(token, me.id, posted("name"), now()))
