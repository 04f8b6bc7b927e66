"""A player's name, time zone, quiet hours, holidays and mail settings."""

from collections.abc import Collection
from datetime import datetime, time

from sqlalchemy import delete

from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core import player_games
from splendor_pbem.services.core.keys import DamagedKey, Purpose, read_key
from splendor_pbem.services.core.notifications import TOPICS
from splendor_pbem.services.core.players import Preferences, preferences_of, zone_names
from splendor_pbem.services.core.setup import read_name
from splendor_pbem.store.models import Alias, Player
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.text import shortened

LONGEST_QUIET_HOURS = 16


def preferences(player_id: int, now: datetime) -> Preferences:
    with reading() as session:
        return preferences_of(session, session.get_one(Player, player_id), now)


def set_profile(player_id: int, typed_name: str, *, hints: bool, takes_invitations: bool) -> None:
    if not (name := read_name(typed_name)):
        raise Refusal("name_missing")
    with writing() as session:
        player = session.get_one(Player, player_id)
        player.name, player.hints, player.refuses_invitations = name, hints, not takes_invitations


def choose_leaderboard(player_id: int, *, is_listed: bool) -> None:
    with writing() as session:
        session.get_one(Player, player_id).on_leaderboard = is_listed


def set_hours(player_id: int, zone: str, quiet: tuple[time, time] | None, now: datetime) -> None:
    """A deadline may move later for this, and never earlier."""
    known = zone_names().get("_".join(zone.lower().split()))
    if known is None:
        raise Refusal("no_such_zone", text=shortened(zone))
    if quiet:
        start, end = (moment.hour * 60 + moment.minute for moment in quiet)
        if not 0 < (end - start) % (24 * 60) <= LONGEST_QUIET_HOURS * 60:
            raise Refusal("quiet_hours_length", hours=LONGEST_QUIET_HOURS)
    with writing() as session:
        player, seats = player_games.lock_with_games(session, player_id)
        player.zone = known
        player.quiet_from, player.quiet_until = quiet or (None, None)
        player_games.adjust_clocks(session, seats, now)
        player_games.set_daily_mail(session, player, player.daily_at, now)


def take_holiday(player_id: int, days: int, now: datetime) -> None:
    with writing() as session:
        player_games.begin_holiday(session, player_id, days, now)


def end_holiday(player_id: int, now: datetime) -> None:
    with writing() as session:
        player_games.end_holiday(session, player_id, now)


def choose_mails(player_id: int, wanted: Collection[str], *, all_receipts: bool = False) -> None:
    with writing() as session:
        player = session.get_one(Player, player_id)
        wanted = {*wanted, "receipts"} if all_receipts else wanted
        player.muted, player.all_receipts = " ".join(topic for topic in TOPICS if topic not in wanted), all_receipts


def choose_daily_mail(player_id: int, at: time | None, now: datetime) -> None:
    with writing() as session:
        player_games.set_daily_mail(session, session.get_one(Player, player_id), at, now)


def mail_is_stopped(token: str) -> tuple[int, bool]:
    """For the holder of an unsubscribe link: whose it is, and whether their mail is stopped."""
    key = read_key(token, Purpose.UNSUBSCRIBE)
    with reading() as session:
        player = session.get(Player, key.row_id)
        if player is None:
            raise DamagedKey
        key.verify(token, player.secret)
        return player.id, player.unsubscribed_at is not None


def stop_mail(player_id: int, now: datetime) -> None:
    """Stop all mail. A table is told once it is waiting for this player."""
    with writing() as session:
        player = session.get_one(Player, player_id)
        player.unsubscribed_at = player.unsubscribed_at or now


def resume_mail(player_id: int, now: datetime) -> None:
    with writing() as session:
        player_games.resume_mail(session, player_id, now)


def mail_waiting_turns(player_id: int, now: datetime) -> int:
    """Gives the number of mails that are now on their way."""
    with writing() as session:
        return player_games.resend_turns(session, player_games.lock_with_games(session, player_id)[1], now)


def remove_alias(player_id: int, address: str) -> None:
    with writing() as session:
        session.execute(delete(Alias).filter_by(player_id=player_id, address=address))
