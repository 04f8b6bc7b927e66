"""Steps of a game before its deal: inviting, seating, reminding and expiring."""

from datetime import datetime, timedelta

from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.services.core import new_games, notify
from splendor_pbem.services.core.notifications import GameStarted, Invitation, LobbyNews
from splendor_pbem.services.core.players import mark_address_good
from splendor_pbem.services.core.setup import read_name
from splendor_pbem.store.models import Game, Player, Seat, new_secret

REMIND_AFTER = timedelta(days=3)
EXPIRE_AFTER = timedelta(days=7)
#: A game that never starts is cancelled when nothing has happened to it for this long.
GIVE_UP_AFTER = timedelta(days=30)


def require_inviting(game: Game) -> None:
    if game.status != "inviting":
        raise Stale("game_cancelled" if game.status == "cancelled" else "game_started")


def invite(session: Session, seat: Seat, now: datetime) -> None:
    seat.invited_at, seat.was_reminded = now, False
    is_refused = seat.player and (seat.player.refuses_invitations or seat.player.blocked_at)
    seat.answer = "declined" if is_refused else "invited"
    if seat.player and seat.answer == "invited":
        # A mailbox that once bounced may work by now.
        mark_address_good(seat.player)
        notify.queue_notification(session, seat, Invitation(), f"invite:{new_secret()}", now)


def choose_name(player: Player, typed_name: str) -> None:
    # A link can name somebody who has no name yet. Renaming needs a sign-in.
    player.name = player.name or read_name(typed_name) or None
    if not player.name:
        raise Refusal("name_missing")


def require_open(seat: Seat) -> None:
    require_inviting(seat.game)
    if seat.answer == "lapsed":
        raise Stale("invitation_expired")


def take_seat(session: Session, seat: Seat, player: Player, now: datetime) -> None:
    """A player with no name of their own goes by the one that the organiser gave."""
    seat.player, seat.name, seat.answer, player.is_confirmed = player, player.name or seat.name, "accepted", True
    seat.invited_at = seat.invited_at or now
    session.flush()
    deal_if_ready(session, seat.game, now)


def answer(session: Session, seat: Seat, player: Player, now: datetime, *, accepts: bool) -> None:
    """The same answer again changes nothing."""
    if seat.answer == ("accepted" if accepts else "declined"):
        return
    if accepts:
        require_open(seat)
        take_seat(session, seat, player, now)
    else:
        require_inviting(seat.game)
        withdraw(session, seat, now)


def withdraw(session: Session, seat: Seat, now: datetime) -> None:
    game, seat.answer = seat.game, "declined"
    if game.organiser_id in (None, seat.player_id):
        cancel(session, game, now, by=seat)
    else:
        notify.tell_organiser(session, seat, "declined", now)
        deal_if_ready(session, game, now)


def cancel(session: Session, game: Game, now: datetime, by: Seat | None = None) -> None:
    game.status, game.due_at, game.ended_at = "cancelled", None, now
    for seat in game.seats:
        if seat.answer in ("accepted", "invited") and seat is not by:
            notify.queue_notification(session, seat, LobbyNews("cancelled", seat.id), "cancelled", now)


def deal_if_ready(session: Session, game: Game, now: datetime) -> None:
    """Deal if everyone is in. Otherwise note when the game next needs a look."""
    game.changes += 1
    if all(seat.answer == "accepted" for seat in game.seats):
        table = new_games.deal_out(session, game, now)
        for seat in game.seats:
            if seat.number != table.waits_for and seat.invited_at:
                notify.queue_notification(session, seat, GameStarted(seat.number), "started", now, turn=1)
    else:
        game.due_at = min((_due(seat) for seat in game.seats if seat.answer == "invited"), default=now + GIVE_UP_AFTER)


def remind_or_expire(session: Session, game: Game, now: datetime) -> None:
    """For the sweep: one reminder, then the invitation expires."""
    waiting = [seat for seat in game.seats if seat.answer == "invited"]
    for seat in waiting:
        if _due(seat) > now:
            continue
        if seat.was_reminded:
            seat.answer = "lapsed"
            notify.tell_organiser(session, seat, "lapsed", now)
        else:
            # However late this is, the reminder leaves the usual time to answer.
            seat.invited_at, seat.was_reminded = now - REMIND_AFTER, True
            notify.queue_notification(session, seat, Invitation(reminder=True), f"invite:{new_secret()}", now)
    if not waiting or (game.organiser_id is None and any(seat.answer == "lapsed" for seat in game.seats)):
        cancel(session, game, now)
    else:
        deal_if_ready(session, game, now)


def _due(seat: Seat) -> datetime:
    return (seat.invited_at or seat.game.created_at) + (EXPIRE_AFTER if seat.was_reminded else REMIND_AFTER)
