"""Whole seasons, and what goes wrong in them."""

import csv
import io
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from splendor_pbem.services.accounts import personal_data
from splendor_pbem.services.core.actors import Member
from splendor_pbem.services.core.league_setup import LeagueSetup
from splendor_pbem.services.core.setup import read_entrant
from splendor_pbem.services.leagues import organising, reading
from splendor_pbem.services.leagues.sweep import sweep_leagues
from splendor_pbem.services.play import table_actions
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import answer_to, say

OLGA, EVE = "olga@example.org", "eve@example.org"


def start(club, *players, **options):
    setup = LeagueSetup(**{"name": "Winter Cup", "turn_seconds": None} | options)
    league = organising.organise_as_host(setup, list(map(read_entrant, players)), OLGA, club.now, starts=True)
    club.run_jobs()
    return league


def running(league):
    """Each running game's id, with its players."""
    tables = reading.whole_league(league)[1]
    return {
        each.game_id: [entry.address for entry in each.members] for each in tables if each.game_id and not each.outcome
    }


def points(league):
    return {entry.address: row.points for row, entry in reading.whole_league(league)[0].standings}


def status(league):
    return reading.view_of(league, None).status


def finish_round(club, league):
    """At each table, the later address resigns."""
    for game, players in running(league).items():
        table_actions.resign(Member(club.player(max(players)), game), club.now)
    club.run_jobs()


def confirmed(visitor, link, label, **typed):
    return visitor.press(visitor.press(link, label, **typed))


def test_a_round_robin_runs_itself_with_one_mail_a_round(any_club):
    club = any_club
    league = start(club, ADA, BO, CY, DI)
    for _ in range(3):
        assert (status(league), len(running(league))) == ("running", 2)
        finish_round(club, league)

    assert (status(league), points(league)) == ("over", {ADA: 9, BO: 6, CY: 3, DI: 0})
    subjects = [mail["Subject"].partition(": ")[2] for mail in club.inbox.find("league", to=BO)]
    assert subjects == ["Round 1 of 3 is over", "Round 2 of 3 is over", "The final table"]
    assert "Ada wins the league. You are in place 2 of 4" in club.inbox.find("league", to=BO)[-1].text
    assert (len(club.inbox.find("league", to=OLGA)), club.differences()) == (3, [])


def test_sweeps_at_once_open_each_table_once_and_several_rounds_can_be_open(any_club):
    club = any_club
    entrants = list(map(read_entrant, (ADA, BO, CY, DI)))
    league = organising.organise_as_host(LeagueSetup("Cup", at_once=2), entrants, None, club.now, starts=True)

    def sweep(_):
        with club.app.app_context():
            sweep_leagues(club.now)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(sweep, range(3)))
    club.run_jobs()

    assert len(running(league)) == len(club.inbox.find("turn")) == 4


def test_members_accept_once_by_link_or_reply_and_it_starts_when_all_have_answered(make_club):
    club = make_club(reply_address="play@example.org")
    olga = club.signed_in(OLGA, "Olga")
    page = olga.press("/leagues/new", name="Winter Cup", people=f"{ADA}, {BO}\n{CY}; {DI}", plays=[])
    club.run_jobs()
    ada, bo, cy, _ = (club.inbox.one("invite", to=each) for each in (ADA, BO, CY, DI))

    club.press(ada.links[0], "Accept")
    answer_to(club, bo, "yes", "done")
    answer_to(club, cy, "no", "done")
    club.wait(days=6)
    assert (len(club.inbox.find("invite", to=DI)), club.inbox.find("turn")) == (2, [])
    club.wait(days=2)

    league = page.url.rpartition("/")[2]
    assert points(league) == {ADA: 0, BO: 0}
    assert "Round 1 of 1 is being played" in answer_to(club, bo, "status").text
    assert "can no longer be answered" in answer_to(club, cy, "yes").text
    assert "@" not in club.open(f"{page.url}/members").text


