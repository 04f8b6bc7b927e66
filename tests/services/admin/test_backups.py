import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import psycopg
import pytest

from splendor_pbem.refusals import HostError
from splendor_pbem.services.accounts import personal_data, preferences
from splendor_pbem.services.admin import backups, repairs
from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.delivery import sending
from splendor_pbem.services.lobby import host_games
from splendor_pbem.store import schema
from splendor_pbem.store.database import db
from tests.support.club import ADA, BO, CY, DI, Club
from tests.support.programs import wait_for


def silently(share):
    assert 0 <= share <= 1


def restore(club, file):
    with backups.opened_backup(club.settings, file) as source:
        backups.restore(source, silently, club.now)


def movers(club, game):
    return [turn["by"] for turn in club.record(game)["turns"]]


@pytest.mark.parametrize("into", ["sqlite", "postgresql"])
@pytest.mark.slow
def test_a_backup_restored_elsewhere_weeks_later_keeps_links_working_and_times_nobody_out(
    any_club, into, request, tmp_path
):
    old, file = any_club, tmp_path / "backup.db"
    finished = old.new_game(ADA, CY, name="שלום <b>")
    old.play_out(finished)
    by_link, silent = (old.new_game(ADA, BO, turn_time="1h", on_timeout="forfeit") for _ in range(2))
    old.wait(minutes=59)
    link, record = old.turn_mail(by_link).actions["take-red-red"], old.record(finished)
    backups.back_up(old.settings, file, silently)

    url = request.getfixturevalue("postgres").new_database() if into == "postgresql" else None
    with closing(Club(tmp_path / "new", database_url=url)) as new:
        new.now = old.now + timedelta(weeks=3)
        restore(new, file)
        new.wait(minutes=59)
        new.press(link)

        assert (movers(new, by_link), new.table(silent).status) == (["player"], "running")
        assert "restored this game from a backup" in new.inbox.one("turn", game=silent).text
        assert new.record(finished) == record
        new.play(new.new_game(CY, "new@example.org"))
        assert new.differences() == []


def test_a_restore_while_a_mail_is_in_a_senders_hands_loses_no_mail(any_club, tmp_path):
    club, file = any_club, tmp_path / "backup.db"
    game = club.new_game(turn_time="1h")
    backups.back_up(club.settings, file, silently)
    club.press(club.turn_mail(game).actions["take-red-red"])
    mail = sending.claim_mail(club.now)

    restore(club, file)
    sending.report_outcome(mail, "sent", club.now)
    club.run_jobs()

    assert (movers(club, game), [mail.to for mail in club.inbox.mails]) == ([], [ADA, ADA])


def test_a_backup_is_of_one_moment_although_moves_are_made_during_it(any_club, tmp_path, monkeypatch):
    club, file = any_club, tmp_path / "backup.db"
    game = club.new_game()
    monkeypatch.setattr(backups.copies, "_PAGES_AT_ONCE", 10)
    with ThreadPoolExecutor(1) as other:

        def play():
            with club.app.app_context():
                club.play(game)

        backups.back_up(club.settings, file, lambda share: other.submit(play).result())
    assert len(movers(club, game)) > 1

    restore(club, file)

    assert (movers(club, game), club.differences()) == ([], [])
    assert file.stat().st_mode & 0o077 == 0


def test_a_restore_brings_back_no_erased_account_whatever_its_address_was(any_club, tmp_path):
    club, game = any_club, any_club.new_game(ADA, BO, CY)
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    repairs.readdress(ADA, DI, club.now)
    preferences.stop_mail(club.player(DI), club.now)
    personal_data.erase(club.player(DI), club.now)
    club.inbox.mails.clear()

    for _twice in range(2):
        restore(club, file)
        club.run_jobs()
        assert (ADA in club.dump(), DI in club.dump(), club.table(game).left_seats) == (False, False, [0])

    club.new_game(DI, BO)
    assert {mail.to for mail in club.inbox.mails} == {BO, CY}
    assert club.differences() == []


def test_a_restore_lifts_no_block_no_stop_and_no_wish_never_to_be_invited(any_club, tmp_path):
    club, late = any_club, "late@example.org"
    game, _stopped = club.new_game(ADA, DI), club.new_game(BO, DI)
    link = club.turn_mail(game).board
    host_games.invite_all(Setup((read_entrant(CY), read_entrant(DI))), club.now)
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    for address in (ADA, late):
        repairs.block(address, club.now)
    preferences.stop_mail(club.player(BO), club.now)
    preferences.set_profile(club.player(CY), "Cy", hints=True, takes_invitations=False)
    club.inbox.mails.clear()

    restore(club, file)
    club.run_jobs()

    assert (repairs.blocked_addresses(), club.open(link).status) == ([ADA, late], 404)
    assert club.table(game).seats[0].away
    assert {mail.to for mail in club.inbox.mails} == {DI}


