"""The ratings of the players who have chosen to be listed."""

from typing import NamedTuple

from sqlalchemy import func, select

from splendor_pbem.addresses import name_from
from splendor_pbem.services.history.results import shown_rating
from splendor_pbem.store.models import Player, Rating
from splendor_pbem.store.transactions import reading

#: One lucky game must not lead the list.
LEAST_GAMES = 3
_MOST_LISTED = 200


class Leader(NamedTuple):
    player_id: int
    place: int
    name: str
    rating: int
    games: int


def leaderboard() -> list[Leader]:
    with reading() as session:
        listed = select(Player.id).filter_by(on_leaderboard=True, blocked_at=None)
        counts = select(func.max(Rating.id).label("last"), func.count().label("games")).where(
            Rating.player_id.in_(listed)
        )
        rated = counts.group_by(Rating.player_id).having(func.count() >= LEAST_GAMES).subquery()
        query = select(Player.id, Player.name, Player.address, Rating.mu, rated.c.games).select_from(rated)
        query = query.join(Rating, Rating.id == rated.c.last).join(Player, Player.id == Rating.player_id)
        rows = session.execute(query.order_by(Rating.mu.desc(), Player.id).limit(_MOST_LISTED)).all()
    ratings = [shown_rating(row.mu) for row in rows]
    return [
        Leader(row.id, ratings.index(rating) + 1, row.name or name_from(row.address), rating, row.games)
        for row, rating in zip(rows, ratings, strict=True)
    ]
