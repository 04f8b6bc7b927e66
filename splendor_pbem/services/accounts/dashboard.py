"""The list of a player's games on the front page."""

from datetime import UTC, datetime
from hashlib import sha256

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from splendor_pbem.board.scene import Scene
from splendor_pbem.refusals import logged_failure
from splendor_pbem.services.core import game_log, locks
from splendor_pbem.services.core.league_views import LeagueView, leagues_of
from splendor_pbem.services.core.lobbies import Lobby, lobby_for
from splendor_pbem.services.core.results import Finished, finished_games
from splendor_pbem.services.core.scenes import scene_for
from splendor_pbem.services.core.seats import seat_of, version_of
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.store.transactions import reading

_NEVER = datetime.max.replace(tzinfo=UTC)


class Dashboard(Struct, frozen=True):
    #: Those that wait for the player, the nearest deadline first.
    waiting: tuple[Scene, ...]
    running: tuple[Scene, ...]
    lobbies: tuple[Lobby, ...]
    finished: tuple[Finished, ...]
    leagues: tuple[LeagueView, ...]
    version: str


def dashboard(player_id: int, now: datetime) -> Dashboard:
    with reading() as session:
        games, scenes, lobbies = _open_games(session, player_id), [], []
        for game in games:
            if game.status == "inviting":
                lobbies.append(lobby_for(game, player_id, signed_in=True))
            else:
                seat = seat_of(game, player_id)
                with logged_failure(f"Game {game.public_id}"):
                    scenes.append(
                        scene_for(
                            game, game_log.load_table(session, game), seat.number if seat else None, now, can_move=True
                        )
                    )
        scenes.sort(key=lambda scene: (scene.view.clock.deadline or _NEVER, scene.view.opened_at))
        return Dashboard(
            waiting=tuple(scene for scene in scenes if scene.can_move),
            running=tuple(scene for scene in scenes if not scene.can_move),
            lobbies=tuple(lobbies),
            finished=finished_games(session, player_id, 5),
            leagues=leagues_of(session, player_id, now),
            version=_version(games),
        )


def dashboard_version(player_id: int) -> str:
    with reading() as session:
        return _version(_open_games(session, player_id))


def _open_games(session: Session, player_id: int) -> list[Game]:
    seated = select(Seat.game_id).where(Seat.player_id == player_id, Seat.answer.in_(("accepted", "invited")))
    own = seated.union(select(Game.id).filter_by(organiser_id=player_id))
    query = select(Game).where(Game.id.in_(own), locks.IS_OPEN)
    return list(session.scalars(query.options(selectinload(Game.seats)).order_by(Game.id)))


def _version(games: list[Game]) -> str:
    return sha256(repr([(game.public_id, version_of(game)) for game in games]).encode()).hexdigest()[:12]
