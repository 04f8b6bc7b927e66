"""A copy of everything that is stored about a player, and erasing it."""

from datetime import datetime
from typing import Any

from sqlalchemy import select

from splendor_pbem.services.core import game_log, league_members, players, removal, uploads
from splendor_pbem.store import erasures
from splendor_pbem.store.channel_models import ApiToken, Channel
from splendor_pbem.store.models import Player, Rating, Remark, Seat
from splendor_pbem.store.transactions import reading, writing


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
            "tokens": list(session.scalars(select(ApiToken.name).filter_by(player_id=player_id))),
            "channels": [
                f"{url.partition(':')[0]}://…{url[-4:]}"
                for url in session.scalars(select(Channel.url).filter_by(player_id=player_id))
            ],
            "leagues": [
                {"id": each.league.public_id, "name": each.league.setup["name"], "answer": each.answer}
                for each in league_members.memberships(session, player_id)
            ],
            "uploads": [game_log.load_record_json(session, game) for game in uploads.uploaded_by(session, player_id)],
        }


def erase(player_id: int, now: datetime) -> None:
    with writing() as session:
        player = session.get_one(Player, player_id)
        erasures.remember(session, player)
        removal.erase_player(session, player, now)
