"""A backup each day, with no cron. Older ones are thinned out only once a new one has been opened and checked."""

import shutil
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from splendor_pbem.refusals import HostError, Unavailable
from splendor_pbem.services.admin.backups import back_up
from splendor_pbem.settings import Settings
from splendor_pbem.store import backoffs
from splendor_pbem.store.markers import take_turn
from splendor_pbem.store.transactions import writing

FAILURE = "backup"
_NAME = "daily-%Y-%m-%dT%H%MZ.db"
_EVERY, _RETRY_AFTER = timedelta(days=1), timedelta(hours=1)
# What must stay free, so that a backup never stops the games.
_SPARE_BYTES = 200_000_000
#: The newest of each day, week and month is kept, for so many of them.
_KEPT: tuple[tuple[int, Callable[[datetime], object]], ...] = (
    (7, datetime.date),
    (4, lambda at: at.isocalendar()[:2]),
    (6, lambda at: (at.year, at.month)),
)


class Backup(NamedTuple):
    at: datetime
    file: Path
    size: int


def backups_in(folder: Path | None) -> list[Backup]:
    """Newest first."""
    files = folder.glob("daily-????-??-??T????Z.db") if folder else ()
    found = (Backup(datetime.strptime(f"{file.name}+0000", f"{_NAME}%z"), file, file.stat().st_size) for file in files)
    return sorted(found, reverse=True)


def back_up_if_due(settings: Settings, folder: Path, now: datetime) -> None:
    earlier = backups_in(folder)
    if any(timedelta(0) <= now - each.at < _EVERY for each in earlier):
        return
    with writing() as session:
        if not take_turn(session, FAILURE, _RETRY_AFTER, now):
            return
    try:
        _back_up(settings, folder, earlier[0].size if earlier else 0, now)
        _thin_out(backups_in(folder))
    except Unavailable:
        raise
    except (HostError, OSError) as fault:
        with writing() as session:
            backoffs.put(session, FAILURE, now + _RETRY_AFTER, now, str(fault))
        raise HostError(f"The daily backup failed: {fault}") from None
    with writing() as session:
        backoffs.clear(session, FAILURE)


def _back_up(settings: Settings, folder: Path, last_size: int, now: datetime) -> None:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for draft in folder.glob(".splendor-*"):
        # Left by a process that was killed.
        if now.timestamp() - draft.stat().st_mtime > _EVERY.total_seconds():
            shutil.rmtree(draft)
    needed = (settings.sqlite_file.stat().st_size if settings.sqlite_file else last_size) + _SPARE_BYTES
    if (free := shutil.disk_usage(folder).free) < needed:
        raise HostError(f"{folder} has {free // 10**6} MB free, and a backup needs {needed // 10**6} MB.")
    back_up(settings, folder / now.astimezone(UTC).strftime(_NAME), lambda share: None)


def _thin_out(backups: list[Backup]) -> None:
    kept = set[Backup]()
    for count, period_of in _KEPT:
        newest = {period_of(each.at): each for each in reversed(backups)}
        kept.update(list(newest.values())[-count:])
    for each in set(backups) - kept:
        each.file.unlink()
