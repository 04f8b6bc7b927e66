"""The questions that a mailed link answers too: resigning, ending a game, a holiday, allowing another address."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from splendor_pbem.services.core import credentials, game_log, locks, pauses, player_games, players, questions
from splendor_pbem.services.core.actors import Member, lock_seat
from splendor_pbem.services.core.keys import Purpose
from splendor_pbem.services.core.seats import find_game
from splendor_pbem.store.models import Player
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.commands import Resign, VoteToEnd
from splendor_pbem.table.decide import Command

_AT_A_TABLE: dict[str | None, Callable[[int], Command]] = {"resign": Resign, "end-game": VoteToEnd}


class Confirmation(NamedTuple):
    #: "resign", "end-game", "pause", "holiday" or "allow".
    action: str
    #: The game's name, or the address to allow.
    about: str
    holiday_days_left: int


def confirmation_of(token: str, now: datetime) -> Confirmation:
    with reading() as session:
        ticket = credentials.usable_ticket(session, token, Purpose.CONFIRM, now)
        about = (
            find_game(session, ticket.about or "").name if ticket.action in (*_AT_A_TABLE, "pause") else ticket.about
        )
        days_left = players.holiday_days_left(session.get_one(Player, ticket.player_id), now)
        return Confirmation(ticket.action or "", about or "", days_left)


def confirm(token: str, holiday_days: int, now: datetime) -> None:
    with writing() as session:
        locks.lock_games(session, credentials.usable_ticket(session, token, Purpose.CONFIRM, now).player_id)
        ticket = credentials.usable_ticket(session, token, Purpose.CONFIRM, now, lock=True)
        ticket.is_used = True
        if ticket.action in _AT_A_TABLE:
            seat = lock_seat(session, Member(ticket.player_id, ticket.about or ""))
            game_log.run_command(session, seat.game, _AT_A_TABLE[ticket.action](seat.number), now)
        elif ticket.action == "pause":
            seat = lock_seat(session, Member(ticket.player_id, ticket.about or ""))
            pauses.answer(session, seat, questions.question_of(ticket).until, now, agrees=True)
        elif ticket.action == "holiday":
            player_games.begin_holiday(session, ticket.player_id, holiday_days, now)
        else:
            players.add_alias(session, ticket.player_id, ticket.about or "")
