"""Storing a game's places and ratings, and listing finished games."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from splendor_pbem.i18n import Text
from splendor_pbem.services.core.locks import lock_player
from splendor_pbem.services.core.seats import names_at
from splendor_pbem.store.database import upsert, wake_after_commit
from splendor_pbem.store.league_models import LeagueCheck
from splendor_pbem.store.models import Game, Rating, Seat, StoredReview
from splendor_pbem.table.state import Table

FIRST_MU, _FIRST_SIGMA = 25.0, 25 / 3


class Finished(Struct, frozen=True):
    game_id: str
    name: str
    at: datetime
    #: Names and points in seat order. No points: it ended with no score.
    players: tuple[tuple[Text, int | None], ...]
    place: int | None
    is_what_if: bool


def record_result(session: Session, game: Game, table: Table, now: datetime) -> None:
    """A game has just ended. With two people or more it is reviewed and, if its deal was fresh, rated among them."""
    game.ended_at, result = now, table.ending and table.ending.result
    people = sorted((seat for seat in game.seats if seat.player_id), key=lambda seat: seat.player_id or 0)
    for seat in people:
        seat.plan = None
        lock_player(session, seat.player_id).games_finished += 1
    if game.league_id:
        session.add(LeagueCheck(league_id=game.league_id, due_at=now))
    if len(people) > 1 and table.turn > 1:
        session.execute(upsert(StoredReview).values(game_id=game.id, due_at=now).on_conflict_do_nothing())
        wake_after_commit(session, "reviews")
    if result:
        for seat in game.seats:
            seat.place, seat.points = result.places[seat.number], result.points[seat.number]
        if len(people) > 1 and not table.set_deal:
            _rate(session, people, now)


def finished_games(session: Session, player_id: int, limit: int, skip: int = 0) -> tuple[Finished, ...]:
    query = select(Game, Seat.place).join(Seat).where(Seat.player_id == player_id, Game.status == "over")
    query = query.options(selectinload(Game.seats)).order_by(Game.ended_at.desc(), Game.id).offset(skip).limit(limit)
    return tuple(
        Finished(
            game.public_id,
            game.name,
            game.ended_at or game.created_at,
            tuple(zip(names_at(game), (seat.points for seat in game.seats), strict=True)),
            place,
            game.parent_turns is not None,
        )
        for game, place in session.execute(query)
    )


def _rate(session: Session, people: list[Seat], now: datetime) -> None:
    from openskill.models import BradleyTerryFull

    model, teams = BradleyTerryFull(), []
    for seat in people:
        last = session.scalars(select(Rating).filter_by(player_id=seat.player_id).order_by(Rating.id.desc())).first()
        teams.append([model.rating(last.mu, last.sigma) if last else model.rating(FIRST_MU, _FIRST_SIGMA)])
    for seat, (rated,) in zip(people, model.rate(teams, ranks=[seat.place or 0 for seat in people]), strict=True):
        session.add(Rating(player_id=seat.player_id, at=now, mu=rated.mu, sigma=rated.sigma))
