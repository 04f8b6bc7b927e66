"""Finding players, and reading their preferences, availability and mail state."""

from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from msgspec import Struct
from sqlalchemy import select
from sqlalchemy.orm import Session

from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core.notifications import TOPICS, Notification, YourTurn
from splendor_pbem.store import erasures
from splendor_pbem.store.database import upsert
from splendor_pbem.store.models import Alias, Game, Player
from splendor_pbem.table.clock import Availability
from splendor_pbem.table.quiet_hours import QuietHours

HOLIDAY_DAYS_A_YEAR = 30


class Preferences(Struct, frozen=True):
    zone: str | None
    quiet_from: time | None
    quiet_until: time | None
    holiday_until: datetime | None
    holiday_days_left: int
    topics: tuple[str, ...]
    all_receipts: bool
    daily_at: time | None
    takes_invitations: bool
    on_leaderboard: bool
    is_program: bool
    language: str | None
    hints: bool
    aliases: tuple[str, ...]


def find_player(session: Session, address: str) -> Player | None:
    return session.scalar(select(Player).filter_by(address=address))


def find_or_add_player(session: Session, address: str, now: datetime) -> Player:
    """Nobody signs up: being named by address is enough."""
    insert = upsert(Player).values(address=address, created_at=now).on_conflict_do_nothing()
    is_new = session.scalar(insert.returning(Player.id)) is not None
    player = session.scalars(select(Player).where(Player.address == address)).one()
    if is_new:
        erasures.hand_over(session, player)
    return player


def is_blocked(session: Session, address: str) -> bool:
    """Also if its account has been erased since."""
    rows = (find_player(session, address), *erasures.of_address(session, address))
    return any(row and row.blocked_at for row in rows)


def add_alias(session: Session, player_id: int, address: str) -> None:
    session.execute(upsert(Alias).values(player_id=player_id, address=address).on_conflict_do_nothing())


def aliases_of(session: Session, player: Player) -> tuple[str, ...]:
    return tuple(session.scalars(select(Alias.address).filter_by(player_id=player.id)))


def refuse_if_blocked(player: Player | None) -> None:
    if player and player.blocked_at:
        raise Refusal("address_blocked", address=player.address)


def zone_of(player: Player | None) -> tzinfo:
    return ZoneInfo(player.zone) if player and player.zone else UTC


@cache
def zone_names() -> dict[str, str]:
    """Each zone's name, under its lower-case spelling."""
    return {name.lower(): name for name in sorted(available_timezones() - {"localtime", "Factory"})}


class Browser(NamedTuple):
    """What a browser tells of its user."""

    zone: str = ""
    language: str | None = None


def adopt_from(player: Player, browser: Browser) -> None:
    """Whatever the player has not got yet."""
    player.zone = player.zone or zone_names().get(browser.zone.lower())
    player.language = player.language or browser.language


def suggest_language(player: Player, code: str | None) -> None:
    """From somebody else, such as an organiser, so only for a player who has never been here."""
    if code and not player.is_confirmed:
        player.language = code


def wants_hints(player: Player) -> bool:
    return not player.games_finished if player.hints is None else player.hints


def wants(player: Player | None, mail: Notification) -> bool:
    """By their choice of topics alone."""
    return player is not None and (mail.any_topic or mail.kind.topic not in player.muted.split())


def next_daily_mail(player: Player, now: datetime) -> datetime | None:
    if player.daily_at is None:
        return None
    today = datetime.combine(now.astimezone(zone := zone_of(player)).date(), player.daily_at, zone)
    return (today if today > now else today + timedelta(days=1)).astimezone(UTC)


def holiday_days_left(player: Player, now: datetime) -> int:
    return HOLIDAY_DAYS_A_YEAR - (player.holiday_days if player.holiday_year == now.year else 0)


def preferences_of(session: Session, player: Player, now: datetime) -> Preferences:
    return Preferences(
        zone=player.zone,
        quiet_from=player.quiet_from,
        quiet_until=player.quiet_until,
        holiday_until=availability(player).away_until(now),
        holiday_days_left=holiday_days_left(player, now),
        topics=tuple(topic for topic in TOPICS if topic not in player.muted.split()),
        all_receipts=player.all_receipts,
        daily_at=player.daily_at,
        language=player.language,
        is_program=player.is_program,
        on_leaderboard=player.on_leaderboard,
        takes_invitations=not player.refuses_invitations,
        hints=wants_hints(player),
        aliases=aliases_of(session, player),
    )


def mail_trouble(player: Player | None) -> str | None:
    """Why no mail reaches the player, if none does."""
    if player is None:
        return None
    if player.bounced_at:
        return "bounces"
    return "stopped" if player.unsubscribed_at or player.blocked_at else None


def gets_turn_mail(player: Player | None) -> bool:
    return wants(player, YourTurn()) and not mail_trouble(player)


def is_failing(player: Player) -> bool:
    """The address is refusing or unreachable."""
    return bool(player.refusing_since or player.bounced_at)


def mark_address_good(player: Player) -> None:
    player.refusing_since = player.bounced_at = player.probe_at = player.recovers_at = None


def record_sign_of_life(player: Player | None) -> None:
    """The next sweep marks their address good. It must lock all their games for that, and the caller holds one."""
    if player and is_failing(player):
        player.recovers_at = player.refusing_since or player.bounced_at


def availability(player: Player | None, game: Game | None = None) -> Availability:
    """With a game, its pause and its weekends off count too."""
    if player is None:
        return Availability(reachable=False)
    quiet = QuietHours(
        zone_of(player), player.quiet_from or time(0), player.quiet_until or time(0), bool(game and game.weekends_off)
    )
    return Availability(
        quiet,
        max(filter(None, (player.holiday_until, game.paused_until if game else None)), default=None),
        reachable=not mail_trouble(player),
        wants_last_calls="last-calls" not in player.muted,
        is_refusing=player.refusing_since is not None,
    )


def mover_of(game: Game) -> Player | None:
    return game.seats[(game.turn - 1) % len(game.seats)].player


def mover_availability(game: Game) -> Availability:
    return availability(mover_of(game), game)
