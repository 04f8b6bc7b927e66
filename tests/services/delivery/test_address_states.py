"""Good, refusing and unreachable addresses, and what each means for the clock."""

from datetime import timedelta

import pytest

from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.services.accounts import preferences
from splendor_pbem.services.admin import repairs
from splendor_pbem.services.delivery import sending
from splendor_pbem.services.inbound.bounces import FailureReport, handle_report
from splendor_pbem.store.models import Player
from splendor_pbem.store.transactions import reading
from splendor_pbem.table.state import Stage
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import reply_to, report_on

DEAD = "550 5.1.1 No such user"


@pytest.fixture
def club(make_club):
    return make_club(reply_address="play@example.org")


def state(club, address=ADA):
    player_id = club.player(address)
    with reading() as session:
        player = session.get(Player, player_id)
        return "unreachable" if player.bounced_at else "refusing" if player.refusing_since else "good"


def token_of(mail):
    return mail["Message-ID"].strip(" <>")[:24]


def report(club, mail, kind="refusal", failed=()):
    return handle_report(FailureReport(str(id(mail)), kind, failed, (token_of(mail),), (), "It failed."), club.now)


def refuse_all_by_report(club, monkeypatch, write):
    record = sending.report_outcome

    def record_and_report(mail, outcome, *more):
        record(mail, outcome, *more)
        if (mail.address, outcome) == (ADA, "sent"):
            ingest(write(club.inbox.mails[-1]), club.settings, club.now)

    monkeypatch.setattr(sending, "report_outcome", record_and_report)


def first_turn(club, game):
    return club.record(game)["turns"][0]["by"]


@pytest.mark.slow
@pytest.mark.parametrize("answer", ["450 4.2.0 Try later", "554 5.7.1 Not wanted here", "552 5.2.2 Mailbox full"])
def test_an_address_that_refuses_for_three_days_is_unreachable_and_the_stand_in_plays(club, answer):
    club.inbox.refusing[ADA] = answer
    game = club.new_game(turn_time="1h", on_timeout="forfeit")
    club.wait(days=2, hours=23)
    assert (state(club), club.table(game).clock.deadline, club.inbox.mails) == ("refusing", None, [])
    assert [mail.error for mail in repairs.stuck_mail(club.now)] == [answer]

    club.wait(hours=4, minutes=10)

    assert (state(club), first_turn(club, game)) == ("unreachable", "stand-in")
    assert "Nobody forfeits without a warning" in " ".join(club.inbox.one("notice", to=BO).text.split())


def with_another_message_id(mail):
    return report_on(mail, "5.7.1").replace(mail["Message-ID"].strip().encode(), b"<0100abc@provider.example>")


@pytest.mark.slow
@pytest.mark.parametrize(
    "write",
    [
        lambda mail: report_on(mail, "5.7.1"),
        with_another_message_id,
        lambda mail: report_on(mail, "5.1.1", recipient=CY),
    ],
    ids=["policy", "replaced Message-ID", "forwarded to a dead address"],
)
def test_reports_on_every_mail_never_lead_to_a_forfeit_or_stall_the_game(club, monkeypatch, write):
    refuse_all_by_report(club, monkeypatch, write)
    game = club.new_game(turn_time="6h", on_timeout="forfeit")

    club.wait(hours=70)
    assert (state(club), club.table(game).turn) == ("refusing", 1)
    club.wait(days=2)

    assert (state(club), first_turn(club, game), club.differences()) == ("unreachable", "stand-in", [])


def test_a_late_report_on_the_turn_mail_takes_the_whole_clock_back(any_club):
    club = any_club
    mail = club.turn_mail(game := club.new_game(turn_time="2d", on_timeout="forfeit"))
    club.wait(hours=47)

    report(club, mail)
    assert club.table(game).clock.stage == Stage.TURN_QUEUED
    club.wait(hours=1)

    assert club.table(game).clock.deadline == club.turn_mail(game).at + timedelta(days=2)


def test_a_report_that_names_only_the_key_takes_the_clock_back_whatever_mail_left_last(club):
    game = club.new_game(turn_time="1d", on_timeout="forfeit")
    club.wait(hours=18, minutes=1)
    preferences.take_holiday(club.player(BO), 1, club.now)
    club.run_jobs()

    ingest(with_another_message_id(club.inbox.one("last-call")), club.settings, club.now)
    club.wait(hours=19)

    assert (club.table(game).status, len(club.inbox.find("last-call"))) == ("running", 2)


def test_a_report_that_overtakes_the_servers_answer_starts_no_clock(club, monkeypatch):
    record = sending.report_outcome
    monkeypatch.setattr(sending, "report_outcome", lambda *given: (report(club, club.inbox.mails[-1]), record(*given)))

    game = club.new_game(turn_time="2d")

    assert (club.table(game).clock.stage, len(list(repairs.stuck_mail(club.now)))) == (Stage.TURN_QUEUED, 1)


def test_nobody_forfeits_while_any_mail_to_them_has_just_failed(club):
    game = club.new_game(turn_time="1h", on_timeout="forfeit")
    club.wait(minutes=59)

    report(club, club.inbox.one("reminder"))
    club.wait(minutes=2)

    assert first_turn(club, game) == "stand-in"


def test_a_bounce_that_names_only_the_key_undoes_the_last_call_even_if_the_player_then_signs_in(club):
    game = club.new_game(turn_time="1h", on_timeout="forfeit")
    club.wait(minutes=50)
    mail = club.inbox.one("last-call")
    ingest(
        report_on(mail, "5.1.1").replace(mail["Message-ID"].strip().encode(), b"<a@provider.example>"),
        club.settings,
        club.now,
    )

    club.signed_in(ADA)
    club.wait(minutes=11)

    assert (club.table(game).status, len(club.inbox.find("last-call"))) == ("running", 2)


