from functools import partial

import pytest
from sqlalchemy import func, select

from splendor_pbem.refusals import HostError, Refusal, Stale
from splendor_pbem.services.admin import repairs
from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.lobby import host_games
from splendor_pbem.store.models import OutboxRow
from splendor_pbem.store.transactions import reading
from tests.support.club import ADA, BO, CY

NEW = "ada@example.net"


def a_lobby(club, *addresses):
    game = host_games.invite_all(Setup(tuple(map(read_entrant, addresses))), club.now)
    club.run_jobs()
    return game


@pytest.mark.slow
def test_stuck_mail_is_listed_with_its_cause_and_goes_when_it_is_retried(any_club):
    club = any_club
    club.inbox.refusing[ADA] = "452 4.2.2 Mailbox full"
    club.new_game()
    club.wait(hours=2)
    [stuck] = repairs.stuck_mail(club.now)
    assert (stuck.kind, stuck.address, stuck.error) == ("turn", ADA, "452 4.2.2 Mailbox full")
    club.inbox.refusing.clear()

    with pytest.raises(HostError, match="Mail 99 is not stuck"):
        repairs.retry_mail([stuck.id, 99], club.now)
    club.run_jobs()
    assert club.inbox.mails == []
    assert repairs.retry_mail([], club.now) == 1
    club.run_jobs()

    assert (club.inbox.one("turn").to, list(repairs.stuck_mail(club.now))) == (ADA, [])


def test_a_dead_address_is_replaced_and_its_turn_and_invitation_follow(any_club):
    club = any_club
    club.inbox.refusing[ADA] = "550 5.1.1 No such user"
    game = club.new_game(turn_time="2d")
    a_lobby(club, ADA, CY)
    assert next(repairs.list_games(ended_too=False, address=BO))[-1] == f"{ADA} (to move) (mail bounces), {BO}"

    repairs.readdress(ADA.upper(), NEW, club.now)
    club.run_jobs()

    assert sorted(mail.kind for mail in club.inbox.find(to=NEW)) == ["invite", "turn"]
    club.play(game)
    assert club.table(game).turn == 2


def test_a_corrected_address_wakes_a_game_that_paused_for_want_of_it_and_hears_from_one_that_waits_for_others(club):
    club.inbox.refusing[ADA] = "550 5.1.1 No such user"
    paused, waiting = club.new_game(ADA, "bot:easy", turn_time="1h"), club.new_game(BO, ADA)
    club.wait(hours=5)
    assert club.table(paused).paused

    repairs.readdress(ADA, NEW, club.now)
    club.run_jobs()

    assert len(club.inbox.find("turn", game=paused, to=NEW)) == 1
    assert "Bo’s turn" in club.open(club.inbox.one("board", game=waiting, to=NEW).board).text


def test_an_account_is_not_given_up_to_make_room_for_a_corrected_address(club):
    club.new_game()
    club.signed_in(NEW)

    with pytest.raises(HostError, match="has an account here already"):
        repairs.readdress(ADA, NEW, club.now)


def test_an_address_corrected_twice_in_a_minute_still_gets_the_turn(club):
    old_link = club.turn_mail(game := club.new_game()).board
    for old, new in ((ADA, "typo@example.net"), ("typo@example.net", NEW)):
        repairs.readdress(old, new, club.now)
        club.run_jobs()

    assert (club.turn_mail(game).to, club.open(old_link).status) == (NEW, 404)


def test_a_blocked_address_is_shut_out_and_its_games_go_on(any_club):
    club = any_club
    game, ada = club.new_game(turn_time="2d"), club.signed_in(ADA)
    link, lobby = club.turn_mail(game).board, a_lobby(club, ADA, CY)
    heard = len(club.inbox.find(to=ADA))

    repairs.block(ADA, club.now)
    club.press("/sign-in", email=ADA)
    club.signed_in(CY).press("/settings", "confirmation", address=ADA)
    club.signed_in(BO, "Bo").press("/new", "Set up the game", people=ADA)
    for start in (club.new_game, partial(a_lobby, club)):
        with pytest.raises(Refusal, match="has blocked"):
            start(ADA, BO)
    club.run_jobs()

    assert len(club.inbox.find(to=ADA)) == heard
    assert (club.open(link).status, "/sign-in" in ada.open("/settings").url) == (404, True)
    assert club.turn_mail(game).to == BO
    assert lobby not in [game_id for game_id, *_ in repairs.list_games(ended_too=False, address=ADA)]
    assert (repairs.blocked_addresses(), club.differences()) == ([ADA], [])

    repairs.unblock(ADA)
    club.signed_in(ADA).press(f"/games/{game}", "seat back")
    assert club.table(game).seats[0].is_present


def test_a_block_on_a_stranger_is_not_forgotten(club):
    repairs.block(NEW, club.now)

    club.wait(days=3)

    assert repairs.blocked_addresses() == [NEW]


def test_the_host_ends_a_game_with_no_score_and_calls_off_one_that_has_not_started(club):
    game, lobby = club.new_game(turn_time="1h"), a_lobby(club, ADA, CY)

    for each in (game, lobby):
        repairs.end_game(each, club.now)
        with pytest.raises(Stale, match=r"is over|was cancelled"):
            repairs.end_game(each, club.now)
    club.wait(hours=2)

    assert "The host ended the game" in club.inbox.one("game-over", to=BO).text
    assert (club.record(game)["ended"], club.inbox.find("reminder"), club.differences()) == ("unscored", [], [])
    assert [status for _, status, *_ in repairs.list_games(ended_too=True, address=None)] == ["over", "cancelled"]


def test_the_record_of_a_sent_mail_is_forgotten_after_a_month_and_its_links_still_work(any_club):
    club = any_club
    game = club.new_game()

    club.wait(days=31)

    with reading() as session:
        assert session.scalar(select(func.count()).select_from(OutboxRow)) == 0
    club.play(game)
    assert club.turn_mail(game).to == BO
