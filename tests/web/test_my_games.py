import json

from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.history import results
from splendor_pbem.services.lobby import host_games
from tests.support.club import ADA, BO, CY


def test_games_that_wait_for_me_come_first_by_deadline(any_club):
    club = any_club
    club.new_game(BO, ADA, name="Theirs", turn_time="1h")
    for name, turn_time in (("Clockless", "none"), ("Later", "3d"), ("Sooner", "1d")):
        club.new_game(name=name, turn_time=turn_time)

    text = club.signed_in(ADA).open("/").text

    assert sorted(["Theirs", "Clockless", "Later", "Sooner"], key=text.index) == [
        "Sooner",
        "Later",
        "Clockless",
        "Theirs",
    ]


def test_after_a_move_one_press_leads_to_my_next_waiting_game(club):
    first, second = club.new_game(), club.new_game(ADA, CY)
    ada = club.signed_in(ADA)

    after = ada.press(next(link for link in ada.open(f"/games/{first}").links if link.endswith("/take-red-red")))

    assert after.link("my next game").endswith(second)


def test_one_press_mails_all_my_waiting_turns_again(club):
    for players in ((ADA, BO), (ADA, CY), (BO, ADA)):
        club.new_game(*players)

    club.signed_in(ADA).press("/", "Email me")
    club.run_jobs()

    assert len(club.inbox.find("turn", to=ADA)) == 4


def test_talk_reaches_the_players_and_their_next_mail_as_text_and_no_spectator(any_club):
    club = any_club
    game, remark = club.new_game(), "<b>2D</b> is {{ mine }} שלום"
    before = json.loads(club.open(f"/games/{game}/version").html)
    club.press(club.turn_mail(game).board, "Say it", say="hello\0 all")
    assert json.loads(club.open(f"/games/{game}/version").html) != before

    club.press(club.turn_mail(game).actions["take-red-red"], say=remark)
    club.run_jobs()

    mail = club.turn_mail(game)
    assert f"Ada: “{remark}”" in mail.text
    assert "hello all" in mail.html
    assert "<b>2D" not in mail.html
    assert remark in club.open(mail.board).text
    assert "hello all" not in club.open(f"/games/{game}").text
    club.play(game)
    club.play(game)
    assert "hello all" not in club.turn_mail(game).text


def test_a_remark_that_is_too_long_plays_nothing_and_is_kept(club):
    game = club.new_game()

    page = club.press(club.turn_mail(game).actions["take-red-red"], say="a" * 301)

    assert (page.status, page.form()[1]["say"], club.table(game).turn) == (400, ["a" * 301], 1)


def test_much_talk_does_not_swell_the_mail_and_never_holds_back_a_move(club):
    game = club.new_game()
    mail = club.turn_mail(game)
    statuses = [club.post(f"{mail.board}/table/say", say='"' * 300).status for _ in range(61)]

    club.press(mail.actions["take-red-red"], say="one more")
    club.run_jobs()

    assert statuses[-1] == 429
    assert "one more" in club.turn_mail(game).text
    assert len(club.turn_mail(game).html) < len(mail.html) + 4000


def test_notes_are_for_their_owner_signed_in_alone(club):
    game = club.new_game()

    page = club.signed_in(ADA).press(f"/games/{game}", "Save notes", notes="go for </textarea>\r\nred")

    assert page.form("Save notes")[1]["notes"] == ["go for </textarea>\nred"]
    assert "go for" not in club.signed_in(BO).open(f"/games/{game}").html + club.open(club.turn_mail(game).board).html


def test_resigning_needs_a_tick(club):
    game, ada = club.new_game(), club.signed_in(ADA)

    assert ada.press(f"/games/{game}", "Resign").status == 400
    assert "Bo won" in ada.press(f"/games/{game}", "Resign", sure="yes").text


def test_hints_are_on_for_a_first_game_and_can_be_turned_off(club):
    assert "Hint:" in club.turn_mail(club.new_game()).text

    club.signed_in(ADA).press("/settings", "Save your name", hints=[])

    assert "Hint:" not in club.turn_mail(club.new_game()).text


def test_results_count_wins_head_to_head_and_rate_only_fresh_deals(any_club):
    club = any_club
    bo = club.signed_in(BO)
    fresh = [host_games.start_game(Setup((read_entrant(ADA), read_entrant(BO))), club.now) for _ in range(2)]
    for game in (*fresh, club.new_game()):
        bo.press(f"/games/{game}", "Resign", sure="yes")

    ada, theirs = results.results_of(club.player(ADA)), results.results_of(club.player(BO))

    assert (ada.won, ada.played, ada.rivalries) == (3, 3, (results.Rivalry("Bo", 3, 0, 0, None),))
    assert theirs.ratings[2] < theirs.ratings[1] < 1500 == ada.ratings[0] < ada.ratings[1] < ada.ratings[2]
    assert len(ada.ratings) == 3
    assert f"Your rating is {theirs.ratings[-1]}" in bo.open("/results").text
