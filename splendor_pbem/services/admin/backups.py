"""Backing up and restoring, while games run."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, RowMapping, func, inspect, select, update
from sqlalchemy.exc import DatabaseError
from sqlalchemy.orm import Session

from splendor_pbem.refusals import HostError
from splendor_pbem.services.core import game_log, invitations, league_members, notify, players, removal
from splendor_pbem.services.core.notifications import YourTurn
from splendor_pbem.settings import Settings
from splendor_pbem.store import copies, erasures, schema
from splendor_pbem.store.channel_models import ApiToken
from splendor_pbem.store.copies import ReportProgress
from splendor_pbem.store.database import HOW_TO_FIX_DAMAGE
from splendor_pbem.store.league_models import LeagueMember
from splendor_pbem.store.models import Erasure, Game, OutboxRow, Player, new_secret
from splendor_pbem.store.savepoints import isolated
from splendor_pbem.store.transactions import reading, writing
from splendor_pbem.table.clock import RestartClock


def back_up(settings: Settings, target: Path, report: ReportProgress, *, even_if_damaged: bool = False) -> None:
    if settings.sqlite_file and target.exists() and target.samefile(settings.sqlite_file):
        raise HostError(f"{target} is the database itself. Name another file.")
    with copies.atomic_file(target) as draft:
        if settings.sqlite_file:
            copies.copy_file(settings.sqlite_file, draft, report)
            if not (even_if_damaged or copies.is_intact(draft)):
                raise HostError(f"{settings.sqlite_file} is damaged, so no backup was made. {HOW_TO_FIX_DAMAGE}")
        else:
            with reading() as session, copies.sqlite_connection(draft) as copy:
                schema.upgrade(copy)
                copies.copy_tables(session.connection(), copy, report)
            if not copies.is_intact(draft):
                raise HostError(f"The copy in {target.parent} came out damaged, so no backup was made.")


def count_games_and_players() -> list[int]:
    with reading() as session:
        return [session.scalars(select(func.count()).select_from(model)).one() for model in (Game, Player)]


@contextmanager
def opened_backup(settings: Settings, file: Path) -> Iterator[Connection]:
    """A checked copy of the backup, brought to the current schema. The backup itself is only read."""
    settings.make_data_folder()
    with copies.temporary_file_beside(settings.splendor_data_dir / file.name) as draft:
        try:
            copies.copy_file(file, draft)
            if not copies.is_intact(draft):
                raise HostError(f"{file} is damaged. Nothing was changed.")
            with copies.sqlite_connection(draft) as copy:
                if not all(map(inspect(copy).has_table, ("alembic_version", "games", "events", "outbox"))):
                    raise HostError(f"{file} is no backup of ours. Nothing was changed.")
                schema.refuse_newer(schema.stamp(copy), str(file))
                schema.upgrade(copy)
        except (sqlite3.Error, DatabaseError) as fault:
            cause = getattr(fault, "orig", fault)
            if getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR_WRITE")):
                raise HostError(
                    f"A restore needs room for a copy of the backup in {draft.parents[1]}: {cause}."
                ) from None
            raise HostError(f"{file} can't be read as a backup: {cause}. Nothing was changed.") from None
        with copies.sqlite_connection(draft) as copy:
            yield copy


def restore(backup: Connection, report: ReportProgress, now: datetime) -> None:
    """One transaction, so that no sweep sees the backup's deadlines, which may be long past."""
    with writing() as session:
        copies.keep_writers_out(session.connection())
        erased = session.execute(select(Erasure.__table__)).mappings().all()
        is_restricted = (
            Player.refuses_invitations | Player.unsubscribed_at.is_not(None) | Player.blocked_at.is_not(None)
        )
        restricted = session.execute(select(Player.__table__).where(is_restricted)).all()
        valid_tokens = (
            set(session.scalars(select(ApiToken.digest))) if session.scalar(select(Player.id).limit(1)) else None
        )
        copies.copy_tables(backup, session.connection(), report)
        for token in session.scalars(select(ApiToken)).all():
            if valid_tokens is not None and token.digest not in valid_tokens:
                session.delete(token)
        _erase_again(session, erased, now)
        _restrict_again(session, restricted, now)
        unsent_turns = update(OutboxRow).filter_by(kind=YourTurn.kind.name).where(OutboxRow.due_at.is_not(None))
        session.execute(unsent_turns.values(due_at=None, outcome="dropped"))
        for game_id, public_id in session.execute(select(Game.id, Game.public_id).filter_by(status="running")).all():
            with isolated(session, f"Game {public_id}"):
                _restart_turn(session, session.get_one(Game, game_id), now)
        for game in session.scalars(select(Game).filter_by(status="inviting")).all():
            for seat in game.seats:
                if seat.answer == "invited":
                    invitations.invite(session, seat, now)
            invitations.deal_if_ready(session, game, now)
        for member in filter(
            league_members.can_answer, session.scalars(select(LeagueMember).filter_by(answer="invited")).all()
        ):
            league_members.invite(session, member, now)


def _erase_again(session: Session, erased: Sequence[RowMapping], now: datetime) -> None:
    for row in erased:
        erasures.put(session, row)
        if player := _same_account(session, row["player_id"], row["created_at"]):
            removal.erase_player(session, player, now)
    # The backup may know an erased account's last address as another player.
    if hashes := {row["address_hash"] for row in erased} - {None}:
        for player_id, address in session.execute(select(Player.id, Player.address)).all():
            if erasures.hash_of(address) in hashes:
                erasures.hand_over(session, session.get_one(Player, player_id))


def _restrict_again(session: Session, restricted: Sequence[Any], now: datetime) -> None:
    """Both the account and its latest address, which the backup may not have."""
    for row in restricted:
        account = _same_account(session, row.id, row.created_at)
        for player in filter(None, (account, players.find_or_add_player(session, row.address, now))):
            is_new_block = row.blocked_at and not player.blocked_at
            erasures.restrict(player, row)
            if is_new_block:
                removal.block_player(session, player.id, now)


def _same_account(session: Session, player_id: int, created_at: datetime) -> Player | None:
    """An id alone may have been used again."""
    return session.scalar(select(Player).filter_by(id=player_id, created_at=created_at))


def _restart_turn(session: Session, game: Game, now: datetime) -> None:
    """Later moves may be gone, so whoever is to move gets a new mail and a whole turn's time."""
    table = game_log.run_command(session, game, RestartClock(), now)
    if table.waits_for is not None:
        seat = game.seats[table.waits_for]
        notify.queue_notification(session, seat, YourTurn(restored=True), f"restored:{new_secret()}", now, table.turn)