@pytest.mark.slow
def test_an_address_that_refuses_only_one_mail_is_not_unreachable(club):
    other = club.turn_mail(club.new_game(ADA, CY))
    club.inbox.refusing[ADA] = "554 5.7.1 This content is not wanted"
    game = club.new_game(turn_time="2d")
    club.wait(days=2)

    club.press(other.actions["take-red-red"])
    club.wait(days=1, hours=3)

    assert (state(club), club.table(game).clock.stage, club.inbox.find("notice")) == ("refusing", Stage.RUNNING, [])


def test_our_own_outage_does_not_count_towards_the_three_days(club):
    club.inbox.refusing[ADA] = "450 4.7.1 Greylisted"
    game = club.new_game(turn_time="1h")

    club.be_down(days=4)

    assert (state(club), club.table(game).clock.stage) == ("refusing", Stage.TURN_QUEUED)


def test_an_address_heals_although_its_game_has_paused(club):
    club.inbox.refusing[ADA] = DEAD
    game = club.new_game(turn_time="1h")
    club.inbox.refusing.clear()

    club.wait(days=2, minutes=1)

    assert (club.table(game).status, state(club), club.inbox.one("board").to) == ("paused", "good", ADA)


def test_greylisting_is_forgotten_and_gives_no_immunity(club):
    club.inbox.refusing[ADA] = "451 4.7.1 Greylisted"
    game = club.new_game(turn_time="1d", on_timeout="forfeit")
    club.inbox.refusing.clear()

    club.wait(hours=25)

    assert (state(club), club.record(game)["result"]["winners"]) == ("good", [1])


def test_asking_for_the_mail_anew_does_not_start_the_three_days_anew(club):
    game = club.new_game(turn_time="7d")
    report(club, club.turn_mail(game))
    club.wait(days=3)

    ingest(reply_to(club.turn_mail(game), "board"), club.settings, club.now)
    club.run_jobs()
    report(club, club.turn_mail(game))

    assert (state(club), club.table(game).clock.stage) == ("refusing", Stage.RUNNING)


@pytest.mark.slow
def test_an_unreachable_address_is_tried_ever_more_rarely_and_heals_by_itself(any_club, caplog):
    club = any_club
    club.inbox.refusing[ADA] = DEAD
    club.new_game()
    club.wait(days=10)
    assert (caplog.text.count("was bounced"), len(club.inbox.find("notice"))) == (5, 1)

    club.inbox.refusing.clear()
    club.wait(days=6, hours=1)
    assert (state(club), len(club.inbox.find("turn", to=ADA))) == ("unreachable", 1)
    club.wait(days=1)

    assert state(club) == "good"


def test_a_report_on_that_try_keeps_it_unreachable(club):
    report(club, club.turn_mail(game := club.new_game()), "bounce", (ADA,))
    club.wait(days=1, minutes=1)

    report(club, club.turn_mail(game))
    club.wait(hours=23)

    assert (state(club), len(club.inbox.find(to=ADA))) == ("unreachable", 2)


@pytest.mark.parametrize("sign", ["press", "reply", "sign-in"])
def test_any_sign_of_life_makes_an_address_good_and_brings_its_waiting_turns(club, sign):
    mail = club.turn_mail(club.new_game())
    report(club, mail, "bounce", (ADA,))
    unsent = club.new_game(ADA, CY)

    if sign == "press":
        club.press(mail.actions["take-red-red"])
    elif sign == "reply":
        ingest(reply_to(mail, "say hello"), club.settings, club.now)
    else:
        club.signed_in(ADA)
    club.run_jobs()

    assert (state(club), club.inbox.one("turn", game=unsent).to) == ("good", ADA)


def test_a_scanner_that_opens_a_link_is_no_sign_of_life(club):
    report(club, mail := club.turn_mail(club.new_game()), "bounce", (ADA,))

    club.open(mail.actions["take-red-red"])
    club.run_jobs()

    assert state(club) == "unreachable"


def test_a_report_on_mail_to_an_old_address_says_nothing_of_the_new_one(club):
    mail = club.turn_mail(club.new_game())
    repairs.readdress(ADA, DI, club.now)

    assert (report(club, mail), state(club, DI)) == ("about another address", "good")


def test_a_complaint_stops_all_mail(club):
    report(club, club.turn_mail(game := club.new_game(turn_time="1h", on_timeout="forfeit")), "complaint")

    club.wait(minutes=61)

    assert (len(club.inbox.find(to=ADA)), first_turn(club, game)) == (1, "stand-in")


def test_word_of_a_sending_limit_holds_all_mail_but_one_player_can_do_that_once_a_day(club):
    first, second = (club.turn_mail(club.new_game()) for _ in range(2))

    report(club, first, "limit")
    held = club.new_game(CY, DI)
    assert (club.inbox.find(game=held), len(list(repairs.stuck_mail(club.now)))) == ([], 2)
    club.wait(minutes=1)
    report(club, second, "limit")

    assert [club.turn_mail(game).to for game in (held, club.new_game(DI, CY))] == [CY, DI]


@pytest.mark.parametrize(("policy", "last_calls", "left"), [("forfeit", 1, "forfeited"), ("stand-in", 0, None)])
def test_a_player_who_wants_no_last_calls_gets_one_only_where_they_could_forfeit(club, policy, last_calls, left):
    preferences.choose_mails(club.player(ADA), ["turns"])
    game = club.new_game(turn_time="1h", on_timeout=policy)

    club.wait(minutes=61)

    assert (len(club.inbox.find("last-call")), club.table(game).seats[0].left) == (last_calls, left)
    assert club.table(game).waits_for != 0
