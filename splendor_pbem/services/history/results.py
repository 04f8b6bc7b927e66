"""A player's finished games, rating and head-to-head scores."""

from collections import Counter, defaultdict

from msgspec import Struct
from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from splendor_pbem.i18n import Text, _
from splendor_pbem.services.core.results import FIRST_MU, Finished, finished_games
from splendor_pbem.services.core.seats import name_of
from splendor_pbem.store.models import Game, Rating, Seat
from splendor_pbem.store.transactions import reading

PAGE_SIZE = 20
# The library's scale starts everyone at 25. Players expect about 1500.
_FIRST_SHOWN, _SCALE = 1500, 30

# A what-if game can start one move from a win.
_COUNTS = Game.parent_turns.is_(None)


class Rivalry(Struct, frozen=True):
    name: Text
    ahead: int
    level: int
    behind: int
    #: If another opponent has this name: their latest game with the player, as its id, its name and their seat from 1.
    last_met: tuple[str, str, int] | None


class Results(Struct, frozen=True):
    finished: tuple[Finished, ...]
    has_more: bool
    played: int
    won: int
    has_what_ifs: bool
    rivalries: tuple[Rivalry, ...]
    #: At the start, and after each rated game.
    ratings: tuple[int, ...]


def shown_rating(mu: float) -> int:
    return round(_FIRST_SHOWN + _SCALE * (mu - FIRST_MU))


def results_of(player_id: int, page: int = 1) -> Results:
    with reading() as session:
        scored = select(func.count()).select_from(Seat).join(Game)
        scored = scored.where(Seat.player_id == player_id, Seat.place.is_not(None))
        finished = finished_games(session, player_id, PAGE_SIZE + 1, skip=(page - 1) * PAGE_SIZE)
        skills = session.scalars(select(Rating.mu).filter_by(player_id=player_id).order_by(Rating.id))
        return Results(
            finished=finished[:PAGE_SIZE],
            has_more=len(finished) > PAGE_SIZE,
            played=session.scalars(scored.where(_COUNTS)).one(),
            won=session.scalars(scored.where(_COUNTS, Seat.place == 1)).one(),
            has_what_ifs=bool(session.scalar(scored.where(~_COUNTS))),
            rivalries=_rivalries(session, player_id),
            ratings=tuple(map(shown_rating, (FIRST_MU, *skills))),
        )


def _rivalries(session: Session, player_id: int) -> tuple[Rivalry, ...]:
    mine = aliased(Seat)
    query = select(Seat, mine.place).join(mine, (mine.game_id == Seat.game_id) & (mine.id != Seat.id))
    query = query.join(Game, Game.id == Seat.game_id).where(mine.player_id == player_id, _COUNTS)
    tallies: dict[object, Counter[int]] = defaultdict(Counter)
    latest = {}
    for seat, place in session.execute(query.order_by(Game.ended_at, Game.id)):
        if seat.place and place:
            # Nothing tells erased players apart, so they share a row.
            latest[rival := seat.player_id or seat.bot] = seat
            tallies[rival][(seat.place > place) - (seat.place < place)] += 1
    names = {rival: name_of(seat) if rival else _("Former players") for rival, seat in latest.items()}
    uses = Counter(str(name).casefold() for name in names.values())
    rivalries = []
    for rival, seat in latest.items():
        is_shared = uses[str(names[rival]).casefold()] > 1
        last_met = (seat.game.public_id, seat.game.name, seat.number + 1) if is_shared else None
        rivalries.append(Rivalry(names[rival], tallies[rival][1], tallies[rival][0], tallies[rival][-1], last_met))
    return tuple(sorted(rivalries, key=lambda rivalry: -(rivalry.ahead + rivalry.level + rivalry.behind)))
