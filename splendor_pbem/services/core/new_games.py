"""Making games, and dealing them once the seats are filled."""

import secrets
from datetime import datetime

from sqlalchemy.orm import Session

from splendor_pbem.i18n import Language, _
from splendor_pbem.i18n.languages import language_for
from splendor_pbem.rules import Deal
from splendor_pbem.rules.records import deal_from_json, deal_to_json
from splendor_pbem.services.core import game_log
from splendor_pbem.services.core.players import find_or_add_player, suggest_language
from splendor_pbem.services.core.setup import Setup
from splendor_pbem.store.models import Game, Seat
from splendor_pbem.table.decide import start
from splendor_pbem.table.state import Table

_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
# Translators: a game with no name gets one of these. Make up about twenty of your own, with a | between them.
_NAMES = _(
    "Amber Bazaar|Azure Harbour|Gilded Guild|Ivory Palace|Jade Caravan|Opal Court|Pearl Gallery|Scarlet Mine|"
    "Silver Vault|Topaz Workshop|Velvet Court|Amber Harbour|Azure Vault|Gilded Caravan|Ivory Gallery|Jade Palace|"
    "Opal Mine|Pearl Bazaar|Scarlet Guild|Silver Workshop"
)
_random = secrets.SystemRandom()


def new_public_id() -> str:
    return "".join(_random.choices(_ID_LETTERS, k=16))


def random_name(language: Language) -> str:
    return _random.choice(language.show(_NAMES).split("|"))


def add_game(session: Session, setup: Setup, now: datetime) -> Game:
    # In one order everywhere, so that two games made at once can't wait on each other.
    addresses = sorted(entrant.address for entrant in setup.entrants if entrant.address)
    players = {address: find_or_add_player(session, address, now) for address in addresses}
    for player in players.values():
        suggest_language(player, setup.language)
    game = Game(
        public_id=new_public_id(),
        name=setup.name or random_name(language_for(setup.language)),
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
