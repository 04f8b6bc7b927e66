"""Locking a player and their games, in the one order that all writers keep."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.store.models import Game, Player, Seat

IS_OPEN = Game.status.in_(("inviting", "running", "paused"))
_IS_IN_PLAY = Game.status.in_(("running", "paused"))


def lock_player(session: Session, player_id: int | None) -> Player:
    """Locks go in one order everywhere: games by id, then the player."""
    session.flush()
    return session.get_one(Player, player_id, with_for_update={"key_share": True}, populate_existing=True)


def lock_games(session: Session, player_id: int, also: int | None = None) -> None:
    """All the player's open games and one more, for work that may turn out to touch any of them."""
    seated = Game.id.in_(select(Seat.game_id).where(Seat.player_id == player_id))
    query = select(Game.id).where(seated, IS_OPEN | (Game.id == also)).order_by(Game.id)
    session.execute(query.with_for_update(key_share=True))
    # What was read without a lock must not stand in for the locked rows.
    session.expire_all()


def seats_in_play(session: Session, player_id: int, *, lock: bool = False, unstarted_too: bool = False) -> list[Seat]:
    """With `lock`, their games are locked in the order of their ids."""
    seated = Game.id.in_(select(Seat.game_id).where(Seat.player_id == player_id))
    query = select(Game).where(seated, IS_OPEN if unstarted_too else _IS_IN_PLAY).order_by(Game.id)
    games = session.scalars(query.with_for_update(key_share=True) if lock else query)
    return [seat for game in games for seat in game.seats if seat.player_id == player_id]


def lock_unstarted_seats(session: Session, player_id: int) -> list[Seat]:
    """Locks all the player's open games, and gives their seats in those that have not started."""
    seats = seats_in_play(session, player_id, lock=True, unstarted_too=True)
    return [seat for seat in seats if seat.game.status == "inviting"]
