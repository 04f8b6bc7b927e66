"""Building what a page or a mail shows of a game. Everything in a scene has passed through `view`."""

from datetime import datetime

from msgspec.structs import replace
from sqlalchemy.orm import Session

from splendor_pbem.board.scene import Absence, Scene
from splendor_pbem.services.core import game_log
from splendor_pbem.services.core.pauses import open_offer
from splendor_pbem.services.core.players import availability, gets_turn_mail, mail_trouble, wants_hints, zone_of
from splendor_pbem.services.core.remarks import latest_remarks
from splendor_pbem.services.core.seats import names_at, plan_of, version_of
from splendor_pbem.store.models import Game
from splendor_pbem.table.events import Moved, Started, Undone
from splendor_pbem.table.state import Table
from splendor_pbem.table.view import history, tables_by_turn, view


def scene_for(game: Game, table: Table, seat: int | None, now: datetime, *, can_move: bool = False) -> Scene:
    scene = Scene(game.public_id, game.name, names_at(game), view(table, seat), now=now, version=version_of(game))
    if game.league_id and game.league:
        scene = replace(scene, league_id=game.league.public_id)
    if game.parent_turns is not None:
        scene = replace(scene, branches_from=(game.parent_id, game.parent_turns))
    if seat is None:
        return scene
    player, plan = game.seats[seat].player, plan_of(game.seats[seat], table.turn)
    absences = tuple(
        Absence(
            availability(each.player).away_until(now),
            mail_trouble(each.player),
            bool(each.player and each.player.daily_at is not None),
            bool(each.player and each.player.is_program),
        )
        for each in game.seats
    )
    return replace(
        scene,
        can_move=can_move and table.waits_for == seat,
        zone=zone_of(player),
        absences=absences,
        paused_until=game.paused_until if game.paused_until and game.paused_until > now else None,
        pause_offer=open_offer(game, now),
        gets_turn_mail=gets_turn_mail(player),
        wants_hints=bool(player and wants_hints(player)),
        is_newcomer=bool(player and not player.games_finished),
        dropped_plan=plan if plan and plan.dropped and table.waits_for == seat else None,
    )


def scene_with_talk(session: Session, game: Game, seat: int | None, now: datetime, *, can_move: bool = False) -> Scene:
    """For the board page. It reads no log, so it costs the same at any turn."""
    scene = scene_for(game, game_log.load_table(session, game), seat, now, can_move=can_move)
    return scene if seat is None else replace(scene, talk=latest_remarks(session, game))


def scene_with_history(
    session: Session, game: Game, seat: int | None, now: datetime, *, can_move: bool = False
) -> Scene:
    # Most of a log is the clock's, and the earlier turns can be told without it.
    earlier = tables_by_turn(game_log.load_events(session, game, only=(Started.kind, Moved.kind, Undone.kind)))[:-1]
    tables = [*earlier, game_log.load_table(session, game)]
    scene = scene_for(game, tables[-1], seat, now, can_move=can_move)
    return replace(scene, history=history(tables, seat), talk=() if seat is None else latest_remarks(session, game))
