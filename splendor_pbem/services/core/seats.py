"""Finding games and seats by id or by key, and naming the seats."""

import re
from typing import NamedTuple

import msgspec
from sqlalchemy.orm import Session

from splendor_pbem.i18n import Text, _
from splendor_pbem.refusals import NotFound
from splendor_pbem.services.core.keys import DamagedKey, Key, Purpose, read_key
from splendor_pbem.store import game_rows
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.table.plans import Plan
from splendor_pbem.text import shortened

BOT_NAMES = {"easy": _("Easy Bot"), "medium": _("Medium Bot"), "hard": _("Hard Bot"), "master": _("Master Bot")}

# A key's number has ten bits for the round, and six for the undos.
_ROUNDS, _UNDOS = 1 << 10, 1 << 6


class KeyedSeat(NamedTuple):
    game: Game
    seat: Seat
    #: The turn that the key was made for. It is 0 or less if that was before the seat's first turn.
    turn: int
    #: A move has been undone since the key was made, so it plays nothing.
    is_undone: bool = False

    @property
    def is_current(self) -> bool:
        """The key still opens the seat's own board, which it does until the seat's next turn is played."""
        return (self.turn <= self.game.turn or self.is_undone) and self.game.turn <= self.turn + len(self.game.seats)

    @property
    def is_for_this_turn(self) -> bool:
        return self.turn == self.game.turn and not self.is_undone


def find_game(session: Session, public_id: str, *, lock: bool = False) -> Game:
    wanted = public_id.strip().lower()
    game = game_rows.by_public_id(session, wanted, lock=lock) if re.fullmatch("[a-z0-9]{1,32}", wanted) else None
    if game is None:
        raise NotFound("no_such_game", game=shortened(public_id))
    return game


def find_keyed_seat(session: Session, token: str, purpose: Purpose, *, lock: bool = False) -> KeyedSeat:
    key = read_key(token, purpose)
    game = game_rows.by_seat(session, key.row_id, lock=lock)
    seat = next((seat for seat in game.seats if seat.id == key.row_id), None) if game else None
    if game is None or seat is None:
        raise DamagedKey
    key.verify(token, seat.secret)
    return keyed_seat(seat, key.number)


def keyed_seat(seat: Seat, key_number: int) -> KeyedSeat:
    game, (undos, round_) = seat.game, divmod(key_number, _ROUNDS)
    return KeyedSeat(game, seat, (round_ - 1) * len(game.seats) + seat.number + 1, undos != game.undos % _UNDOS)


def find_invited_seat(session: Session, token: str, *, lock: bool = False) -> tuple[Game, Seat]:
    read_key(token, Purpose.INVITE)
    try:
        return find_keyed_seat(session, token, Purpose.INVITE, lock=lock)[:2]
    except DamagedKey:
        raise NotFound("invitation_closed") from None


def find_started_game(session: Session, public_id: str) -> Game:
    game = find_game(session, public_id)
    if not game.sequence:
        raise NotFound("game_not_started")
    return game


def find_joinable_game(session: Session, token: str, *, lock: bool = False) -> Game:
    key = read_key(token, Purpose.JOIN)
    game = session.get(Game, key.row_id, with_for_update={"key_share": True} if lock else None)
    if game is None:
        raise DamagedKey
    if not key.is_signed(token, game.secret):
        raise NotFound("join_link_replaced")
    return game


def version_of(game: Game) -> str:
    """A value that changes whenever an open page of the game should reload."""
    return f"{game.status}.{game.sequence}.{game.changes}"


def key_number(seat: Seat, turn: int) -> int:
    """That of the key to the seat's latest turn up to `turn`."""
    return seat.game.undos % _UNDOS * _ROUNDS + (turn - 1 - seat.number) // len(seat.game.seats) + 1


def key_for(seat: Seat, turn: int, purpose: Purpose = Purpose.MOVE) -> str:
    return Key(purpose, seat.id, key_number(seat, turn)).signed(seat.secret)


def seat_of(game: Game, player_id: int | None) -> Seat | None:
    return next((seat for seat in game.seats if player_id is not None and seat.player_id == player_id), None)


def plan_of(seat: Seat, from_turn: int) -> Plan | None:
    """The seat's plan, unless it was for an earlier turn."""
    return msgspec.convert(seat.plan, Plan) if seat.plan and seat.plan["turn"] >= from_turn else None


def name_of(seat: Seat, *, as_invited: bool = False) -> Text:
    """`as_invited` gives the name that the organiser typed, and not the one that the player chose."""
    if seat.bot:
        return BOT_NAMES[seat.bot]
    if name := (seat.player and not as_invited and seat.player.name) or seat.name:
        return name
    if seat.game.is_imported:
        return _("Player %(number)s", number=seat.number + 1)
    return {"open": _("Open seat"), "accepted": _("Former player")}.get(seat.answer, _("Invitee"))


def names_at(game: Game) -> tuple[Text, ...]:
    """In seat order. Players who share a name get their seat's number after it."""
    names = [name_of(seat) for seat in game.seats]
    folded = [str(name).casefold() for name in names]
    numbered = [_("%(name)s (%(seat)s)", name=name, seat=seat) for seat, name in enumerate(names, 1)]
    return tuple(numbered[seat] if folded.count(folded[seat]) > 1 else name for seat, name in enumerate(names))