def test_a_restore_keeps_an_account_that_has_the_id_of_an_erased_one(club, tmp_path):
    personal_data.erase(erased := club.player(ADA), club.now)
    club.wait(minutes=1)
    assert club.player(BO) == erased
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)

    restore(club, file)

    assert BO in club.dump()


def change(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda file: file.write_bytes(b""), "no backup of ours"),
        (lambda file: file.write_text("-- PostgreSQL database dump\n" * 99), "not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "malformed|damaged"),
        (lambda file: change(file, "UPDATE alembic_version SET version_num = '9999'"), "newer release"),
    ],
    ids=["empty", "text", "cut-short", "newer"],
)
def test_a_file_that_is_no_sound_backup_changes_nothing(club, tmp_path, spoil, cause):
    club.new_game()
    backups.back_up(club.settings, file := tmp_path / "a #1?.db", silently)
    spoil(file)
    before = club.dump()

    with pytest.raises(HostError, match=cause):
        restore(club, file)

    assert club.dump() == before


def test_sqlite_is_copied_before_a_migration(club, monkeypatch):
    game, current = club.new_game(), schema.REVISIONS[-1]
    monkeypatch.setattr(schema, "REVISIONS", (*schema.REVISIONS, "next"))
    monkeypatch.setattr(schema, "upgrade", lambda connection: connection.exec_driver_sql("UPDATE games SET name = ''"))

    schema.migrate(club.settings)

    with closing(sqlite3.connect(club.settings.splendor_data_dir / f"splendor-schema-{current}.db")) as copy:
        assert copy.execute("SELECT public_id, name FROM games").fetchall() == [(game, "Friday Gems")]


def test_a_replay_shows_no_move_that_a_restore_has_undone(club, tmp_path):
    game = club.new_game()
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    for colour in ("red", "blue"):
        club.play(game, f"take-{colour}-{colour}")
        assert f"took 2 {colour}" in club.open(f"/games/{game}/replay?turn=1").text
        restore(club, file)
        club.run_jobs()


def test_an_invitation_does_not_lapse_because_of_a_restore(club, tmp_path):
    game = host_games.invite_all(Setup((read_entrant(ADA), read_entrant(BO))), club.now)
    club.wait(days=6)
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    club.wait(days=2)

    restore(club, file)
    club.wait(days=6)

    assert [game_id for game_id, *_ in repairs.list_games(ended_too=False, address=None)] == [game]


def test_a_restore_that_is_cut_off_leaves_the_database_as_it_was(any_club, tmp_path, monkeypatch):
    club, game = any_club, any_club.new_game()
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    club.play(game)
    monkeypatch.setattr(backups, "isolated", lambda *_: 1 / 0)

    with pytest.raises(ZeroDivisionError):
        restore(club, file)
    club.play(game)

    assert club.turn_mail(game).turn == 3


def test_a_restore_gives_way_to_a_writer_that_takes_tables_in_another_order(make_club, postgres, tmp_path):
    club = make_club(database_url=(url := postgres.new_database()))
    game = club.new_game()
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    club.play(game)

    with psycopg.connect(url) as writer, ThreadPoolExecutor(1) as other:
        writer.execute("UPDATE outbox SET attempts = 9")

        def finish_writing():
            wait_for(lambda: writer.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone(), "the restore")
            writer.execute("UPDATE games SET changes = 9")
            writer.commit()

        finished = other.submit(finish_writing)
        restore(club, file)
        finished.result()

    assert movers(club, game) == []


def test_a_damaged_database_does_not_replace_a_sound_backup(club, tmp_path):
    club.new_game()
    backups.back_up(club.settings, file := tmp_path / "backup.db", silently)
    sound = file.read_bytes()
    db.engine.dispose()
    with closing(sqlite3.connect(club.settings.sqlite_file)) as connection:
        [page] = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'events'").fetchone()
    with club.settings.sqlite_file.open("rb+") as database:
        database.seek((page - 1) * 4096)
        database.write(b"\xff" * 4096)

    with pytest.raises(HostError, match="is damaged"):
        backups.back_up(club.settings, file, silently)

    assert file.read_bytes() == sound