def test_people_join_by_a_link_and_the_organiser_starts(club):
    olga = club.signed_in(OLGA, "Olga")
    page = olga.press("/leagues/new", name="Cup", has_link="yes")
    link = re.search(r"/leagues/join/\w+", page.html)[0]
    assert "At least 2" in confirmed(olga, page.url, "Start the league").text
    club.signed_in(BO).press(link, name="Bo")
    club.wait(days=8)
    assert club.inbox.find("turn") == []

    confirmed(olga, page.url, "Start the league")
    club.run_jobs()

    assert len(club.inbox.find("turn")) == 1
    assert "already started" in club.signed_in(CY).open(link).text


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ({"people": ""}, "at least 2"),
        ({"people": f"{BO}, {CY}, {BO.upper()}"}, BO),
        ({"table_size": "5"}, "2, 3 or 4"),
        ({"table_size": "4"}, "at least 4"),
        ({"rounds": "201"}, "from 1 to 200 rounds"),
        ({"at_once": "0"}, "From 1 to 10"),
        ({"name": " "}, "a name"),
        ({"people": " ".join(f"p{n}@example.org" for n in range(31))}, "up to 30 people a day"),
        ({"people": " ".join(f"p{n}@example.org" for n in range(201))}, "up to 200 members"),
    ],
)
def test_a_league_that_cannot_be_says_why_and_mails_nobody(club, typed, said):
    page = club.signed_in(OLGA, "Olga").press("/leagues/new", **{"name": "Cup", "people": f"{BO} {CY}"} | typed)
    club.run_jobs()

    assert (page.status, club.inbox.find("invite"), reading.all_leagues()) == (400, [], [])
    assert said in page.tree.css_first(".error").text()


def test_leagues_count_against_the_limit_on_invitations(club):
    olga = club.signed_in(OLGA, "Olga")
    lists = [" ".join(f"{letter}{n}@example.org" for n in range(16)) for letter in "ab"]

    assert [olga.press("/leagues/new", name="Cup", people=each).status for each in lists] == [200, 429]


@pytest.mark.parametrize("how", ["withdraws", "erases"])
def test_whoever_leaves_loses_the_rest_and_holds_up_nothing(any_club, how):
    club = any_club
    league = start(club, ADA, BO, CY, DI)
    if how == "withdraws":
        confirmed(club.signed_in(ADA), f"/leagues/{league}/members", "Leave the league")
    else:
        personal_data.erase(club.player(ADA), club.now)
    club.run_jobs()

    for _ in range(3):
        assert len(running(league)) == 1
        finish_round(club, league)

    assert (status(league), list(points(league).values())) == ("over", [9, 6, 3, 0])
    assert ("Ada" in club.dump()) == (how == "withdraws")


def test_a_replacement_takes_over_and_the_next_table_waits_for_the_answer(club):
    league = start(club, ADA, BO, rounds=2)
    olga = club.signed_in(OLGA)

    confirmed(olga, f"/leagues/{league}/members", "Replace", address=EVE)
    club.run_jobs()
    assert ("no longer in the league" in club.inbox.find("league", to=ADA)[0].text, running(league)) == (True, {})
    club.press(club.inbox.one("invite", to=EVE).links[0], "Accept")
    club.run_jobs()

    assert [sorted(players) for players in running(league).values()] == [[BO, EVE]]
    assert points(league) == {BO: 3, EVE: 0}


def test_a_season_in_which_everyone_is_silent_ends_though_it_has_no_clock(club):
    league = start(club, ADA, BO)

    club.wait(days=45)

    assert (status(league), points(league)) == ("over", {ADA: 0, BO: 0})


@pytest.mark.slow
def test_the_stand_ins_win_earns_its_player_nothing(club):
    league = start(club, ADA, BO, turn_seconds=3600)
    [(game, (absent, present))] = running(league).items()
    while not (table := club.table(game)).ending:
        if table.waits_for == 1:
            mail = club.turn_mail(game)
            club.play(game, next(name for name in mail.actions if not name.startswith("buy")))
        else:
            club.wait(hours=1)

    assert (club.record(game)["result"]["winners"], points(league)) == ([0], {present: 3, absent: 0})
    assert "absent" in club.open(f"/leagues/{league}/rounds/1").text


def test_one_missed_turn_costs_nothing_when_the_rival_resigns(club):
    league = start(club, ADA, BO, turn_seconds=3600)
    [(game, (late, rival))] = running(league).items()
    club.wait(minutes=61)

    table_actions.resign(Member(club.player(rival), game), club.now)
    club.run_jobs()

    assert points(league) == {late: 3, rival: 0}


def test_a_replacement_is_not_named_before_accepting_and_the_organiser_hears_of_a_no(club):
    league = start(club, ADA, BO, CY, DI, at_once=1)
    confirmed(club.signed_in(OLGA), f"/leagues/{league}/members", "Replace", address=EVE)
    club.run_jobs()
    pages = [club.open(f"/leagues/{league}{path}").text for path in ("", "/rounds/1")]
    assert ("Eve" in "".join(pages), "Ada" in pages[1] and "Bo" in pages[1]) == (False, True)

    club.press(club.inbox.one("invite", to=EVE).links[0], "Decline")
    club.run_jobs()

    assert any("won’t be playing" in mail.text for mail in club.inbox.find("league", to=OLGA))
    assert status(league) == "running"


