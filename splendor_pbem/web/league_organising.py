"""What a league's organiser does on the site."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem.i18n import Text, _, pgettext
from splendor_pbem.services.core import league_setup, limits
from splendor_pbem.services.core.league_setup import LeagueSetup, read_members
from splendor_pbem.services.core.setup import Entrant, read_entrant, read_turn_time
from splendor_pbem.services.leagues import organising
from splendor_pbem.web import leagues
from splendor_pbem.web.context import now, organiser, posted, posted_language, signed_in, whole_number
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.leagues import to_league
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("league_organising", __name__, url_prefix="/leagues")

_INVITED = _("We send the invitation, unless that person has turned our emails off.")


@pages.get("/new")
def new_league(error: Text | None = None) -> str:
    organiser().require_may_invite()
    return render("new_league", limits=league_setup, most_invitations=limits.INVITES_FROM_PLAYER.most, error=error)


@pages.post("/new")
def create() -> ResponseReturnValue:
    me, form = signed_in(), request.form
    on_refusal(new_league)
    setup = LeagueSetup(
        name=posted("name"),
        table_size=whole_number(posted("table_size"), "league_table_size"),
        rounds=whole_number(posted("rounds"), "league_rounds_not_a_number") if posted("rounds").strip() else None,
        at_once=whole_number(form.get("at_once", "1"), "league_rounds_not_a_number"),
        turn_seconds=read_turn_time(posted("turn_time")),
        on_timeout=posted("on_timeout"),
        allows_undo=form.get("undo") != "off",
        weekends_off="weekends_off" in form,
        has_link="has_link" in form,
        language=posted_language(),
    )
    entrants = read_members(posted("people"))
    if "plays" in form and me.address not in [each.address for each in entrants]:
        entrants.insert(0, Entrant(me.name, me.address))
    return to_league(organising.organise(organiser(), setup, entrants, now(), posted("own_name")))


@pages.post("/<league_id>/invite")
def invite(league_id: str) -> ResponseReturnValue:
    who = organiser()
    on_refusal(lambda error: leagues.members(league_id, error))
    organising.invite_more(who, league_id, read_members(posted("people")), now())
    return to_league(league_id)


@pages.post("/<league_id>/start")
def start(league_id: str) -> ResponseReturnValue:
    who, consequence = (
        organiser(),
        _("The schedule is drawn for those who have accepted. Nobody else can join after that."),
    )
    on_refusal(lambda error: leagues.members(league_id, error))
    confirm_first(_("Start the league?"), consequence, _("Start the league"), _members_page(league_id))
    organising.start(who, league_id, now())
    return to_league(league_id)


@pages.post("/<league_id>/end")
def end(league_id: str) -> ResponseReturnValue:
    who, consequence = organiser(), _("Its running games end with no score, and no more start. This can’t be undone.")
    on_refusal(lambda error: leagues.members(league_id, error))
    confirm_first(_("End the league now?"), consequence, _("End the league"), _members_page(league_id))
    organising.end(who, league_id, now())
    return to_league(league_id)


@pages.post("/<league_id>/members")
def change_member(league_id: str) -> ResponseReturnValue:
    who, back = organiser(), _members_page(league_id)
    on_refusal(lambda error: leagues.members(league_id, error))
    member_id = whole_number(posted("member"), "no_such_member")
    if posted("change") == "replace":
        entrant = read_entrant(posted("address"))
        consequence = _(
            "Their running games are resigned. %(name)s is invited to take over their points and tables.",
            name=entrant.name,
        )
        confirm_first(_("Replace this member?"), consequence, _("Replace"), back)
        organising.replace(who, league_id, member_id, entrant, now())
        flash_success(_INVITED)
    else:
        consequence = _("They resign their running games in this league, and lose those that are still to come.")
        confirm_first(_("Withdraw this member?"), consequence, pgettext("a member", "Withdraw"), back)
        organising.remove(who, league_id, member_id, now())
    return go_to("leagues.members", league_id=league_id)


@pages.post("/<league_id>/rounds/<int:number>")
def rule(league_id: str, number: int) -> ResponseReturnValue:
    who, back = organiser(), url_for("leagues.round_page", league_id=league_id, number=number)
    on_refusal(lambda error: leagues.round_page(league_id, number, error))
    consequence = _(
        "If its game is running it ends now, and if it has not started it never will. Everyone sees the ruling."
    )
    confirm_first(_("Rule on this table?"), consequence, _("Rule"), back)
    organising.rule(who, league_id, whole_number(posted("fixture"), "no_such_fixture"), posted("ruling"), now())
    return go_to("leagues.round_page", league_id=league_id, number=number)


@pages.post("/<league_id>/next-season")
def next_season(league_id: str) -> ResponseReturnValue:
    who = organiser()
    on_refusal(lambda error: leagues.standings(league_id, error))
    return to_league(organising.next_season(who, league_id, now()))


def _members_page(league_id: str) -> str:
    return url_for("leagues.members", league_id=league_id)
