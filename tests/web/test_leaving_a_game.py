"""What pages and mails say of a player who has resigned, is away or is erased."""

from splendor_pbem.services.accounts import personal_data, preferences
from tests.support.club import ADA, BO, CY, DI, resign


def test_the_bot_in_a_resigned_seat_is_not_called_by_the_players_name(club):
    game, ada = club.new_game(ADA, BO, CY), club.signed_in(ADA)
    for action in ("take-red-red", "take-blue-blue", "take-green-green"):
        club.play(game, action)

    resign(club, game, 0)

    own, public = ada.open(f"/games/{game}").text, club.open(f"/games/{game}").text
    assert ("Your turn" in own, "A bot is playing in your seat" in own) == (False, True)
    assert "You took 2 red" in own
    assert "A bot is playing in Ada’s seat" in public
    club.run_jobs()
    assert "The bot in your seat " in ada.open(f"/games/{game}").text
    assert "The bot in Ada’s seat " in club.turn_mail(game).text

    resign(club, game, 1)
    assert "Ada resigned, and so finishes behind those who stayed." in club.open(f"/games/{game}").text


def test_a_result_of_two_players_says_who_resigned(club):
    game = club.new_game()

    resign(club, game, 0)
    club.run_jobs()

    assert club.inbox.one("game-over", to=ADA)["Subject"].endswith("Bo won, since you resigned")
    assert club.inbox.one("game-over", to=BO)["Subject"].endswith("You won, since Ada resigned")
    assert "Bo won, since Ada resigned" in club.open(f"/games/{game}").text


def test_a_result_of_two_players_says_who_ran_out_of_time(club):
    club.new_game(turn_time="1h", on_timeout="forfeit")

    club.wait(hours=2)

    assert club.inbox.one("game-over", to=BO)["Subject"].endswith("You won, since Ada ran out of time")


def test_the_mail_that_takes_a_seat_has_its_own_subject_and_the_others_are_told_once(club):
    game = club.new_game(turn_time="1h")

    for _round in range(4):
        club.wait(minutes=0 if club.table(game).seats[0].away else 70)
        club.play(game)

    subjects = [mail["Subject"] for mail in club.inbox.find("timeout", to=ADA)]
    assert ["keeps your seat" in subject for subject in subjects] == [False, False, True]
    assert "A stand-in now plays for Ada" in club.inbox.one("notice", to=BO)["Subject"]


def test_head_to_head_keeps_erased_opponents_and_tells_namesakes_apart(club):
    games = [club.new_game(ADA, rival, name=name) for rival, name in ((BO, "Monday"), (CY, "Friday"), (DI, "Sunday"))]
    for game in games:
        resign(club, game, 1)
    preferences.set_profile(club.player(CY), "Bo", hints=True, takes_invitations=True)
    personal_data.erase(club.player(DI), club.now)

    page = club.signed_in(ADA).open("/results")

    rows = {" ".join(row.text(separator=" ").split()) for row in page.tree.css("tbody tr")}
    assert rows == {"Bo Player 2 in Monday 1 0 0", "Bo Player 2 in Friday 1 0 0", "Former players 1 0 0"}
    assert page.link("Player 2 in Friday").endswith(games[1])
