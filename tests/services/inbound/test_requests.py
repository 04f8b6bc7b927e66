"""What can be done by reply besides a move."""

import re
from datetime import timedelta

import pytest

from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.lobby import host_games
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import answer_to, deliver, fresh_mail, say


@pytest.fixture
def waiting(club):
    """A game in which Ada has moved, and the mail of her turn."""
    mail = club.turn_mail(game := club.new_game(turn_time="2d"))
    club.play(game, "take-red-red")
    return game, mail


def invited(club, *addresses):
    game = host_games.invite_all(Setup(tuple(map(read_entrant, addresses))), club.now)
    club.run_jobs()
    return game, [club.inbox.one("invite", to=address) for address in addresses]


def test_yes_accepts_an_invitation_with_no_name(any_club):
    club = any_club
    game, (ada, bo) = invited(club, ADA, BO)

    answer_to(club, ada, "yes", "done")

    assert set(say(club, bo, "Yes!")) == {(ADA, "turn"), (BO, "notice")}
    assert "before your first turn" in answer_to(club, ada, "take 2 red").text
    assert club.table(game).turn == 1


def test_no_declines_and_a_player_who_has_accepted_is_asked_first(club):
    _, (ada, bo) = invited(club, ADA, BO)
    answer_to(club, ada, "yes", "done")
    assert "not started" in answer_to(club, ada, "take 2 red").text
    assert "cancel the game" in answer_to(club, ada, "no").text

    assert set(say(club, bo, "no")) == {(ADA, "lobby"), (BO, "done")}


def test_board_shows_a_waiting_player_the_whole_market_and_no_move(club, waiting):
    board = answer_to(club, waiting[1], "board", "board")

    assert (len(set(re.findall(r"\b[123][A-D]\b", board.text))), board.actions) == (12, {})


@pytest.mark.parametrize(
    ("text", "said"),
    [("status", "Points: Ada 0"), ("help", "plan buy 1c"), ("rules", "15 points"), ("hint", "A hint")],
)
def test_a_question_to_us_is_answered_for_either_player(club, waiting, text, said):
    for mail in (waiting[1], club.turn_mail(waiting[0])):
        assert said in answer_to(club, mail, text).text


def test_a_plan_is_set_described_and_played(club, waiting):
    game, mail = waiting
    card = club.position(game).row(2)[1]

    assert "reserve 2B (" in answer_to(club, mail, "plan buy 3a, else reserve 2b", "done").text
    club.play(game, "take-blue-blue")

    assert club.record(game)["turns"][2]["move"] == {"reserve": card.id}


def test_a_plan_from_an_older_mail_or_for_a_card_that_has_come_since_is_asked_about(club):
    old = club.turn_mail(game := club.new_game())
    club.play(game, f"reserve-{club.position(game).row(1)[0].id}")
    answer_to(club, old, "plan reserve 1a")
    for _ in range(2):
        club.play(game, "reserve-deck-1")

    answer_to(club, answer_to(club, old, "plan take 2 black"), "yes", "done")
    club.play(game, "reserve-deck-1")

    assert club.record(game)["turns"][4]["move"] == {"take": ["black", "black"]}


def test_the_same_holiday_said_again_costs_no_more_days_and_one_beside_a_move_is_taken(club):
    mail = club.turn_mail(game := club.new_game())

    say(club, mail, "take 2 red\n\nholiday 10 days")
    answer_to(club, mail, "holiday 10 days", "done")

    assert (club.table(game).turn, "20 days" in answer_to(club, mail, "holiday").text) == (2, True)


def test_yes_with_a_remark_accepts_and_a_friends_reply_to_all_starts_no_second_game(club):
    club.new_game()
    _, (_, cy) = invited(club, DI, CY)
    assert "not passed on" in answer_to(club, cy, "yes\nsay looking forward to it", "done").text

    [answer] = deliver(club, fresh_mail(BO, "Count me in!", Subject="Re: new game", Cc=ADA))

    assert "changed nothing" in answer.text


def test_a_plan_can_be_dropped_and_none_is_made_on_ones_own_turn(club, waiting):
    game, mail = waiting
    answer_to(club, mail, "plan reserve 2b", "done")
    answer_to(club, mail, "cancel plan", "done")
    assert "no plan was saved" in answer_to(club, club.turn_mail(game), "plan reserve 2b").text

    club.play(game, "take-blue-blue")

    assert club.table(game).turn == 3


def test_a_waiting_player_nudges_once_and_gives_more_time(club, waiting):
    game, mail = waiting
    deadline = club.table(game).clock.deadline

    assert set(say(club, mail, "nudge")) == {(ADA, "done"), (BO, "nudge")}
    assert "already sent a nudge" in answer_to(club, mail, "nudge").text
    assert "Only another player" in answer_to(club, club.turn_mail(game), "more time").text
    assert set(say(club, mail, "more time")) == {(ADA, "done"), (BO, "notice")}
    assert club.table(game).clock.deadline > deadline


