"""Playing a turn, as a person or as a bot."""

from datetime import datetime, timedelta

from msgspec import Struct
from sqlalchemy import select, update

from splendor_pbem.refusals import Stale
from splendor_pbem.rules import Move, Position
from splendor_pbem.services.core import game_log, moves, remarks
from splendor_pbem.services.core.actors import Actor, KeyHolder, lock_seat
from splendor_pbem.services.core.notifications import YourTurn
from splendor_pbem.services.core.seats import key_for
from splendor_pbem.store import game_rows
from splendor_pbem.store.models import Game
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import BotPlay
from splendor_pbem.table.view import view

BOT_LEASE = timedelta(seconds=30)


class BotTurn(Struct, frozen=True):
    game_id: int
    level: str
    #: As the bot's seat sees it.
    position: Position
    seed: str
    undos: int


def play(actor: Actor, turn: int | None, move: Move, now: datetime, typed_remark: str = "") -> bool:
    """Playing it again is no error, and changes nothing. False if a remark was left unsaid for that reason."""
    remark = remarks.read_remark(typed_remark)
    with writing() as session:
        return moves.play_move(session, actor, turn, move, now, remark)


def undo(actor: Actor, turn: int, now: datetime) -> str:
    """Take back the actor's move of that turn. Gives the key that now plays it."""
    with writing() as session:
        if isinstance(actor, KeyHolder) and actor.lock(session).is_undone:
            raise Stale("key_undone")
        seat = lock_seat(session, actor)
        if turn == seat.game.turn:
            raise Stale("undo_done")
        moves.undo_move(session, seat, turn, now, YourTurn(undone=True))
        return key_for(seat, turn)


def claim_bot_turn(now: datetime) -> int | None:
    """Lease a game in which a bot is to move, and give its id. It is not read yet, so a broken one is leased too."""
    with writing() as session:
        query = select(Game.id).where(Game.bot_due_at <= now).order_by(Game.bot_due_at).limit(1)
        if game_id := session.scalar(query.with_for_update(skip_locked=True, key_share=True)):
            session.execute(update(Game).filter_by(id=game_id).values(bot_due_at=now + BOT_LEASE))
        return game_id


def bot_turn(game_id: int) -> BotTurn | None:
    """None if a person has moved since the game was claimed."""
    with reading() as session:
        game = session.get_one(Game, game_id)
        table = game_log.load_table(session, game)
        if (level := table.bot_to_move) is None:
            return None
        return BotTurn(game.id, level, view(table, table.mover).position, f"{game.public_id}:{table.turn}", table.undos)


def play_bot_turn(turn: BotTurn, move: Move, now: datetime) -> None:
    """Raises Stale if the game has moved on while the bot thought."""
    with writing() as session:
        game_log.run_command(
            session, game_rows.lock_game(session, turn.game_id), BotPlay(turn.position.turn, move, turn.undos), now
        )
