"""The sender's side of the channels' outbox: claim some notices, then report how they went."""

from datetime import datetime, timedelta

from msgspec import Struct
from sqlalchemy import exists, select
from sqlalchemy.orm import Session, aliased

from splendor_pbem.board.scene import Scene
from splendor_pbem.services.channels.urls import service_of, signing_secret
from splendor_pbem.services.core import channel_notices, game_log, notify, players, scenes
from splendor_pbem.services.core.channel_notices import LEASE
from splendor_pbem.services.core.league_members import find_league
from splendor_pbem.services.core.league_views import LeagueView, league_view
from splendor_pbem.services.core.notifications import ChannelOff
from splendor_pbem.services.core.seats import find_game, seat_of
from splendor_pbem.store.channel_models import Channel, ChannelNotice
from splendor_pbem.store.league_models import League
from splendor_pbem.store.models import Game, new_secret
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.store.transactions import reading, writing

#: A channel that has taken nothing for this long, in so many tries, is switched off.
GIVE_UP_AFTER, LEAST_FAILURES = timedelta(days=1), 8
_AT_ONCE = 20
_LONGEST_WAIT = timedelta(hours=4)


class PendingNotice(Struct, frozen=True):
    id: int
    token: str
    url: str
    #: Only a webhook has one.
    secret: str | None
    event: str
    number: int
    #: That of whoever added the channel.
    language: str | None
    #: As the channel's player sees it, or for a group as a spectator does.
    scene: Scene | None = None
    league: LeagueView | None = None


def claim_notices(now: datetime) -> list[PendingNotice]:
    """Each channel's oldest, so that they arrive in order. A test waits for nothing."""
    earlier = aliased(ChannelNotice)
    waits = exists().where(earlier.channel_id == ChannelNotice.channel_id, earlier.id < ChannelNotice.id)
    due = select(ChannelNotice).where(ChannelNotice.due_at <= now, ~waits | (ChannelNotice.event == "test"))
    with reading() as session:
        if session.scalar(select(ChannelNotice.id).where(ChannelNotice.due_at <= now).limit(1)) is None:
            return []
    with writing() as session:
        claimed: list[PendingNotice] = []
        query = due.order_by(ChannelNotice.due_at).limit(_AT_ONCE).with_for_update(skip_locked=True, of=ChannelNotice)
        while not claimed and (rows := session.scalars(query).all()):
            for row in rows:
                with isolated(session, f"Notice {row.id}", lambda _, row=row: session.delete(row)):  # type: ignore[misc]
                    claimed += filter(None, [_lease(session, row, now)])
        return claimed


def report_outcomes(outcomes: dict[int, str], now: datetime) -> None:
    """Each is "sent", or why not: "refused", "private" or "invalid"."""
    with writing() as session:
        for row in session.scalars(
            select(ChannelNotice).where(ChannelNotice.id.in_(outcomes)).order_by(ChannelNotice.channel_id)
        ).all():
            channel = row.channel
            channel.last_outcome = outcomes[row.id]
            if channel.last_outcome == "sent":
                channel.failing_since, channel.failures, channel.is_off = None, 0, False
                channel_notices.retry_soon(session, channel.id, now)
            elif row.event != "test":
                _record_failure(session, channel, now)
            if channel.last_outcome == "sent" or row.event == "test" or channel.is_off:
                session.delete(row)
            else:
                row.due_at = now + min(timedelta(minutes=2 ** min(row.attempts, 10)), _LONGEST_WAIT)


def _record_failure(session: Session, channel: Channel, now: datetime) -> None:
    channel.failing_since, channel.failures = channel.failing_since or now, channel.failures + 1
    if now - channel.failing_since >= GIVE_UP_AFTER and channel.failures >= LEAST_FAILURES and not channel.is_off:
        channel.is_off = True
        kind, _, row_id = channel.scope.partition(":")
        row = session.get(Game if kind == "game" else League, int(row_id)) if kind != "player" else None
        page = f"/{kind}s/{row.public_id}/channels" if isinstance(row, Game | League) else "/settings/channels"
        mail = ChannelOff(service_of(channel.url) or "", channel.last_outcome or "", page)
        notify.queue_notification(session, channel.player_id, mail, f"channel:{new_secret()}", now)


def _lease(session: Session, row: ChannelNotice, now: datetime) -> PendingNotice | None:
    """None if the notice is dropped or held instead."""
    channel, scene, league = row.channel, None, None
    is_personal = channel.scope.startswith("player:")
    if row.event == "round":
        league = league_view(session, find_league(session, row.about), None)
    elif row.event != "test":
        scene = _scene_if_news(session, row, is_personal, now)
    if row.event != "test" and (channel.is_off or channel.player.blocked_at or not (scene or league)):
        session.delete(row)
        return None
    if is_personal and row.event != "test" and (morning := players.availability(channel.player).quiet.after(now)) > now:
        row.due_at = morning
        return None
    row.due_at, row.attempts = now + LEASE, row.attempts + 1
    secret = signing_secret(channel.url, channel.secret)
    return PendingNotice(
        row.id, row.token, channel.url, secret, row.event, row.number, channel.player.language, scene, league
    )


def _scene_if_news(session: Session, row: ChannelNotice, is_personal: bool, now: datetime) -> Scene | None:
    game = find_game(session, row.about)
    table, seat = game_log.load_table(session, game), seat_of(game, row.channel.player_id) if is_personal else None
    if row.event == "move":
        # One that has been undone is no news.
        return scenes.scene_with_history(session, game, None, now) if row.number < table.turn else None
    is_due = row.event == "result" or (seat and (table.turn, table.waits_for) == (row.number, seat.number))
    return scenes.scene_for(game, table, seat.number if seat else None, now) if is_due else None
