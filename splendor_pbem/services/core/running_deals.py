"""Recognising a record that copies a game which people are still playing."""

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import logged_failure
from splendor_pbem.rules import Card, Position
from splendor_pbem.store.models import Game, Seat, StoredEvent
from splendor_pbem.table import codec
from splendor_pbem.table.events import Event, Started
from splendor_pbem.table.rulesets import stored_deal

#: The twelve cards that a game starts with, which everybody sees and no two shuffles share.
Opening = frozenset[Card | None]
#: Swapping a card or two is no disguise. Two shuffles share this many less than once in ten million.
_LEAST_SHARED = 10


def opening_of(started: Event) -> Opening:
    assert isinstance(started, Started), "a log begins with the deal"
    return frozenset(Position.start(stored_deal(started.deal)).market)


def running_among(session: Session, openings: set[Opening]) -> set[Opening]:
    """Those that a running game with two or more people began with, or nearly."""
    people = select(func.count(Seat.player_id)).where(Seat.game_id == Game.id).scalar_subquery()
    firsts = select(StoredEvent.kind, StoredEvent.version, StoredEvent.data).join(Game, Game.id == StoredEvent.game_id)
    firsts = firsts.where(Game.status.in_(("running", "paused")), people > 1, StoredEvent.sequence == 1)
    found = set()
    for row in session.execute(firsts.execution_options(yield_per=500)):
        with logged_failure("Reading a running game's deal"):
            running = opening_of(codec.decode_event(*row))
            found |= {each for each in openings if len(each & running) >= _LEAST_SHARED}
    return found
