import pytest

from splendor_pbem.services.core.setup import Setup, read_entrant
from splendor_pbem.services.lobby import host_games
from tests.support.club import ADA, BO, CY, DI


def organise(club, ada, **form):
    page = ada.press("/new", "Set up", **{"order": "first", **form})
    club.run_jobs()
    return page


def answer(club, address, label="Accept", **typed):
    page = club.visitor().press(club.inbox.find("invite", to=address)[-1].links[0], label, **typed)
    club.run_jobs()
    return page


def game_of(page):
    return page.url.rpartition("/")[2]


def test_invitees_accept_from_the_mail_with_a_name_and_the_game_starts(any_club):
    club = any_club
    ada = club.signed_in(ADA)
    game = game_of(organise(club, ada, own_name="Ada W", people=f"{BO}; {CY}; {ADA}", bots="1", turn_time="1d"))
    assert "Be the first to reach 15 points" in club.inbox.one("invite", to=BO).text
    club.open(club.inbox.one("invite", to=CY).links[0])

    answer(club, BO, name="博", zone="Asia/Tokyo")
    assert club.inbox.find("turn") == []
    answer(club, CY)

    assert club.record(game)["names"] == ["Ada W", "博", "Cy", "Medium Bot"]
    assert "/rules" in club.inbox.one("turn", to=ADA).text
    club.play(game)
    assert "Tokyo time" in club.turn_mail(game).text
    assert club.differences() == []


@pytest.mark.parametrize("people", [f"Bo <{BO}>, Al <{BO}>", f"{BO}, Al <{ADA}>"])
def test_a_second_person_at_one_address_is_refused_by_name(club, people):
    page = organise(club, club.signed_in(ADA, "Ada W"), people=people)

    assert (page.status, "and “Al” both have the address" in page.text) == (400, True)


def test_columns_are_read_and_the_organiser_may_be_among_them(club):
    people = f"{ADA}\tAda White\n{BO}\tRobert\n{CY}\t{'Cyril ' * 9}"

    page = organise(club, club.signed_in(ADA, "Ada W"), people=people)

    assert ("Robert" in page.text, "Cyril Cyr…" in page.text) == (True, True)
    assert [mail.to for mail in club.inbox.find("invite")] == [BO, CY]


def test_a_pending_invitation_follows_a_change_of_address(club):
    organise(club, club.signed_in(ADA), people=BO)
    old, bo = club.inbox.one("invite", to=BO).links[0], club.signed_in(BO, "Bo")
    bo.press("/settings", "confirmation", address=CY)
    club.run_jobs()

    bo.press(club.inbox.one("confirm-address").links[0])
    club.run_jobs()

    assert "If you have changed your address, use the newest email there" in club.open(old).text
    club.press(club.inbox.one("invite", to=CY).links[0], "Accept")
    club.run_jobs()
    assert club.inbox.one("turn").to == ADA


def test_a_refused_new_game_keeps_what_was_typed(club):
    page = organise(club, club.signed_in(ADA), people="bo@example.org, cy", name="Sunday", turn_time="7d")

    fields = page.form("Set up")[1]
    assert (page.status, "“cy” is not an email address" in page.text) == (400, True)
    assert (fields["people"], fields["name"], fields["turn_time"]) == (["bo@example.org, cy"], ["Sunday"], ["7d"])


def test_the_organiser_is_told_of_a_bounce_and_fixes_the_address(any_club):
    club = any_club
    club.inbox.refusing[BO] = "550 5.1.1 No such user"
    ada = club.signed_in(ADA)
    lobby = organise(club, ada, people=BO).url
    assert "bounced" in club.inbox.one("lobby", to=ADA)["Subject"]
    assert "email bounced" in ada.open(lobby).text
    assert BO not in club.open(lobby).html

    ada.press(lobby, "Invite this address", address=CY)
    club.run_jobs()
    answer(club, CY)

    assert club.inbox.one("turn").to == ADA


def test_after_a_decline_the_organiser_can_seat_a_bot_or_start_without_the_others(any_club):
    club = any_club
    ada = club.signed_in(ADA)
    page = organise(club, ada, people=f"{BO} {CY} {DI}")
    answer(club, BO, "Decline")
    answer(club, DI)
    late = club.open(club.inbox.one("invite", to=CY).links[0])
    assert "won’t be playing" in club.inbox.one("lobby")["Subject"]

    ada.press(page.url, "Add the bot")
    ada.press(page.url, "Move up Di")
    ada.press(ada.press(page.url, "Start without"), "Start")

    assert club.record(game_of(page))["names"] == ["Ada", "Medium Bot", "Di"]
    assert "no longer open" in club.press(late, "Accept").text


def test_only_the_organiser_changes_the_seats_and_cancelling_tells_those_who_accepted(club):
    ada, bo = club.signed_in(ADA), club.signed_in(BO)
    lobby = organise(club, ada, people=f"{BO} {CY}").url
    answer(club, BO)
    token = bo.open("/settings").form()[1]["csrf_token"]
    assert bo.post(f"{lobby}/seats", change="cancel", csrf_token=token).status == 403
    for change in ("address", "bot", "unknown"):
        assert bo.post(f"{lobby}/seats", change=change, seat="1", csrf_token=token).status == 403

    ada.press(ada.press(lobby, "Cancel the game"), "Cancel")
    club.run_jobs()

    assert "cancelled" in club.inbox.one("lobby", to=BO).text
    assert "cancelled" in club.open(club.inbox.one("invite", to=CY).links[0]).text


