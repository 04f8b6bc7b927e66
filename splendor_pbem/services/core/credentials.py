"""What proves who a player is: links that work once, and the secrets that change with their address."""

from datetime import datetime, timedelta

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.services.core.keys import Purpose, read_key
from splendor_pbem.services.core.locks import seats_in_play
from splendor_pbem.services.core.notifications import Invitation
from splendor_pbem.services.core.notify import queue_notification
from splendor_pbem.services.core.players import find_player, is_blocked, mark_address_good
from splendor_pbem.services.core.seats import seat_of
from splendor_pbem.store import erasures
from splendor_pbem.store.channel_models import ApiToken, Channel
from splendor_pbem.store.league_models import League, LeagueMember
from splendor_pbem.store.models import Alias, Game, OutboxRow, Player, Seat, Ticket, new_secret
from splendor_pbem.store.outbox import TO_OLD_ADDRESS

SIGN_IN_LIFETIME = timedelta(minutes=30)


class SpentLink(Stale):
    """The value `leads_to` is the page that it was for."""


def issue_ticket(session: Session, ticket: Ticket, now: datetime) -> int:
    """Gives its id."""
    ticket.expires_at = now + SIGN_IN_LIFETIME
    session.add(ticket)
    session.flush()
    return ticket.id


def usable_ticket(session: Session, token: str, purpose: Purpose, now: datetime, *, lock: bool = False) -> Ticket:
    key = read_key(token, purpose)
    ticket = session.get(Ticket, key.row_id, with_for_update=lock)
    if ticket:
        key.verify(token, ticket.secret)
    if ticket is None or ticket.is_used or ticket.expires_at < now:
        raise SpentLink("link_spent", leads_to=ticket.leads_to if ticket else "/")
    return ticket


def move_to_address(session: Session, player: Player, address: str) -> None:
    """Every link and sign-in from before stops working, since the old mailbox may be somebody else's."""
    if is_blocked(session, address):
        raise Refusal("address_blocked", address=address)
    if other := find_player(session, address):
        for seat in session.scalars(select(Seat).filter_by(player_id=other.id)).all():
            if seat.answer == "accepted" and seat.game.status != "cancelled":
                raise Refusal("address_has_games", address=address)
            # Its invitations come along.
            seat.player = None if seat_of(seat.game, player.id) else player
        own_leagues = select(LeagueMember.league_id).filter_by(player_id=player.id).scalar_subquery()
        moved = update(LeagueMember).filter_by(player_id=other.id).where(LeagueMember.league_id.not_in(own_leagues))
        session.execute(moved.values(player_id=player.id))
        for organised in (League, Game):
            session.execute(update(organised).filter_by(organiser_id=other.id).values(organiser_id=player.id))
        session.flush()
        session.delete(other)
        session.flush()
    player.address = address
    erasures.hand_over(session, player)
    mark_address_good(player)
    mails = update(OutboxRow).filter_by(player_id=player.id)
    session.execute(mails.where(OutboxRow.outcome.is_not(None)).values(outcome=TO_OLD_ADDRESS))
    session.execute(mails.values(failed_since=None))
    session.execute(update(Seat).filter_by(player_id=player.id).values(shows_address=False))
    session.execute(update(LeagueMember).filter_by(player_id=player.id).values(shows_address=False))
    revoke_keys(session, player)


def resend_invitations(session: Session, player: Player, now: datetime) -> None:
    """After a change of address, since the links in the earlier ones no longer work."""
    for seat in seats_in_play(session, player.id, unstarted_too=True):
        if seat.answer == "invited":
            queue_notification(session, seat, Invitation(), f"invite:{new_secret()}", now)


def revoke_keys(session: Session, player: Player) -> None:
    player.secret, player.session_secret = new_secret(), new_secret()
    for seat in session.scalars(select(Seat).filter_by(player_id=player.id)):
        seat.secret = new_secret()
    for member in session.scalars(select(LeagueMember).filter_by(player_id=player.id)):
        member.secret = new_secret()
    session.execute(delete(Alias).filter_by(player_id=player.id))
    end_other_access(session, player.id)


def end_other_access(session: Session, player_id: int) -> None:
    """Whatever somebody else may have set up while they were signed in."""
    for model in (Ticket, ApiToken):
        session.execute(delete(model).filter_by(player_id=player_id))
    session.execute(update(Channel).filter_by(scope=f"player:{player_id}").values(is_off=True))
