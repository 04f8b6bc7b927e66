"""Before the deal: a new game, invitations, join links and the organiser's changes."""

from flask import Blueprint, request, url_for
from flask.typing import ResponseReturnValue

from splendor_pbem import bots
from splendor_pbem.i18n import Text, _
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.accounts.sign_in import SignedInPlayer
from splendor_pbem.services.core.lobbies import LobbySeat
from splendor_pbem.services.core.setup import (
    OPEN,
    Entrant,
    Setup,
    bot_entrant,
    other_people,
    read_entrants,
    read_turn_time,
)
from splendor_pbem.services.lobby import answers, organising
from splendor_pbem.services.lobby.organising import LobbyAsSeen
from splendor_pbem.web.context import (
    browser,
    csrf,
    current_language,
    now,
    organiser,
    posted,
    posted_language,
    signed_in,
    visitor_id,
    whole_number,
)
from splendor_pbem.web.errors import on_refusal
from splendor_pbem.web.forms import confirm_first
from splendor_pbem.web.games import game_page, to_game
from splendor_pbem.web.templating import flash_success, go_to, render

pages = Blueprint("lobby", __name__)


@pages.get("/new")
def new_game(error: Text | None = None) -> str:
    known = organising.earlier_opponents(signed_in().id)
    return render("new_game", known=known, may_invite=organiser().may_invite, error=error)


@pages.post("/new")
def create() -> ResponseReturnValue:
    me = signed_in()
    on_refusal(new_game)
    return to_game(organising.organise(organiser(), _posted_setup(me), now(), posted("own_name")))


@pages.post("/practice")
def practice() -> ResponseReturnValue:
    me = signed_in()
    entrants = (Entrant(me.name, me.address), bot_entrant(request.form.get("level", bots.LEVELS[0])))
    setup = Setup(entrants, current_language().show(_("Practice game")), turn_seconds=None)
    return to_game(organising.organise(organiser(), setup, now()))


@pages.post("/games/<game_id>/seats")
def arrange(game_id: str) -> ResponseReturnValue:
    change, seen = posted("change"), LobbyAsSeen(organiser(), game_id, request.form.get("version"))
    on_refusal(lambda error: game_page(game_id, error=error))
    lobby, back = organising.own_lobby(seen), url_for("games.board", game_id=game_id)
    if change == "start":
        if any(seat.state in ("invited", "open") for seat in lobby.seats):
            consequence = _("Those who have not answered yet lose their seats.")
            confirm_first(_("Start without the others?"), consequence, _("Start the game"), back)
        organising.start_without_the_missing(seen, now())
    elif change == "cancel":
        consequence = _("It will not be played, and all invitations are withdrawn.")
        confirm_first(_("Cancel this game?"), consequence, _("Cancel the game"), back)
        organising.cancel(seen, now())
    else:
        seat_id = whole_number(posted("seat"), "seat_not_a_number")
        for seat in lobby.seats:
            if seat.id == seat_id and (loss := _loss_of_seat(seat, change)):
                confirm_first(_("Give away the seat of %(name)s?", name=seat.name), loss, _("Give the seat away"), back)
        organising.change_seat(seen, seat_id, change, posted(change), now())
    if change in ("resend", "address"):
        flash_success(_("We send the invitation, unless that person has turned our emails off."))
    return to_game(game_id)


@pages.post("/games/<game_id>/rematch")
def rematch(game_id: str) -> ResponseReturnValue:
    return to_game(organising.rematch(organiser(), game_id, now()))


@pages.route("/i/<token>", methods=["GET", "POST"])
def invitation(token: str) -> ResponseReturnValue:
    if request.method != "POST":
        return render("invitation", lobby=answers.invited_to(token))
    choice = request.form.get("answer", "accept")
    on_refusal(lambda error: render("invitation", lobby=answers.invited_to(token), error=error))
    if choice == "accept":
        answers.accept(token, posted("name"), browser(), now())
    else:
        answers.decline(token, now(), for_ever=choice == "never")
    if choice == "accept" and visitor_id():
        return to_game(answers.invited_to(token).game_id)
    return go_to(".invitation", token=token, never=1 if choice == "never" else None)


csrf.exempt(invitation)


@pages.get("/join/<token>")
def join(token: str, error: Text | None = None) -> str:
    return render("join", lobby=answers.joinable(token, visitor_id()), error=error)


@pages.post("/join/<token>")
def take_seat(token: str) -> ResponseReturnValue:
    me = signed_in()
    on_refusal(lambda error: join(token, error))
    return to_game(answers.join(token, me.id, posted("name"), now()))


def _loss_of_seat(seat: LobbySeat, change: str) -> Text | None:
    """What follows if the change takes the seat from a person."""
    if seat.state == "accepted" and seat.bot is None and change in ("address", "bot", "open"):
        return _("They have accepted, and will be told. A link that you shared to join is replaced by a new one.")
    if seat.state == "invited" and change in ("bot", "open"):
        return _("Their invitation stops working. If everyone else is ready, the game starts at once.")
    return None


def _posted_setup(me: SignedInPlayer) -> Setup:
    form, known = request.form, organising.earlier_opponents(me.id)
    people = [*read_entrants(posted("people")), *(known[n] for n in form.getlist("known", int) if n in known)]
    others = other_people(Entrant(posted("own_name") or me.name, me.address), people)
    others += [OPEN] * min(4, whole_number(form.get("open_seats", "0"), "open_seats_not_a_number"))
    others += [bot_entrant(posted("level"))] * min(4, whole_number(form.get("bots", "0"), "bots_not_a_number"))
    if not others:
        raise Refusal("no_opponents")
    own, order = Entrant(me.name, me.address), form.get("order")
    return Setup(
        entrants=tuple(others) if order == "watch" else (*others, own) if order == "last" else (own, *others),
        name=posted("name"),
        turn_seconds=read_turn_time(posted("turn_time")),
        on_timeout=posted("on_timeout"),
        draws_seats=order in ("drawn", "watch"),
        weekends_off="weekends_off" in form,
        language=posted_language(),
        allows_undo=form.get("undo") != "off",
    )