def test_too_few_acceptances_are_told_once_and_a_cancelled_season_can_be_set_up_again(club):
    league, olga = start(club, ADA, BO), club.signed_in(OLGA)
    finish_round(club, league)
    olga.press(f"/leagues/{league}", "Next season")

    club.wait(days=31)

    assert sum("Too few" in mail.text for mail in club.inbox.find("league", to=OLGA)) == 1
    assert "Next season" in olga.open(f"/leagues/{league}").text


def test_a_league_that_ends_in_its_first_round_crowns_no_bye(club):
    organising.end(None, start(club, ADA, BO, CY), club.now)
    club.run_jobs()

    assert "nobody earned a point" in club.inbox.one("league", to=ADA).text


def test_a_bye_counts_when_its_round_ends(club):
    league, totals = start(club, ADA, BO, CY), []
    for _ in range(3):
        totals.append(sum(points(league).values()))
        finish_round(club, league)

    assert [*totals, sum(points(league).values())] == [0, 4.5, 9, 13.5]


def test_the_schedule_marks_a_member_who_has_withdrawn(club):
    league = start(club, ADA, BO, CY, DI)
    confirmed(club.signed_in(BO), f"/leagues/{league}/members", "Leave")

    assert club.open(f"/leagues/{league}/rounds/3").tree.css_first("th:has(.badge)").text() == "Bo withdrawn"


def test_the_organiser_rules_on_a_table_and_can_go_by_the_game_again(club):
    league, olga = start(club, ADA, BO, rounds=2), club.signed_in(OLGA)
    finish_round(club, league)
    [game], page = running(league), f"/leagues/{league}/rounds"

    confirmed(olga, f"{page}/2", "Rule", ruling="draw")
    confirmed(olga, f"{page}/1", "Rule", ruling="void")
    club.run_jobs()
    assert (status(league), club.table(game).status, points(league)) == ("over", "over", {ADA: 1.5, BO: 1.5})

    confirmed(olga, f"{page}/1", "Rule", ruling="played")
    assert points(league) == {ADA: 4.5, BO: 1.5}


def test_a_league_is_ended_early_and_the_next_season_asks_the_same_members(club):
    league, olga = start(club, ADA, BO, CY, DI), club.signed_in(OLGA)
    finish_round(club, league)
    games = running(league)

    over = confirmed(olga, f"/leagues/{league}/members", "End the league")
    season = olga.press(over, "Next season")
    club.run_jobs()

    assert ({club.table(game).status for game in games}, sum(points(league).values())) == ({"over"}, 6)
    assert "Winter Cup, season 2" in season.text
    assert sorted(mail.to for mail in club.inbox.find("invite")) == [ADA, BO, CY, DI]


def test_only_the_organiser_changes_a_league(club):
    league, ada = start(club, ADA, BO), club.signed_in(ADA)
    token = ada.open("/settings").form("Sign out")[1]["csrf_token"]
    fields = {"csrf_token": token, "member": "1", "fixture": "1", "ruling": "draw", "people": CY}

    paths = ("invite", "start", "end", "members", "rounds/1", "next-season")
    assert {ada.post(f"/leagues/{league}/{path}", **fields).status for path in paths} == {403}


def test_names_stay_text_in_the_spreadsheet_and_the_cross_table_links_each_game(club):
    league = start(club, f'"=1+1" <{ADA}>', f'"Zoë, 3rd" <{BO}>')
    [game] = running(league)
    finish_round(club, league)

    rows = list(csv.reader(io.StringIO(club.open(f"/leagues/{league}/standings.csv").html)))

    assert [row[:3] for row in rows] == [
        ["\ufeffPlace", "Player", "Points"],
        ["1", "'=1+1", "3"],
        ["2", "Zoë, 3rd", "0"],
    ]
    assert club.open(f"/leagues/{league}/cross-table").html.count(f"/games/{game}/replay") == 2


def test_an_organiser_need_not_play_in_a_single_game(make_club):
    club = make_club(reply_address="play@example.org")
    olga = club.signed_in(OLGA, "Olga")
    olga.press("/new", people=f"{ADA}, {BO}, {CY}", order="watch", name="Opal")
    club.run_jobs()
    for address in (ADA, BO):
        say(club, club.inbox.one("invite", to=address), "yes")
    news = say(club, club.inbox.one("invite", to=CY), "no")[OLGA, "lobby"]

    olga.press(news.links[0], "Start without", sure="yes")

    assert (len(club.table(news.game).seats), "Opal" in olga.open("/").text) == (2, True)
