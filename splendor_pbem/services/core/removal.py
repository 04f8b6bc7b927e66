"""Taking a player off the site: erasing their account, or blocking it."""

import re
from datetime import datetime

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from splendor_pbem.services.core import (
    credentials,
    game_log,
    invitations,
    league_members,
    locks,
    player_games,
    players,
    uploads,
)
from splendor_pbem.store import game_rows
from splendor_pbem.store.models import Game, Inbound, Player, Remark, Seat, new_secret
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.table.commands import HandToStandIn, Resign


def erase_player(session: Session, player: Player, now: datetime) -> None:
    """Running games are resigned. Events hold only seat numbers, so the others' games still replay."""
    game_ids = session.scalars(select(Seat.game_id).filter_by(player_id=player.id).order_by(Seat.game_id)).all()
    for game in [game_rows.lock_game(session, game_id) for game_id in game_ids]:
        seat = next(seat for seat in game.seats if seat.player_id == player.id)
        if game.status == "inviting" and seat.answer != "declined":
            invitations.withdraw(session, seat, now)
        elif game.status in ("running", "paused"):
            with isolated(session, f"Game {game.public_id}"):
                if not game_log.load_table(session, game).seats[seat.number].left:
                    game_log.run_command(session, game, Resign(seat.number), now)
        seat.player, seat.name, seat.notes, seat.plan, seat.secret = None, "", "", None, new_secret()
        session.execute(delete(Remark).filter_by(game_id=game.id, seat=seat.number))
        game.changes += 1
    for member in league_members.memberships(session, player.id):
        league_members.withdraw(session, member, now)
        member.player, member.name = None, ""
    for game in uploads.uploaded_by(session, player.id):
        uploads.discard_upload(session, game)
    session.execute(update(Game).filter_by(organiser_id=player.id).values(organiser_id=None))
    session.execute(update(Inbound).filter_by(player_id=player.id).values(player_id=None, sender=None, outcome=None))
    _delete_mail_set_aside(session, (player.address, *players.aliases_of(session, player)))
    session.flush()
    session.delete(player)
    session.flush()


def _delete_mail_set_aside(session: Session, addresses: tuple[str, ...]) -> None:
    """These could not be read, so any that names one of the addresses counts as theirs."""
    named = re.compile(rf"(?<![\w.+-])(?:{'|'.join(map(re.escape, addresses))})(?!\.?[\w-])".encode(), re.IGNORECASE)
    kept = select(Inbound.id, Inbound.raw).where(Inbound.raw.is_not(None)).execution_options(yield_per=50)
    for row_id in [row_id for row_id, raw in session.execute(kept) if named.search(raw or b"")]:
        # The row stays, so that the same mail is not kept again.
        session.execute(update(Inbound).filter_by(id=row_id).values(raw=None, reason=None))


def block_player(session: Session, player_id: int, now: datetime) -> int:
    """No mail, no sign-in, and no link works. Gives the number of seats that the stand-in now keeps."""
    unstarted = locks.lock_unstarted_seats(session, player_id)
    player, seats = player_games.lock_with_games(session, player_id)
    # A confirmed row is never forgotten.
    player.blocked_at, player.is_confirmed = player.blocked_at or now, True
    credentials.revoke_keys(session, player)
    for seat, _ in seats:
        game_log.run_command(session, seat.game, HandToStandIn(seat.number), now)
    for seat in unstarted:
        if seat.answer != "declined":
            invitations.withdraw(session, seat, now)
    return len(seats)
