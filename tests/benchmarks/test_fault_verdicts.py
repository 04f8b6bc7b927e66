"""The fault run's verdicts on undos, questions, the API and the league."""

from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks.fault_run.invariants import counts, verdict
from benchmarks.fault_run.results import (
    ANSWER,
    QUESTION,
    UNDO,
    AcceptedMail,
    Fault,
    LeagueTable,
    LoggedEvent,
    Request,
    RunResult,
    StoredGame,
    StoredLeague,
)

ADA, BO = "ada@example.org", "bo@example.org"


def a_mail(kind, turn, to, at, undos):
    return AcceptedMail(at, to, kind, "game", turn, f"<{kind}.{at}>", [], undos=undos)


def a_post(turn, sender, action, status, at, undos, **more):
    return Request("game", turn, sender, action, {}, status, at - 1, at + 1, undos=undos, **more)


def a_move(at, seat, deck):
    return LoggedEvent("moved", at, {"seat": seat, "move": {"reserve_deck": deck}, "by": "player"})


def a_warning(at, deadline):
    return LoggedEvent("warned", at, {"deadline": datetime.fromtimestamp(deadline, UTC).isoformat()})


@pytest.fixture
def run():
    """A league of one game. Ada moves by the API, takes that back by link, and moves again by answering a question.

    Bo moves with 60 of his 100 seconds left, takes that back by reply, and forfeits when they have passed.
    """
    events = [
        LoggedEvent("started", 0, {"turn_seconds": 100}),
        a_move(20, 0, deck=1),
        LoggedEvent("undone", 23, {"seat": 0, "turn": 1}),
        a_warning(24, 30),
        a_move(50, 0, deck=2),
        a_move(100, 1, deck=3),
        LoggedEvent("undone", 103, {"seat": 1, "turn": 2}),
        a_warning(140, 170),
        LoggedEvent("timed-out", 170, {"seat": 1}),
        LoggedEvent("left", 170, {"seat": 1, "why": "forfeited"}),
        LoggedEvent("ended", 170, {}),
    ]
    mails = [
        a_mail("turn", 1, ADA, 1, undos=0),
        a_mail("turn", 1, ADA, 24, undos=1),
        a_mail("help", 1, ADA, 45, undos=0)._replace(is_question=True, proposal="reserve deck 2"),
        a_mail("turn", 2, BO, 60, undos=1),
        a_mail("turn", 2, BO, 110, undos=2),
        a_mail("last-call", 2, BO, 140, undos=2),
        *(AcceptedMail(180, to, "league", "", 0, f"<{to}>", [], is_final_table=True) for to in (ADA, BO)),
    ]
    proposed = "answered with a help mail: proposal"
    requests = [
        a_post(1, ADA, "reserve-deck-1", 503, 12, undos=0, by_api=True),
        a_post(1, ADA, "reserve-deck-1", 200, 20, undos=0, by_api=True),
        a_post(1, ADA, UNDO, 303, 23, undos=0, kind=UNDO),
        a_post(1, ADA, "reserve-deck-2", 200, 42, undos=1, kind=QUESTION, reply_id="<1>", answer=proposed),
        a_post(1, ADA, "reserve-deck-2", 200, 50, undos=1, kind=ANSWER, reply_id="<2>", answer="played"),
        a_post(2, BO, "reserve-deck-3", 303, 100, undos=1),
        a_post(2, BO, UNDO, 200, 103, undos=1, kind=UNDO, reply_id="<3>", answer="undone"),
    ]
    league = StoredLeague("over", 1, [ADA, BO], [LeagueTable(1, [ADA, BO], "game")], {"game": 1})
    games, faults = {"game": StoredGame([ADA, BO], "over", events)}, [Fault("serve", 26, 36)]
    return RunResult(games, mails, requests, faults, (10, 15), {}, outages=[(26, 35)], league=league)


def assert_violation(result, words):
    assert [violation for violation in verdict(result) if words in violation], verdict(result)


def test_a_valid_run_has_no_violation_and_is_counted(run):
    found = counts(run)

    assert verdict(run) == []
    assert found["undos acknowledged"] == {"link": 1, "reply": 1}
    assert found["turns played again"] == {"player": 1, "forfeit": 1}
    assert (found["questions mailed"], found["answers played"]) == ({"proposal": 1}, 1)
    assert found["moves posted to the API"] == {"503": 1, "200": 1}
    assert (found["league games"], found["kills during the league"]) == ({"round 1": 1}, 1)


