"""Daily backups, and the mail that tells the host of a lasting fault."""

import shutil
from datetime import timedelta

from splendor_pbem.services.admin import backups, daily_backups, troubles
from tests.support.club import ADA, CY


def days_pass(club, days):
    for _ in range(days):
        club.be_down(days=1)


def test_a_backup_is_made_each_day_and_can_be_restored(make_club, database_url, tmp_path):
    club = make_club(database_url=database_url, backup_dir=database_url and str(tmp_path / "backups"))
    game = club.new_game()
    days_pass(club, 2)
    club.be_down(hours=23)
    club.play(game)

    made = daily_backups.backups_in(tmp_path / "backups")
    with backups.opened_backup(club.settings, made[0].file) as copy:
        backups.restore(copy, lambda share: None, club.now)

    assert (len(made), club.table(game).turn) == (2, 1)


def test_old_backups_are_thinned_out_and_other_files_are_left(make_club, tmp_path):
    club, folder = make_club(backup_dir=None), tmp_path / "backups"
    folder.mkdir()
    for name in ("mine.db", *(f"daily-{club.now - timedelta(days=age):%FT%H%M}Z.db" for age in range(400))):
        (folder / name).touch()

    days_pass(club, 2)

    ages = [(club.now - each.at).days for each in daily_backups.backups_in(folder)]
    assert (ages[0], len(ages) in range(12, 17), 120 < ages[-1] < 190, (folder / "mine.db").exists()) == (
        0,
        True,
        True,
        True,
    )


def test_a_full_disk_costs_no_backup_and_the_host_is_mailed_once(make_club, tmp_path, monkeypatch):
    club = make_club(backup_dir=None, admins=CY)
    days_pass(club, 3)
    good = daily_backups.backups_in(tmp_path / "backups")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path, real=shutil.disk_usage: real(path)._replace(free=10**6))
        days_pass(club, 12)
    assert daily_backups.backups_in(tmp_path / "backups") == good != []
    assert "1 MB free" in club.inbox.one("alert", to=CY).text

    days_pass(club, 1)
    assert troubles.troubles(club.now) == []


def test_a_fault_of_less_than_an_hour_brings_no_mail(make_club):
    club = make_club(admins=CY)
    club.inbox.refusing[ADA] = "452 4.2.2 Mailbox full"
    club.new_game()
    for _ in range(5):
        club.wait(minutes=10)
    assert (club.inbox.find("alert"), len(troubles.troubles(club.now))) == ([], 1)

    for _ in range(5):
        club.wait(minutes=30)

    assert "1 email is stuck" in club.inbox.one("alert").text
