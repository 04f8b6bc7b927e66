"""Whatever is wrong with one game or mail, the others go on, and that one is put off."""

from datetime import timedelta

import pytest
from sqlalchemy import select, text, update

from splendor_pbem.services.admin import backups, repairs
from splendor_pbem.services.core.player_games import lock_with_games
from splendor_pbem.services.delivery import sending
from splendor_pbem.services.history import reviews
from splendor_pbem.store.models import Game, OutboxRow, StoredEvent
from splendor_pbem.store.transactions import writing
from tests.support.club import ADA, BO, CY, DI
from tests.support.replays import a_long_record, imported

#: None of these raises ValueError or LookupError.
BROKEN_GAMES = [
    lambda state: state.replace('"seats":[{},', '"seats":[],"was":[{},'),
    lambda state: state.replace('"turn_seconds":172800', f'"turn_seconds":{10**17}'),
]


def damage(game, change):
    with writing() as session:
        row = session.scalar(select(Game).filter_by(public_id=game))
        assert change(row.state) != row.state
        row.state = change(row.state)


@pytest.mark.parametrize("change", BROKEN_GAMES, ids=["no seats", "endless turn"])
def test_a_broken_game_holds_up_no_other_clock(any_club, change, caplog):
    club = any_club
    broken, sound = club.new_game(turn_time="2d"), club.new_game(CY, DI, turn_time="2d")
    damage(broken, change)
    club.now += timedelta(hours=40)

    club.run_jobs()

    assert club.inbox.one("last-call").game == sound
    assert f"The clock of game {broken} failed, and is skipped for now" in caplog.text
    assert club.jobs.sweep() is False


@pytest.mark.parametrize(
    "harm",
    [
        update(OutboxRow).values(details=[1]),
        update(OutboxRow).values(kind="telegram"),
        update(OutboxRow).values(game_id=None),
    ],
    ids=["details", "kind", "game"],
)
def test_a_broken_mail_holds_up_no_other_and_the_host_sees_it(any_club, harm):
    check_that_the_second_mail_leaves(any_club, harm.where(OutboxRow.id == 1))


def test_a_row_that_cannot_even_be_loaded_holds_up_no_other(club):
    check_that_the_second_mail_leaves(club, text("UPDATE outbox SET details = '{' WHERE id = 1"))


def check_that_the_second_mail_leaves(club, harm):
    club.inbox.failing = "451 4.3.0 Try later"
    club.new_game()
    sound = club.new_game(CY, DI)
    with writing() as session:
        session.execute(harm)
    club.inbox.failing = None
    club.now += timedelta(minutes=1)

    club.run_jobs()

    assert club.inbox.one("turn").game == sound
    assert [mail.error.startswith("It can't be prepared") for mail in repairs.stuck_mail(club.now)] == [True]


def test_a_broken_reminder_is_left_out_of_its_digest(club):
    games = [club.new_game(ADA, rival, turn_time="2d") for rival in (BO, CY, DI)]
    club.wait(hours=24)
    damage(games[1], BROKEN_GAMES[0])

    club.wait(minutes=21)

    assert club.inbox.one("digest")["Subject"] == "It is your turn in 2 games"


def test_a_broken_game_holds_up_no_other_bot(club):
    broken, sound = club.new_game(ADA, "bot:easy"), club.new_game(BO, "bot:easy")
    for game in (broken, sound):
        club.press(club.turn_mail(game).actions["take-red-red"])
    damage(broken, lambda state: state.replace('"easy"', '"unheard of"'))

    club.run_jobs()

    assert [club.table(game).turn for game in (broken, sound)] == [2, 3]


def test_a_broken_game_holds_up_no_other_review(club):
    broken, sound = imported(club, a_long_record(4)), imported(club, a_long_record(4))
    for game in (broken, sound):
        reviews.request_review(game, "a network", club.now)
    with writing() as session:
        session.execute(update(StoredEvent).filter_by(game_id=1, sequence=2).values(data="[]"))

    club.run_reviews()

    assert [bool(reviews.review_status(game).review) for game in (broken, sound)] == [False, True]


def test_a_broken_game_keeps_no_bounce_from_the_players_other_games(any_club):
    club = any_club
    damage(club.new_game(CY, ADA), lambda state: '{"x":1}')
    club.inbox.refusing[ADA] = "550 5.1.1 No such user"

    sound = club.new_game(ADA, BO, turn_time="1h")

    assert club.table(sound).clock.deadline is not None
    assert club.inbox.one("notice", to=BO).game == sound


def test_a_mail_whose_outcome_cannot_be_recorded_is_listed_as_stuck(club, monkeypatch):
    monkeypatch.setattr(sending, "report_outcome", lambda *_: 1 / 0)

    club.new_game()

    assert [mail.error for mail in repairs.stuck_mail(club.now)] == ["Its outcome can't be recorded. See the log."]


def test_a_broken_mail_is_tried_ever_more_rarely(club, caplog):
    club.new_game()
    with writing() as session:
        session.execute(update(OutboxRow).values(kind="telegram", due_at=club.now, outcome=None))

    club.wait(hours=6)

    assert 10 < caplog.text.count("is skipped for now") < 80


def test_a_broken_game_leaves_the_players_other_pages_and_holidays_working(club):
    ada = club.signed_in(ADA, "Ada")
    broken, sound = club.new_game(CY, ADA), club.new_game(BO, ADA)
    damage(broken, lambda state: '{"x":1}')

    assert [ada.open(page).status for page in ("/", f"/games/{sound}")] == [200, 200]
    player = club.player(ADA)
    with writing() as session:
        assert [seat.game.public_id for seat, _ in lock_with_games(session, player)[1]] == [sound]


def test_a_backup_with_a_broken_game_is_restored(club, tmp_path, caplog):
    broken, sound = club.new_game(CY, ADA), club.new_game(BO, DI)
    damage(broken, lambda state: '{"x":1}')
    backups.back_up(club.settings, file := tmp_path / "backup.db", lambda share: None)
    club.inbox.mails.clear()

    with backups.opened_backup(club.settings, file) as copy:
        backups.restore(copy, lambda share: None, club.now)
    club.run_jobs()

    assert club.inbox.one("turn").game == sound
    assert f"Game {broken} failed" in caplog.text
