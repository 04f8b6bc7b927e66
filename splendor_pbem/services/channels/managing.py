"""Adding, testing and removing channels: one's own, a table's or a league's."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Forbidden, NotFound, Refusal
from splendor_pbem.services.channels.urls import read_url, service_of, signing_secret
from splendor_pbem.services.core import limits, locks
from splendor_pbem.services.core.league_members import find_league
from splendor_pbem.services.core.seats import find_game, seat_of
from splendor_pbem.store.channel_models import Channel, ChannelNotice
from splendor_pbem.store.database import wake_after_commit
from splendor_pbem.store.models import Game, Player
from splendor_pbem.store.transactions import reading, writing

MOST_CHANNELS = 5


class Owner(NamedTuple):
    """A player, for themselves or for one game or league."""

    player_id: int
    game_id: str | None = None
    league_id: str | None = None


class ListedChannel(NamedTuple):
    id: int
    service: str
    #: The end of its address, and a webhook's secret. Only for whoever added it.
    ending: str | None
    secret: str | None
    posts_moves: bool
    last_outcome: str | None
    is_being_tested: bool
    is_off: bool


def channels_of(owner: Owner) -> list[ListedChannel]:
    with reading() as session:
        channels = _channels(session, _scope(session, owner)[0])
        tests = select(ChannelNotice.channel_id).filter_by(event="test")
        tested = session.scalars(tests.where(ChannelNotice.channel_id.in_([each.id for each in channels]))).all()
        return [
            ListedChannel(
                each.id,
                service_of(each.url) or "",
                each.url[-4:] if each.player_id == owner.player_id else None,
                signing_secret(each.url, each.secret) if each.player_id == owner.player_id else None,
                each.posts_moves,
                each.last_outcome,
                each.id in tested,
                each.is_off,
            )
            for each in channels
        ]


def add_channel(owner: Owner, typed_url: str, *, posts_moves: bool) -> None:
    url = read_url(typed_url)
    with writing() as session:
        scope, row = _scope(session, owner, lock=True)
        if len(_channels(session, scope)) >= MOST_CHANNELS:
            raise Refusal("too_many_channels", most=MOST_CHANNELS)
        session.add(Channel(player_id=owner.player_id, scope=scope, url=url, posts_moves=posts_moves))
        if row:
            row.has_channels = True


def send_test(owner: Owner, channel_id: int, now: datetime) -> None:
    """One that is delivered switches the channel on again."""
    with writing() as session:
        limits.spend(session, limits.CHANNEL_TESTS, owner.player_id, now)
        session.add(
            ChannelNotice(channel=_one(session, owner, channel_id), event="test", about="", number=0, due_at=now)
        )
        wake_after_commit(session, "channels")


def remove_channel(owner: Owner, channel_id: int) -> None:
    """Anyone at a table can remove its channel."""
    with writing() as session:
        session.delete(_one(session, owner, channel_id))


def _one(session: Session, owner: Owner, channel_id: int) -> Channel:
    channel = session.get(Channel, channel_id)
    if channel is None or channel.scope != _scope(session, owner)[0]:
        raise NotFound("no_such_channel")
    return channel


def _channels(session: Session, scope: str) -> list[Channel]:
    return list(session.scalars(select(Channel).filter_by(scope=scope).order_by(Channel.id)))


def _scope(session: Session, owner: Owner, *, lock: bool = False) -> tuple[str, Game | Player | None]:
    """Also the row that notes whether it has channels."""
    if owner.league_id:
        league = find_league(session, owner.league_id, lock=lock)
        if league.organiser_id != owner.player_id:
            raise Forbidden("league_not_organiser")
        return f"league:{league.id}", None
    if owner.game_id:
        game = find_game(session, owner.game_id, lock=lock)
        if game.is_imported or not (seat_of(game, owner.player_id) or game.organiser_id == owner.player_id):
            raise Forbidden("not_playing")
        return f"game:{game.id}", game
    return f"player:{owner.player_id}", locks.lock_player(session, owner.player_id) if lock else None