@pytest.mark.parametrize(
    ("index", "changes", "violation"),
    [
        (1, {"action": "pass"}, "pass was acknowledged, and is not in the log"),
        (1, {"status": 422}, "the API reserve-deck-1 gave 422"),
        (1, {"status": 409}, "No move was played through the API"),
        (0, {"status": 200}, "acknowledged while the disk was full"),
        (2, {"turn": 3}, f"an undo by {ADA} was acknowledged, and is not in the log"),
        (2, {"status": 400}, f"Turn 1 of game was taken back, and {ADA} did not ask for that"),
        (2, {"sender": BO}, f"{ADA} did not ask for that"),
        (2, {"status": 500}, "POST undo gave 500"),
        (2, {"began": 11, "ended": 12}, "acknowledged while the disk was full"),
        (6, {"answer": "seen before"}, f"{BO} did not ask for that"),
        (3, {"answer": "played"}, "the unclear reserve-deck-2 brought no question"),
        (4, {"action": "pass"}, "pass was acknowledged, and is not in the log"),
        (4, {"answer": "seen before", "ended": 49}, "was in time but unplayed"),
        (4, {"answer": "seen before"}, "Turn 1 of game (played again) holds a move that nobody sent"),
        (4, {"undos": 0}, "Turn 1 of game (played again) holds a move that nobody sent"),
        (4, {"kind": "move"}, "No answer to a question was played"),
        (5, {"undos": 2}, "reserve-deck-3 was acknowledged, and is not in the log"),
    ],
)
def test_an_altered_request_is_a_violation(run, index, changes, violation):
    run.requests[index] = run.requests[index]._replace(**changes)

    assert_violation(run, violation)


@pytest.mark.parametrize("status", [None, 503])
def test_an_undo_with_an_unknown_outcome_may_be_in_the_log_or_not(run, status):
    run.requests[2] = run.requests[2]._replace(status=status)
    run.requests.append(run.requests[2]._replace(turn=3))

    assert verdict(run) == []


def test_a_reply_to_a_turn_that_an_undo_cut_short_was_not_in_time(run):
    run.requests.append(a_post(2, BO, "pass", 200, 24, undos=0, reply_id="<4>", answer="answered with a help mail"))

    assert verdict(run) == []


def test_an_api_move_from_before_an_undo_may_be_played_before_the_new_mail_leaves(run):
    run.requests[5] = run.requests[5]._replace(status=200, undos=0, by_api=True)
    del run.mails[3]
    run.games["game"].events[8:10] = [event._replace(at=175) for event in run.games["game"].events[8:10]]

    assert verdict(run) == []


def test_two_answers_that_are_both_played_are_a_violation(run):
    run.requests.append(run.requests[4]._replace(reply_id="<4>"))

    assert verdict(run) == ["Turn 1 of game: a reply was played 2 times."]


@pytest.mark.parametrize(
    ("index", "changes", "violation"),
    [
        (1, {"undos": 0}, f"Turn 1 of game (played again) waited for {ADA}, who got no turn mail"),
        (4, {"at": 111}, "(played again) timed out 59.00 s after its turn mail"),
        (5, {"undos": 1}, "(played again) timed out with 0.00 s of warning"),
        (7, {"is_final_table": False}, f"{BO} got no mail with the league's final table"),
    ],
)
def test_an_altered_mail_is_a_violation(run, index, changes, violation):
    run.mails[index] = run.mails[index]._replace(**changes)

    assert_violation(run, violation)


@pytest.mark.parametrize(
    ("changes", "violation"),
    [
        ({"status": "running"}, "The league is still running"),
        ({"rounds": 2}, "Round 2 of the league does not seat each member once"),
        ({"tables": [LeagueTable(1, [ADA, BO], None)], "games": {}}, "names None, and has games []"),
        ({"games": {"game": 1, "twin": 1}}, "has games ['game', 'twin']"),
        ({"games": {"game": 1, "twin": 2}}, "twin is a game of the league at no table"),
    ],
)
def test_an_altered_league_is_a_violation(run, changes, violation):
    run.games["twin"] = StoredGame([ADA, BO], "over", run.games["game"].events[:1])

    assert_violation(replace(run, league=run.league._replace(**changes)), violation)


@pytest.mark.parametrize("changes", [{"league": None}, {"faults": [Fault("serve", 171, 180)]}])
def test_a_run_with_no_kill_during_a_league_is_a_violation(run, changes):
    assert verdict(replace(run, **changes)) == ["No kill fell in a league's season, so that was not tried."]


def test_a_run_with_no_undo_is_a_violation(run):
    del run.games["game"].events[2:]

    assert_violation(run, "No turn was taken back and played again")
