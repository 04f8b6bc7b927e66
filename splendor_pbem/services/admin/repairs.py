"""What the host can list and fix: games, stuck mail and addresses."""

from collections.abc import Collection, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session, selectinload

from splendor_pbem.addresses import read_address
from splendor_pbem.refusals import HostError
from splendor_pbem.services.core import (
    credentials,
    game_log,
    invitations,
    locks,
    notify,
    player_games,
    players,
    removal,
)
from splendor_pbem.services.core.seats import find_game, names_at
from splendor_pbem.store import backoffs, erasures, outbox
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.models import Game, OutboxRow, Player, Seat
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import EndByHost, Reclaim


def list_games(*, ended_too: bool, address: str | None) -> Iterator[tuple[str, str, int, str, str]]:
    """Each game's id, status, turn, name and seats."""
    with reading() as session:
        query = select(Game).options(selectinload(Game.seats)).order_by(Game.id).execution_options(yield_per=500)
        if not ended_too:
            query = query.where(locks.IS_OPEN)
        if address:
            query = query.where(
                Game.id.in_(select(Seat.game_id).filter_by(player_id=known_player(session, address).id))
            )
        for game in session.scalars(query):
            seats = ", ".join(map(_seat_in_words, game.seats, map(str, names_at(game))))
            yield game.public_id, game.status, game.turn - 1 if game.status == "over" else game.turn, game.name, seats


def stuck_mail(now: datetime, most: int | None = None) -> Iterator[Any]:
    with reading() as session:
        columns = (OutboxRow.id, OutboxRow.kind, Player.address, OutboxRow.queued_at, OutboxRow.attempts)
        error = func.coalesce(OutboxRow.error, outbox.SERVER_ERROR).label("error")
        query = select(*columns, error).join(Player).where(outbox.is_stuck(now)).order_by(OutboxRow.id).limit(most)
        yield from session.execute(query.execution_options(yield_per=500))


def retry_mail(ids: Collection[int], now: datetime) -> int:
    """Those, or with no ids all that is stuck. Gives the number of mails that are now due."""
    with writing() as session:
        query = update(OutboxRow).where(outbox.is_stuck(now)).values(due_at=now).returning(OutboxRow.id)
        due = session.scalars(query.where(OutboxRow.id.in_(ids)) if ids else query).all()
        if unknown := set(ids) - set(due):
            raise HostError(f"Mail {min(unknown)} is not stuck, so nothing was changed.")
        backoffs.end_all(session, now)
        wake_after_commit(session, "mail")
        return len(due)


def readdress(old: str, new: str, now: datetime) -> bool:
    """Seats that the stand-in kept are theirs again. False if they have stopped our mail, so that none follows."""
    with writing() as session:
        player_id = known_player(session, old).id
        unstarted = locks.lock_unstarted_seats(session, player_id)
        player, seats = player_games.lock_with_games(session, player_id)
        players.refuse_if_blocked(player)
        other = players.find_player(session, address := read_address(new))
        players.refuse_if_blocked(other)
        if other and (other is player or other.is_confirmed or other.unsubscribed_at or other.refuses_invitations):
            raise HostError(f"{address} has an account here already. Its owner can erase that under Settings.")
        credentials.move_to_address(session, player, address)
        for seat in unstarted:
            if seat.answer in ("invited", "lapsed"):
                invitations.invite(session, seat, now)
                invitations.deal_if_ready(session, seat.game, now)
        player_games.resume_after_mail_trouble(session, seats, now)
        for seat, _ in seats:
            # Old links are dead, so a game that sends no turn mail sends a link to its board.
            if (table := game_log.run_command(session, seat.game, Reclaim(seat.number), now)).waits_for != seat.number:
                notify.send_again(session, seat, table, now)
        return player.unsubscribed_at is None


def block(typed: str, now: datetime) -> int:
    """No mail, no sign-in, and no link works. Gives the number of seats that the stand-in now keeps."""
    with writing() as session:
        return removal.block_player(session, players.find_or_add_player(session, read_address(typed), now).id, now)


def unblock(typed: str) -> None:
    with writing() as session:
        if erased := [each for each in erasures.of_address(session, read_address(typed)) if each.blocked_at]:
            for each in erased:
                each.blocked_at = None
            return
        player = known_player(session, typed)
        if not player.blocked_at:
            raise HostError(f"{player.address} is not blocked.")
        player.blocked_at = None


def blocked_addresses() -> list[str]:
    with reading() as session:
        return list(session.scalars(select(Player.address).where(Player.blocked_at.is_not(None)).order_by("address")))


def end_game(game_id: str, now: datetime) -> None:
    """With no score. One that has not started is cancelled."""
    with writing() as session:
        game = find_game(session, game_id, lock=True)
        if game.sequence:
            game_log.run_command(session, game, EndByHost(), now)
        else:
            invitations.require_inviting(game)
            invitations.cancel(session, game, now)


def known_player(session: Session, typed: str) -> Player:
    address = read_address(typed)
    if player := players.find_player(session, address):
        return player
    raise HostError(f"No player has the address {address}.")


def _seat_in_words(seat: Seat, name: str) -> str:
    game = seat.game
    trouble = players.mail_trouble(seat.player) or (seat.player and seat.player.refusing_since and "refused")
    remarks = [
        "to move" if game.status == "running" and seat.number == (game.turn - 1) % len(game.seats) else None,
        seat.answer if seat.answer not in ("accepted", "open") else None,
        "blocked" if seat.player and seat.player.blocked_at else trouble and f"mail {trouble}",
    ]
    return " ".join([seat.player.address if seat.player else name, *(f"({each})" for each in remarks if each)])