def test_a_holiday_stops_the_clock_until_back(club, waiting):
    mail = club.turn_mail(game := waiting[0])

    assert set(say(club, mail, "holiday 10 days")) == {(BO, "done"), (ADA, "notice")}
    assert club.table(game).clock.stopped_until == club.now + timedelta(days=10)
    say(club, mail, "back")
    assert club.table(game).clock.stopped_until is None


def test_back_takes_a_seat_from_the_stand_in(club):
    game = club.new_game(ADA, "bot:easy", turn_time="1h")
    club.wait(hours=8)
    assert club.table(game).seats[0].away

    say(club, club.inbox.find("timeout")[-1], "back")

    assert not club.table(game).seats[0].away


def test_stop_is_answered_and_start_brings_the_waiting_turn(club, waiting):
    game, mail = waiting
    stopped = answer_to(club, mail, "stop", "done")
    club.play(game)
    assert club.inbox.find("turn", turn=3) == []

    assert say(club, stopped, "start")[ADA, "turn"].turn == 3


def test_last_words_reach_the_others_and_a_rematch_invites_them(any_club):
    club = any_club
    over = say(club, answer_to(club, club.turn_mail(club.new_game()), "resign"), "yes")

    word = say(club, over[ADA, "game-over"], "say Bravo, <b>maestro</b>")[BO, "talk"]
    invitation = say(club, word, "rematch")[ADA, "invite"]

    assert ("Bravo, <b>maestro</b>" in word.text, "<b>maestro" in word.html) == (True, False)
    assert (BO, "turn") in say(club, invitation, "yes")


def test_new_game_mails_nobody_else_until_yes(any_club):
    club = any_club
    club.new_game()
    raw = fresh_mail(ADA, f"new game\n{DI}", To=f"play@example.org, Cy Young <{CY}>", Cc=f"{ADA}, games@example.org")

    [question] = deliver(club, raw)
    mails = say(club, question, "yes")

    assert (question.to, set(mails)) == (ADA, {(ADA, "done"), (CY, "invite"), (DI, "invite")})
    assert "Cy Young" in mails[DI, "invite"].text
    answer_to(club, question, "yes")


def test_an_organiser_starts_without_one_who_declined(club):
    club.new_game()
    [question] = deliver(club, fresh_mail(ADA, "", Subject="New game", Cc=f"{CY}, {DI}"))
    mails = say(club, question, "yes")
    say(club, mails[CY, "invite"], "yes")
    assert "Only its organiser" in answer_to(club, mails[CY, "invite"], "start").text
    news = say(club, mails[DI, "invite"], "no")[ADA, "lobby"]

    say(club, answer_to(club, news, "start"), "yes")

    assert len(club.table(news.game).seats) == 2
    assert "gone on without you" in answer_to(club, mails[DI, "invite"], "yes").text


@pytest.mark.parametrize(
    ("settings", "friends", "said"),
    [({"organisers": BO}, CY, "invite"), ({}, ADA, "one to three friends"), ({}, f"{BO},{CY},{DI},e@example.org", "5")],
)
def test_a_new_game_that_cannot_be_says_why(make_club, settings, friends, said):
    club = make_club(reply_address="play@example.org", **settings)
    club.new_game()

    [answer] = deliver(club, fresh_mail(ADA, "new game", Cc=friends))

    assert ("changed nothing" in answer.text, said in answer.text) == (True, True)


def test_forged_mails_with_no_key_bring_the_real_player_one_answer_and_one_question_a_day(any_club):
    club = any_club
    game = club.new_game()

    def forge():
        texts = ("take 2 red", "resign", "stop", "new game", "yes") * 2
        return [mail.to for text in texts for mail in deliver(club, fresh_mail(ADA, text, Cc=CY))]

    assert forge() == [ADA, ADA]
    club.wait(hours=23)
    assert forge() == []
    club.wait(hours=2)
    assert forge() == [ADA, ADA]
    assert (club.table(game).turn, club.table(game).status) == (1, "running")


@pytest.mark.parametrize(
    ("settings", "sender", "headers"),
    [
        ({}, CY, {}),
        ({}, ADA, {"To": "somebody@example.org"}),
        ({}, ADA, {"Auto_Submitted": "auto-replied"}),
        ({"shared_mailbox": True}, ADA, {}),
    ],
)
def test_strangers_robots_and_the_hosts_own_mail_get_nothing(make_club, settings, sender, headers):
    club = make_club(reply_address="play@example.org", **settings)
    club.new_game()

    assert deliver(club, fresh_mail(sender, "new game", Cc=DI, **headers)) == []


def test_a_move_in_reply_to_a_mail_about_no_game_is_proposed_for_the_game_that_is_meant(club):
    game = club.new_game(name="Ruby")
    [note] = deliver(club, fresh_mail(ADA, "take 2 red"))
    assert answer_to(club, note, "take 2 red").game == game
    other = club.new_game(ADA, CY, name="Ruby Tuesday")
    assert "Which game?" in answer_to(club, note, "take 2 red").text

    say(club, answer_to(club, note, "ruby tuesday: take 2 blue"), "yes")

    assert (club.table(game).turn, club.table(other).turn) == (1, 2)
