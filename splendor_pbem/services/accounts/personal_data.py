"""A copy of everything that is stored about a player, and erasing it."""

from datetime import datetime
from typing import Any

from sqlalchemy import delete, select, update

from splendor_pbem.services.core import game_log, invitations, league_members, players, uploads
from splendor_pbem.store import log
from splendor_pbem.store.models import Game, Player, Rating, Remark, Seat, new_secret
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import Resign


def export_data(player_id: int, now: datetime) -> dict[str, Any]:
    """Everything that is stored about the player. A running game comes without its record, which shows the decks."""
    with reading() as session:
        player, games = session.get_one(Player, player_id), []
        for seat in session.scalars(select(Seat).filter_by(player_id=player_id).order_by(Seat.id)):
            game = seat.game
            record = game_log.load_record_json(session, game) if game.status == "over" else None
            remarks = session.scalars(select(Remark).filter_by(game_id=game.id, seat=seat.number).order_by(Remark.id))
            about = {"id": game.public_id, "name": game.name, "status": game.status, "seat": seat.number}
            talk = [{"at": remark.at, "text": remark.text} for remark in remarks]
            games.append(about | {"notes": seat.notes, "plan": seat.plan, "talk": talk, "record": record})
        ratings = session.scalars(select(Rating).filter_by(player_id=player_id).order_by(Rating.id))
        return {
            "address": player.address,
            "name": player.name,
            "known_since": player.created_at,
            "mail_stopped_at": player.unsubscribed_at,
            "mail_refused_since": player.refusing_since,
            "mail_bounced_at": player.bounced_at,
            "settings": players.preferences_of(session, player, now),
            "ratings": [{"at": rating.at, "mu": rating.mu, "sigma": rating.sigma} for rating in ratings],
            "games": games,
            "leagues": [
                {"id": each.league.public_id, "name": each.league.setup["name"], "answer": each.answer}
                for each in league_members.memberships(session, player_id)
            ],
            "uploads": [game_log.load_record_json(session, game) for game in uploads.uploaded_by(session, player_id)],
        }


def erase(player_id: int, now: datetime) -> None:
    """Running games are resigned. Events hold only seat numbers, so the others' games still replay."""
    with writing() as session:
        game_ids = session.scalars(select(Seat.game_id).filter_by(player_id=player_id).order_by(Seat.game_id)).all()
        for game in [log.lock_game(session, game_id) for game_id in game_ids]:
            seat = next(seat for seat in game.seats if seat.player_id == player_id)
            if game.status == "inviting" and seat.answer != "declined":
                invitations.withdraw(session, seat, now)
            elif (
                game.status in ("running", "paused") and not game_log.load_table(session, game).seats[seat.number].left
            ):
                game_log.run_command(session, game, Resign(seat.number), now)
            seat.player, seat.name, seat.notes, seat.plan, seat.secret = None, "", "", None, new_secret()
            session.execute(delete(Remark).filter_by(game_id=game.id, seat=seat.number))
        for member in league_members.memberships(session, player_id):
            league_members.withdraw(session, member, now)
            member.player, member.name = None, ""
        for game in uploads.uploaded_by(session, player_id):
            uploads.discard_upload(session, game)
        session.execute(update(Game).filter_by(organiser_id=player_id).values(organiser_id=None))
        session.flush()
        session.delete(session.get_one(Player, player_id))
