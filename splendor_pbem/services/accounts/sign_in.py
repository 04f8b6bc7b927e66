"""Signing in by mail, and confirming a new address: links that work once, for a short time."""

import hmac
from datetime import datetime, tzinfo

from msgspec import Struct
from sqlalchemy.orm import Session

from splendor_pbem.addresses import name_from, read_address
from splendor_pbem.refusals import Forbidden, Refusal
from splendor_pbem.services.core import credentials, league_members, limits, locks, notify, player_games, players
from splendor_pbem.services.core.actors import KeyHolder
from splendor_pbem.services.core.keys import DamagedKey, Purpose
from splendor_pbem.services.core.notifications import ConfirmAddress, SignIn
from splendor_pbem.services.core.players import Browser
from splendor_pbem.store.models import Player, Ticket, new_secret
from splendor_pbem.store.transactions import reading, writing

#: Past this, a sign-out counts for every browser.
_MOST_ENDED_SIGN_INS = 200


class SignedInPlayer(Struct, frozen=True):
    id: int
    address: str
    name: str
    has_name: bool
    zone: tzinfo
    language: str | None
    mail_trouble: str | None
    #: What their cookie must hold. Signing out everywhere replaces it.
    proof: str


def player_for_cookie(player_id: int, proof: str, cookie_id: str) -> SignedInPlayer | None:
    with reading() as session:
        player = session.get(Player, player_id)
        if player is None or cookie_id in player.ended_sign_ins.split():
            return None
        return _signed_in(player) if hmac.compare_digest(player.session_secret, proof) else None


def ask_to_sign_in(typed: str, leads_to: str, client: str, now: datetime, language: str | None = None) -> str:
    """Any address gets a mail, so the answer tells nobody who has an account. Gives the address."""
    address = read_address(typed)
    with writing() as session:
        _spend_on_mail_to(session, address, client, now)
        player = players.find_or_add_player(session, address, now)
        players.suggest_language(player, language)
        _mail_link(session, Ticket(player_id=player.id, leads_to=leads_to), now)
    return address


def ask_by_link(holder: KeyHolder, now: datetime) -> None:
    """From a seat's link: mail its owner a sign-in that leads back to the game."""
    with writing() as session:
        game, seat, *_ = holder.lock(session)
        if seat.player is None:
            raise DamagedKey
        # An allowance of its own, which strangers at the sign-in form can't use up.
        limits.spend(session, limits.FRESH_LINKS, seat.secret, now)
        _mail_link(session, Ticket(player_id=seat.player.id, leads_to=f"/games/{game.public_id}"), now)


def address_of_link(token: str, purpose: Purpose, now: datetime) -> tuple[str, int]:
    """The address and the player that a link is for, if it still works. Changes nothing."""
    with reading() as session:
        ticket = credentials.usable_ticket(session, token, purpose, now)
        return ticket.new_address or session.get_one(Player, ticket.player_id).address, ticket.player_id


def sign_in(token: str, browser: Browser, now: datetime) -> tuple[SignedInPlayer, str]:
    """Gives the player, and the page that they wanted."""
    with writing() as session:
        ticket = credentials.usable_ticket(session, token, Purpose.SIGN_IN, now, lock=True)
        player = session.get_one(Player, ticket.player_id)
        if players.is_failing(player):
            player_games.restore_address(session, *player_games.lock_with_games(session, player.id), now)
        ticket.is_used = player.is_confirmed = True
        players.adopt_from(player, browser)
        return _signed_in(player), ticket.leads_to


def sign_out(player_id: int, cookie_id: str) -> None:
    """So that a copy of the cookie stops working too."""
    with writing() as session:
        player = locks.lock_player(session, player_id)
        player.ended_sign_ins += f" {cookie_id}"
        if len(player.ended_sign_ins.split()) > _MOST_ENDED_SIGN_INS:
            player.session_secret, player.ended_sign_ins = new_secret(), ""


def sign_out_everywhere(player_id: int) -> None:
    with writing() as session:
        session.get_one(Player, player_id).session_secret = new_secret()
        credentials.end_other_access(session, player_id)


def ask_to_change_address(player_id: int, typed: str, client: str, now: datetime) -> str:
    address = read_address(typed)
    with writing() as session:
        player = session.get_one(Player, player_id)
        if address == player.address:
            raise Refusal("address_unchanged")
        limits.spend(session, limits.ADDRESS_CHANGES, player_id, now)
        _spend_on_mail_to(session, address, client, now)
        _mail_link(session, Ticket(player_id=player_id, new_address=address), now)
    return address


def change_address(token: str, player_id: int | None, old_address: str, now: datetime) -> SignedInPlayer:
    """It takes the mail and either the sign-in or the old address, so that a mistyped one gives a stranger nothing."""
    with writing() as session:
        owner = credentials.usable_ticket(session, token, Purpose.NEW_ADDRESS, now).player_id
        # Counted by itself, so that a wrong guess counts too.
        limits.spend(session, limits.OLD_ADDRESS_GUESSES, token, now)
    with writing() as session:
        player, seats = player_games.lock_with_games(session, owner)
        ticket = credentials.usable_ticket(session, token, Purpose.NEW_ADDRESS, now)
        if ticket.new_address is None or (owner != player_id and not old_address):
            raise Forbidden("link_of_other_account")
        if owner != player_id and read_address(old_address) != player.address:
            raise Refusal("old_address_wrong")
        credentials.move_to_address(session, player, ticket.new_address)
        credentials.resend_invitations(session, player, now)
        league_members.resend_invitations(session, player.id, now)
        player_games.resume_after_mail_trouble(session, seats, now)
        return _signed_in(player)


def _signed_in(player: Player) -> SignedInPlayer:
    name = player.name or name_from(player.address)
    trouble = players.mail_trouble(player)
    return SignedInPlayer(
        player.id,
        player.address,
        name,
        bool(player.name),
        players.zone_of(player),
        player.language,
        trouble,
        player.session_secret,
    )


def _spend_on_mail_to(session: Session, address: str, client: str, now: datetime) -> None:
    limits.spend(session, limits.SIGN_INS_FROM_CLIENT, client, now)
    limits.spend(session, limits.SIGN_INS_FROM_CLIENT_TO_ADDRESS, (client, address), now)
    limits.spend(session, limits.SIGN_INS_TO_ADDRESS, address, now)
    limits.spend(session, limits.SIGN_INS_TO_ADDRESS_DAILY, address, now)


def _mail_link(session: Session, ticket: Ticket, now: datetime) -> None:
    mail = (ConfirmAddress if ticket.new_address else SignIn)(credentials.issue_ticket(session, ticket, now))
    notify.queue_notification(session, ticket.player_id, mail, f"ticket:{new_secret()}", now)
