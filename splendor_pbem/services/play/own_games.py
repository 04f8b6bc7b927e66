"""A player's own games, with no history, for programs."""

from datetime import datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased, selectinload

from splendor_pbem.board.scene import Scene, SeatRemark
from splendor_pbem.refusals import Forbidden, logged_failure
from splendor_pbem.services.core import game_log, locks
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.lobbies import Lobby, lobby_for
from splendor_pbem.services.core.scenes import scene_for
from splendor_pbem.services.core.seats import find_game, seat_of, version_of
from splendor_pbem.store.models import Game, Player, Remark, Seat
from splendor_pbem.store.paging import page
from splendor_pbem.store.transactions import reading


def own_game(member: Member, now: datetime) -> Scene | Lobby:
    with reading() as session:
        return _as_seen(session, _own_seat(session, member), now)


def version_of_one(member: Member) -> str:
    """Refuses unless the game is theirs."""
    with reading() as session:
        game = _own_seat(session, member).game
        return repr(
            (version_of(game), [(each.player.name, each.player.is_program) for each in game.seats if each.player])
        )


def version_of_all(player_id: int) -> str:
    with reading() as session:
        query = (
            select(Game.id, Game.sequence, Game.changes).join(Seat).where(Seat.player_id == player_id, locks.IS_OPEN)
        )
        finished = session.scalar(select(Player.games_finished).filter_by(id=player_id))
        return repr((finished, session.execute(query.order_by(Game.id)).all()))


def page_of_games(
    player_id: int, status: str, after: int, limit: int, now: datetime, *, only_waiting: bool
) -> tuple[list[Scene | Lobby], int | None]:
    """`status` is "open" or "over"."""
    is_seated = (Seat.player_id == player_id) & Seat.answer.in_(("accepted", "invited"))
    query = select(Game).join(Seat).where(is_seated, locks.IS_OPEN if status == "open" else Game.status == "over")
    if only_waiting:
        any_seat = aliased(Seat)
        seats = select(func.count()).where(any_seat.game_id == Game.id).correlate(Game).scalar_subquery()
        query = query.where(Game.status == "running", (Game.turn - 1) % seats == Seat.number)
    with reading() as session:
        games, last = page(session, query.options(selectinload(Game.seats)), Game.id, after, limit)
        found = []
        for seat in filter(None, (seat_of(game, player_id) for game in games)):
            with logged_failure(f"Game {seat.game.public_id}"):
                found.append(_as_seen(session, seat, now))
        return [each for each in found if not only_waiting or (isinstance(each, Scene) and each.can_move)], last


def page_of_talk(member: Member, after: int, limit: int) -> tuple[list[SeatRemark], int | None]:
    with reading() as session:
        query = select(Remark).filter_by(game_id=_own_seat(session, member).game_id)
        remarks, last = page(session, query, Remark.id, after, limit)
        return [SeatRemark(each.seat, each.text, each.at) for each in remarks], last


def _own_seat(session: Session, member: Member) -> Seat:
    if (seat := seat_of(find_game(session, member.game_id), member.player_id)) is None:
        raise Forbidden("not_playing")
    return seat


def _as_seen(session: Session, seat: Seat, now: datetime) -> Scene | Lobby:
    if not seat.game.sequence:
        return lobby_for(seat.game, seat.player_id, signed_in=False)
    return scene_for(seat.game, game_log.load_table(session, seat.game), seat.number, now, can_move=True)
