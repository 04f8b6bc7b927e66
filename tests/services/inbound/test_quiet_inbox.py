"""Threads, receipts, the held turn mail, and one mail a day."""

from datetime import timedelta

from tests.support.club import ADA, BO, CY
from tests.support.replies import answer_to, deliver, fresh_mail, reply_to, say


def play_by_reply(club, game, turns):
    for _ in range(turns):
        mail = club.turn_mail(game)
        deliver(club, reply_to(mail, mail.text.partition("for example: ")[2].splitlines()[0]))


def test_each_game_is_one_thread_for_each_player(club):
    games = [club.new_game(), club.new_game()]
    for game in games:
        play_by_reply(club, game, 3)
        answer_to(club, club.turn_mail(game), "status")

    threads = {(mail.game, mail.to, mail["References"].split()[0]) for mail in club.inbox.mails}

    assert len(threads) == len({thread for *_, thread in threads}) == 4


def test_only_the_first_three_replies_and_interpreted_ones_get_a_receipt(club):
    game = club.new_game()
    play_by_reply(club, game, 10)
    receipts = club.inbox.find("receipt", to=ADA)
    assert ["From now on" in mail.text for mail in receipts] == [False, False, True]

    mails = say(club, club.turn_mail(club.new_game()), "take red bleu green")

    assert "We read “take red bleu green”" in mails[ADA, "receipt"].text


def test_a_turn_mail_waits_while_the_board_is_in_view_and_the_clock_with_it(any_club):
    club = any_club
    game, bo = club.new_game(turn_time="1h"), club.signed_in(BO)
    page = bo.open(f"/games/{game}")
    token = page.tree.css_first("form[data-watching] [name=csrf_token]").attributes["value"]
    assert bo.post(f"/games/{game}/watching", csrf_token=token).status == 204

    club.play(game)
    club.wait(minutes=3)
    assert (club.inbox.find("turn", to=BO), club.table(game).clock.deadline) == ([], None)
    club.wait(minutes=1)

    assert club.inbox.one("turn", to=BO).turn == 2
    assert club.table(game).clock.deadline >= club.now + timedelta(hours=1)


def test_one_mail_a_day_has_every_boards_links_and_the_clocks_wait_for_it(any_club):
    club = any_club
    games = [club.new_game(rival, ADA, name=name, turn_time="2h") for rival, name in ((BO, "Opal"), (CY, "Jade"))]
    club.signed_in(ADA).press("/settings", "Save your email settings", daily_at="08:00")
    before = len(club.inbox.find(to=ADA))
    for game in games:
        club.play(game, "take-red-red")

    club.wait(hours=20, minutes=1)

    [digest] = club.inbox.find(to=ADA)[before:]
    links = [link for link in digest.links if link.endswith("/take-blue-blue")]
    assert (digest.kind, digest.at.hour, len(links), len(digest.html.encode()) < 100_000) == ("digest", 8, 2, True)
    assert all(club.table(game).clock.deadline >= digest.at + timedelta(hours=2) for game in games)
    club.press(links[0])
    club.run_jobs()
    say(club, answer_to(club, digest, "take 2 green"), "yes")
    assert [club.table(game).turn for game in games] == [3, 3]


def test_the_days_mail_brings_the_news_and_not_daily_frees_what_waits(club):
    first, second = club.new_game(name="Opal"), club.new_game(CY, ADA, name="Jade")
    done = answer_to(club, club.turn_mail(first), "daily", "done")
    club.play(second)
    say(club, club.inbox.one("turn", to=CY), "holiday 3 days")
    club.wait(days=1)
    assert "Cy is on holiday" in club.inbox.one("digest").text
    club.press(club.inbox.one("turn", to=ADA).actions["take-red-red"])
    club.run_jobs()
    club.play(first)

    assert "your turn in 2 games" in say(club, done, "not daily")[ADA, "digest"].text


def test_a_last_call_in_the_days_mail_says_so_with_the_true_deadline(club):
    answer_to(club, club.turn_mail(club.new_game(name="Opal")), "daily", "done")
    game = club.new_game(ADA, CY, name="Jade", turn_time="2d", on_timeout="forfeit")
    while club.table(game).clock.stage != "warned":
        club.wait(hours=6)

    digest, deadline = club.inbox.find("digest")[-1], club.table(game).clock.deadline

    assert digest["Subject"].startswith("Last call")
    assert (
        f"Last call in Jade: move by {deadline:%A} {deadline.day} {deadline:%B, %H:%M} UTC, or you forfeit"
        in digest.text
    )


def test_a_reply_about_several_games_changes_only_those_that_it_names(club):
    opal, solo, over = (
        club.new_game(name="Opal"),
        club.new_game(ADA, "bot:easy", name="Solo"),
        club.new_game(name="Jade"),
    )
    say(club, answer_to(club, club.turn_mail(over), "resign"), "yes")
    club.play(opal)
    club.play(solo)
    [note] = deliver(club, fresh_mail(ADA, "hello"))
    for text in ("undo", "say good game", "nudge"):
        assert "Which game?" in answer_to(club, note, text).text

    mails = deliver(club, reply_to(note, "Hi!\nOpal: nudge\nSolo: reserve deck 1\nJade: rematch"))

    assert sorted(mail.kind for mail in mails) == ["done", "done", "help", "invite", "nudge"]
    assert club.table(solo).turn == 3


def test_an_undo_does_not_leave_a_rival_to_wait_for_the_next_days_mail(club):
    own = club.turn_mail(game := club.new_game())
    club.play(game, "take-red-red")
    answer_to(club, club.turn_mail(game), "daily", "done")

    undone = say(club, own, "undo")

    assert ((BO, "notice") in undone, (BO, "turn") in say(club, undone[ADA, "turn"], "take 2 blue")) == (True, True)
