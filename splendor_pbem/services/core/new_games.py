"""Making games, and dealing them once the seats are filled."""

import secrets
from datetime import datetime

from sqlalchemy.orm import Session

from splendor_pbem.rules import Deal
from splendor_pbem.rules.records import deal_from_json, deal_to_json
from splendor_pbem.services.core import game_log
from splendor_pbem.services.core.players import find_or_add_player
from splendor_pbem.services.core.setup import Setup
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.table.decide import start
from splendor_pbem.table.state import Table

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
_ADJECTIVES = ("Amber", "Azure", "Gilded", "Ivory", "Jade", "Opal", "Pearl", "Scarlet", "Silver", "Topaz", "Velvet")
_PLACES = ("Bazaar", "Caravan", "Court", "Gallery", "Guild", "Harbour", "Mine", "Palace", "Vault", "Workshop")
_random = secrets.SystemRandom()


def new_public_id() -> str:
    return "".join(_random.choices(_ID_LETTERS, k=16))


def add_game(session: Session, setup: Setup, now: datetime) -> Game:
    # In one order everywhere, so that two games made at once can't wait on each other.
    addresses = sorted(entrant.address for entrant in setup.entrants if entrant.address)
    players = {address: find_or_add_player(session, address, now) for address in addresses}
    game = Game(
        public_id=new_public_id(),
        name=setup.name or f"{_random.choice(_ADJECTIVES)} {_random.choice(_PLACES)}",
        created_at=now,
        status="inviting",
        turn_seconds=setup.turn_seconds,
        on_timeout=setup.on_timeout,
        draws_seats=setup.draws_seats,
        allows_undo=setup.allows_undo,
        weekends_off=setup.weekends_off,
        set_deal=deal_to_json(setup.deal) if setup.deal else None,
        seats=[
            Seat(
                number=number,
                name=entrant.name,
                bot=entrant.bot,
                player=players.get(entrant.address or ""),
                answer="accepted" if entrant.bot or entrant.address else "open",
                shows_address=entrant.was_typed,
            )
            for number, entrant in enumerate(setup.entrants)
        ],
    )
    session.add(game)
    session.flush()
    return game


def deal_out(session: Session, game: Game, now: datetime) -> Table:
    if game.draws_seats:
        renumber(game, _random.sample(game.seats, len(game.seats)))
    deal = deal_from_json(game.set_deal) if game.set_deal else Deal.shuffled(len(game.seats), _random)
    levels = tuple(seat.bot for seat in game.seats)
    started = start(
        deal, levels, game.turn_seconds, game.on_timeout, set_deal=bool(game.set_deal), allows_undo=game.allows_undo
    )
    game.set_deal = None
    for player in sorted((seat.player for seat in game.seats if seat.player), key=lambda player: player.id):
        player.is_confirmed = True
    return game_log.record_events(session, game, None, [started], now)


def renumber(game: Game, seats: list[Seat]) -> None:
    """Before the deal, make these the game's seats, in this order."""
    game.seats = seats
    for number, seat in enumerate(seats):
        seat.number = number