def test_an_unanswered_invitation_gets_one_reminder_then_expires(any_club):
    club = any_club
    lobby = organise(club, club.signed_in(ADA), people=BO).url

    club.wait(days=8)

    assert [mail.at.day for mail in club.inbox.find("invite")] == [3, 6]
    assert "didn’t answer" in club.inbox.one("lobby", to=ADA)["Subject"]
    assert "expired" in club.open(club.inbox.find("invite")[0].links[0]).text
    club.wait(days=31)
    assert "cancelled" in club.open(lobby).text


def test_a_game_from_the_command_line_is_cancelled_when_somebody_declines(club):
    host_games.invite_all(Setup((read_entrant(ADA), read_entrant(BO))), club.now)
    club.run_jobs()
    answer(club, ADA)

    answer(club, BO, "Decline")

    assert "cancelled" in club.inbox.one("lobby", to=ADA).text


def test_a_shared_link_seats_the_first_to_come(any_club):
    club = any_club
    page = organise(club, club.signed_in(ADA), open_seats="1")
    link = page.tree.css_first("#join").attributes["value"]
    bo, cy = club.visitor(), club.signed_in(CY)
    bo.press(link, "sign-in", email=BO)
    club.run_jobs()
    too_late = cy.open(link)

    bo.press(bo.press(club.inbox.one("sign-in", to=BO).links[0]), "Take a seat", name="Bo")

    assert club.record(game_of(page))["names"] == ["Ada", "Bo"]
    assert "Every seat is taken" in cy.press(too_late, "Take a seat").text


def test_never_invite_me_again_holds(club):
    ada = club.signed_in(ADA)
    organise(club, ada, people=BO)
    answer(club, BO, "Never invite")

    page = organise(club, ada, people=BO)

    assert "declined" in page.text
    assert len(club.inbox.find(to=BO)) == 1


@pytest.mark.slow
def test_invitations_are_limited_by_recipient_and_by_sender(club):
    ada = club.signed_in(ADA)

    same = [organise(club, ada, people=BO).status for _ in range(7)]
    others = [organise(club, ada, people=f"p{number}@example.org").status for number in range(25)]

    assert (same.count(429), others.count(429)) == (1, 1)
    assert len(club.inbox.find("invite")) == 30


@pytest.mark.slow
def test_only_organisers_invite_and_anyone_can_practise(make_club):
    club = make_club(organisers="ada@example.org, @example.net")

    allowed = [organise(club, club.signed_in(who), people=CY, bots="0").status for who in (ADA, "x@example.net", BO)]

    assert allowed == [200, 200, 403]
    assert "Your turn" in club.signed_in(BO).press("/", "Practise").text


def test_an_invitation_does_not_reveal_the_name_behind_an_address(club):
    club.signed_in(BO, "Secret Name")

    assert "Secret Name" not in organise(club, club.signed_in(ADA), people=BO).html


@pytest.mark.slow
def test_a_rematch_rotates_the_seats_and_the_second_to_ask_joins_it(any_club):
    club = any_club
    game = club.new_game(ADA, BO, "bot:medium")
    ada, bo = club.signed_in(ADA), club.signed_in(BO)
    club.play_out(game)
    assert "Bo" in ada.open("/new").text

    first = ada.press(f"/games/{game}", "rematch")
    assert BO not in first.html
    second = bo.press(f"/games/{game}", "Join the rematch")

    assert first.url == second.url
    assert club.record(game_of(first))["names"] == ["Bo", "Medium Bot", "Ada"]


def test_a_double_press_makes_one_game_and_one_invitation(any_club):
    club = any_club
    ada = club.signed_in(ADA)
    form = ada.open("/new")

    first, second = (ada.press(form, "Set up", people=BO) for _ in range(2))
    again = ada.press(first, "Send again")
    club.run_jobs()

    assert (first.url, len(club.inbox.find("invite"))) == (second.url, 1)
    assert "last ten minutes" in again.text


def test_somebody_who_joined_can_be_unseated_and_their_link_then_fails(club):
    ada, bo = club.signed_in(ADA), club.signed_in(BO)
    page = organise(club, ada, open_seats="2")
    link = page.tree.css_first("#join").attributes["value"]
    bo.press(link, "Take a seat", name="Bo")

    after = ada.press(page.url, "Share the seat", sure="yes")

    assert bo.open(link).status == 404
    assert bo.open(after.tree.css_first("#join").attributes["value"]).status == 200


def test_an_address_that_once_bounced_is_tried_again_by_a_new_invitation(club):
    ada = club.signed_in(ADA)
    club.inbox.refusing[BO] = "550 5.1.1 No such user"
    organise(club, ada, people=BO)
    club.inbox.refusing.clear()

    page = organise(club, ada, people=BO)

    assert club.inbox.one("invite", to=BO).game == game_of(page)


def test_an_invitation_to_ones_new_address_moves_to_ones_account(any_club):
    club = any_club
    organise(club, club.signed_in(ADA), people=CY)
    bo = club.signed_in(BO)
    bo.press("/settings", "confirmation", address=CY)
    club.run_jobs()

    bo.press(club.inbox.one("confirm-address").links[0])

    assert "you are invited" in bo.open("/").text


def test_an_invitee_who_never_answered_is_forgotten(any_club):
    club = any_club
    ada = club.signed_in(ADA)
    ada.press(organise(club, ada, people=CY), "Cancel the game", sure="yes")

    club.wait(days=8)

    assert CY not in club.dump()
