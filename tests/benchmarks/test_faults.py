import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from benchmarks import faults
from benchmarks.fault_run.invariants import counts, verdict, violations
from benchmarks.fault_run.mail_server import Spool
from benchmarks.fault_run.provider import write_report
from benchmarks.fault_run.results import AcceptedMail, Delay, Fault, LoggedEvent, Report, Request, RunResult, StoredGame
from benchmarks.fault_run.seeded_faults import SEEDED_FAULTS, copy_with_fault
from splendor_pbem.mail.incoming import read_incoming
from tests.support.stack import ROOT

ADA, BO, KEY = "ada@example.org", "bo@example.org", "abcd2345" * 4
CHOICES = {"return": "1 blue", "pay": "", "noble": ""}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "killed"),
    [("embedded", {"serve", "mail"}), ("large", {"web", "worker", "beat", "redis", "postgresql", "mail"})],
)
def test_games_survive_kills_and_a_full_disk(tmp_path, size, killed):
    result = faults.run(size, faults.SHORT, seed=1, folder=tmp_path)

    assert verdict(result) == []
    found = counts(result)
    assert found["kills"].keys() == killed
    assert found["timeouts"].keys() >= {"stand-in", "forfeit"}
    assert found["moves"].keys() == {"player", "bot", "stand-in"}
    assert found["replies posted"]["played"]
    assert {post.way for post in result.requests if post.kind == "undo"} == {"link", "reply", "API"}
    assert found["questions mailed"]["proposal"]
    assert found["moves posted to the API"].keys() & {"503", "broken"}
    assert {report.is_dead for report in result.reports if report.answer} == {True, False}
    for name in (
        "late reports with a replaced Message-ID",
        "notices of a dead address",
        "tries greylisted",
        "tries that hung",
    ):
        assert found[name], name


def a_mail(kind, turn, to, at):
    return AcceptedMail(at, to, kind, "game", turn, f"<{kind}.{turn}>", [KEY])


def a_post(status, at, turn=1, action="take-red-red", sender=ADA, fields=CHOICES):
    return Request("game", turn, sender, action, fields, status, at, at + 1)


def a_move(at, seat, by, **move):
    return LoggedEvent("moved", at, {"seat": seat, "move": move, "by": by})


def a_warning(at, deadline):
    return LoggedEvent("warned", at, {"deadline": datetime.fromtimestamp(deadline, UTC).isoformat(), "reached": True})


def a_reply(status, at, answer, action="reserve-deck-2"):
    return Request("game", 4, ADA, action, {}, status, at, at + 1, "<reply@example.org>", answer)


@pytest.fixture
def valid_run():
    """Ada moves once the disk has space again. Bo times out, and is taken over. Ada's next response is lost.

    Bo's first deadline falls in an outage, so he gets a second last call.
    """
    events = [
        LoggedEvent("started", 0, {"turn_seconds": 100}),
        a_move(20, 0, "player", take=["red", "red"], **{"return": {"blue": 1}}),
        a_warning(70, 95),
        a_warning(105, 130),
        LoggedEvent("timed-out", 130, {"seat": 1}),
        a_move(131, 1, "stand-in", reserve=7),
        LoggedEvent("seat-taken-over", 131, {"seat": 1}),
        a_move(132, 2, "bot", reserve=8),
        a_move(140, 0, "player", reserve_deck=2),
        a_move(141, 1, "stand-in", reserve=9),
        LoggedEvent("ended", 141, {}),
    ]
    mails = [
        a_mail("turn", 1, ADA, 1),
        a_mail("turn", 2, BO, 30),
        a_mail("last-call", 2, BO, 70),
        a_mail("last-call", 2, BO, 105),
        a_mail("last-call", 2, BO, 129),
        a_mail("turn", 4, ADA, 133),
    ]
    lost = [a_post(status, 140, turn=4, action="reserve-deck-2", fields={}) for status in (None, 409)]
    requests = [a_post(200, 2, fields=None), a_post(503, 11), a_post(303, 20), *lost]
    logs = {"web": "2026-01-01T12:00:00Z WARNING splendor_pbem.web.errors: /m/[key] was turned away"}
    games = {"game": StoredGame([ADA, BO, None], "over", events)}
    return RunResult(games, mails, requests, [], (10, 15), logs, outages=[(90, 100)], sweep_seconds=1)


def test_a_valid_run_has_no_violation_and_is_counted(valid_run):
    found = counts(valid_run)

    assert violations(valid_run) == []
    assert found["moves"] == {"player": 2, "stand-in": 2, "bot": 1}
    assert found["timeouts"] == {"stand-in": 1}
    assert found["duplicate mails"] == 2
    for name in ("deadlines in an outage", "moves refused on a full disk", "moves played whose response was lost"):
        assert found[name] == 1


def assert_violation(result, words):
    assert [violation for violation in violations(result) if words in violation], violations(result)


@pytest.mark.parametrize(
    ("index", "changes", "violation"),
    [
        (2, {"action": "take-green-green"}, "take-green-green was acknowledged, and is not in the log"),
        (2, {"fields": {"return": "1 red"}}, "is not in the log"),
        (2, {"fields": {"noble": "#4"}}, "is not in the log"),
        (2, {"sender": BO}, "is not in the log"),
        (2, {"turn": 4}, "is not in the log"),
        (2, {"turn": 6}, "is not in the log"),
        (2, {"turn": 2, "action": "reserve-7", "sender": BO, "fields": {}}, "is not in the log"),
        (1, {"status": 303, "action": "pass"}, "Turn 1 of game was acknowledged 2 times"),
        (3, {"status": 409}, "Turn 4 of game holds a move that nobody sent"),
        (3, {"action": "reserve-deck-1"}, "Turn 4 of game holds a move that nobody sent"),
        (0, {"status": 500}, "GET take-red-red gave 500"),
        (0, {"status": 404}, "gave 404"),
        (4, {"status": 500}, "POST reserve-deck-2 gave 500"),
        (1, {"status": 303}, "acknowledged while the disk was full"),
        (1, {"began": 9}, "that fault was not tried"),
        (2, {"status": 503}, "could be played afterwards"),
    ],
)
def test_an_altered_request_is_a_violation(valid_run, index, changes, violation):
    valid_run.requests[index] = valid_run.requests[index]._replace(**changes)

    assert_violation(valid_run, violation)


@pytest.mark.parametrize(
    ("index", "changes", "violation"),
    [
        (0, {"kind": "reminder"}, f"Turn 1 of game waited for {ADA}, who got no turn mail"),
        (1, {"to": ADA}, f"Turn 2 of game waited for {BO}"),
        (5, {"turn": 3}, "Turn 4 of game waited"),
        (1, {"at": 31}, "99.00 s after its turn mail"),
    ],
)
def test_an_altered_mail_is_a_violation(valid_run, index, changes, violation):
    valid_run.mails[index] = valid_run.mails[index]._replace(**changes)

    assert_violation(valid_run, violation)


@pytest.mark.parametrize(
    ("changes", "violation"),
    [
        ({"at": 105.5}, "24.50 s of warning"),
        ({"to": ADA}, "1.00 s of warning"),
        ({"game": "another"}, "1.00 s of warning"),
    ],
)
def test_an_altered_last_call_is_a_violation(valid_run, changes, violation):
    valid_run.mails[2:4] = [valid_run.mails[3]._replace(**changes)]

    assert_violation(valid_run, violation)


def test_a_timeout_with_no_last_call_is_a_violation(valid_run):
    assert_violation(
        replace(valid_run, mails=[mail for mail in valid_run.mails if mail.kind == "turn"]), "0.00 s of warning"
    )


@pytest.mark.parametrize(
    ("index", "events", "violation"),
    [
        (8, [a_move(140, 0, "player", reserve_deck=2)] * 2, "Turn 5 of game holds a move that nobody sent"),
        (1, [], "is not in the log"),
        (4, [], f"Turn 2 of game was taken from {BO} with no timeout"),
        (6, [], f"Turn 5 of game waited for {BO}"),
        (8, [LoggedEvent("left", 140, {"seat": 0, "why": "forfeited"})], f"taken from {ADA} with no timeout"),
        (8, [a_move(140, 0, "bot", reserve_deck=2)], "holds a move that nobody sent"),
        (0, [LoggedEvent("started", 0, {"turn_seconds": None})], "timed out with no clock"),
    ],
)
def test_an_altered_log_is_a_violation(valid_run, index, events, violation):
    valid_run.games["game"].events[index : index + 1] = events

    assert_violation(valid_run, violation)


@pytest.mark.parametrize(
    ("changes", "violation"),
    [
        ({"unsent_mails": 3}, "The outbox did not drain"),
        ({"check_failure": "1 of 1 game did not match"}, "`check` failed"),
        ({"crashes": ["beat"]}, "beat crashed"),
        ({"logs": {"web": f"GET /m/{KEY.upper()}/pass"}}, "The log of web holds a key"),
        ({"logs": {"worker": "12:00 ERROR splendor_pbem.jobs.definitions: The mail job failed"}}, "holds errors"),
    ],
)
def test_a_bad_final_state_is_a_violation(valid_run, changes, violation):
    assert_violation(replace(valid_run, **changes), violation)


@pytest.mark.parametrize(
    ("outages", "violation"),
    [
        ([(129.9, 136)], "the site was down at its deadline"),
        ([(102, 108)], "down for 3.00 s of its 25.00 s of warning"),
        ([(110, 116), (120, 126)], "down for 12.00 s"),
        ([(90, 95)], "No deadline fell in an outage"),
    ],
)
def test_a_timeout_that_an_outage_spoiled_is_a_violation(valid_run, outages, violation):
    assert_violation(replace(valid_run, outages=outages), violation)


@pytest.mark.parametrize("outage", [(126, 131), (101, 107), (130.5, 140)], ids=["too short", "under a tenth", "later"])
def test_an_outage_that_the_promise_leaves_out_is_no_violation(valid_run, outage):
    valid_run.outages.append(outage)

    assert violations(valid_run) == []


def test_moving_a_deadline_past_an_outage_with_no_new_last_call_is_a_violation(valid_run):
    del valid_run.mails[3:5]

    assert violations(valid_run) == ["Turn 2 of game timed out with no new last call after an outage."]


@pytest.mark.parametrize("name", SEEDED_FAULTS)
def test_a_fault_is_seeded_in_a_copy_of_the_package(tmp_path, name):
    file, _, wrong = SEEDED_FAULTS[name]

    assert wrong in (copy_with_fault(name, tmp_path) / "splendor_pbem" / file).read_text()
    assert wrong not in (ROOT / "splendor_pbem" / file).read_text()


def test_a_fault_that_no_longer_fits_the_source_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setitem(SEEDED_FAULTS, "stale", ("table/clock.py", "not in the file", ""))

    with pytest.raises(LookupError, match="no longer holds 'not in the file'"):
        copy_with_fault("stale", tmp_path)


@pytest.mark.parametrize(
    "replies",
    [
        [a_reply(200, 140, "played"), a_reply(200, 142, "seen before")],
        [a_reply(None, 140, ""), a_reply(200, 142, "seen before")],
        [a_reply(200, 140, "played"), a_reply(200, 142, "answered with a help mail", "pass")],
    ],
    ids=["posted twice", "answer lost", "too late"],
)
def test_a_reply_that_is_in_the_log_once_or_was_late_is_no_violation(valid_run, replies):
    valid_run.requests[3:] = replies

    assert violations(valid_run) == []


@pytest.mark.parametrize(
    ("replies", "violation"),
    [
        ([a_reply(200, 140, "played", "pass")], "pass was acknowledged, and is not in the log"),
        ([a_reply(None, 134, ""), a_reply(200, 136, "seen before")], "was in time but unplayed: seen before"),
        ([a_reply(200, 136, "answered with a help mail")], "was in time but unplayed"),
        ([a_reply(200, 140, "played"), a_reply(200, 142, "played")], "a reply was played 2 times"),
        ([a_reply(200, 140, "not for us")], "Turn 4 of game holds a move that nobody sent"),
        ([a_reply(401, 140, "")], "the reply reserve-deck-2 gave 401"),
        ([a_reply(200, 11, "played")], "acknowledged while the disk was full"),
    ],
)
def test_a_lost_or_doubled_reply_is_a_violation(valid_run, replies, violation):
    valid_run.requests[3:] = replies

    assert_violation(valid_run, violation)


def report_as_failed(run, indexes, at, is_dead=False):
    run.reports += [Report(run.mails[index], is_dead, False, at - 0.1, at, "taken") for index in indexes]


def make_bo_forfeit(run):
    run.games["game"].events[5:7] = [LoggedEvent("left", 130, {"seat": 1, "why": "forfeited"})]


@pytest.mark.parametrize(("indexes", "violation"), [([1], "0.00 s after its turn mail"), ([2, 3], "1.00 s of warning")])
def test_a_mail_that_was_reported_as_failed_is_no_warning(valid_run, indexes, violation):
    report_as_failed(valid_run, indexes, at=110)

    assert_violation(valid_run, violation)


@pytest.mark.parametrize(
    ("indexes", "is_dead", "violation"),
    [
        ([1], False, "whose turn mail was reported as failed"),
        ([2, 3, 4], False, "whose last-call mail was reported as failed"),
        ([2], True, "whose address was known to be dead"),
    ],
)
@pytest.mark.parametrize("at", [129.5, 130.5])
def test_a_forfeit_is_a_violation_if_a_report_came_before_it(valid_run, indexes, is_dead, violation, at):
    make_bo_forfeit(valid_run)
    report_as_failed(valid_run, indexes, at, is_dead)

    assert any(violation in each for each in violations(valid_run)) == (at < 130)


@pytest.fixture
def run_with_a_dead_address(valid_run):
    """Bo's turn mail bounces, so he gets no other, and Ada is told."""
    valid_run.mails[2:5] = [a_mail("notice", 2, ADA, 33)._replace(tells_of_trouble=True)]
    report_as_failed(valid_run, [1], at=32, is_dead=True)
    return valid_run


def test_the_stand_in_may_play_for_a_dead_address_with_no_last_call(run_with_a_dead_address):
    assert violations(run_with_a_dead_address) == []


def test_a_table_that_is_not_told_of_a_dead_address_is_a_violation(run_with_a_dead_address):
    del run_with_a_dead_address.mails[2]
    assert violations(run_with_a_dead_address) == [], "the game ended while the notice may have been in the queue"

    run_with_a_dead_address.mails.append(a_mail("reminder", 4, ADA, 138))
    assert violations(run_with_a_dead_address) == [f"{ADA} was not told in game that the address {BO} is dead."]


def test_a_dead_address_still_gets_its_whole_time(run_with_a_dead_address):
    run_with_a_dead_address.games["game"].events[0].data["turn_seconds"] = 120

    assert_violation(run_with_a_dead_address, "110.00 s after it began")


@pytest.mark.parametrize("is_id_replaced", [False, True])
@pytest.mark.parametrize(("is_dead", "kind"), [(True, "bounce"), (False, "refusal")])
def test_the_product_reads_a_report_as_it_was_meant(is_dead, kind, is_id_replaced):
    token = "0123456789abcdef01234567"
    mail = a_mail("turn", 1, ADA, 1)._replace(
        message_id=f"<{token}.{KEY}@example.org>", sender=f"play+{KEY}@example.org"
    )

    read = read_incoming(write_report(Report(mail, is_dead, is_id_replaced)))

    assert (read.kind, read.failed, read.addressed_keys) == (kind, (ADA,), (KEY,))
    assert (token in read.quoted_tokens) != is_id_replaced


def test_a_mail_that_waits_for_a_hang_to_end_is_a_violation(valid_run):
    valid_run.delays.append(Delay("hanging@example.org", 21, 29))

    assert violations(valid_run) == ["Turn 2 of game: its turn mail was held up by hanging@example.org."]


def test_a_last_call_that_waits_for_a_hang_to_end_is_a_violation(valid_run):
    valid_run.games["game"].events.insert(2, LoggedEvent("last-called", 60, {}))
    valid_run.delays.append(Delay("hanging@example.org", 61, 69))

    assert_violation(valid_run, "its last-call mail was held up")


@pytest.mark.parametrize(
    ("hang", "faults", "mails"),
    [
        ((27, 29), [], []),
        ((25, 40), [], []),
        ((21, 29), [Fault("mail", 19, 21)], []),
        ((21, 29), [], [a_mail("receipt", 1, ADA, 28)]),
    ],
    ids=["a brief hang", "sent during it", "after a kill", "the queue moved"],
)
def test_a_wait_that_a_hang_did_not_cause_is_no_violation(valid_run, hang, faults, mails):
    delays = [Delay("hanging@example.org", *hang)]

    assert violations(replace(valid_run, delays=delays, faults=faults, mails=valid_run.mails + mails)) == []


def test_a_game_that_still_runs_is_a_violation_and_fails_the_command(valid_run, monkeypatch, tmp_path, capsys):
    valid_run.games["game"] = valid_run.games["game"]._replace(status="running")
    monkeypatch.setattr(faults, "run", lambda *given: valid_run)
    monkeypatch.setattr("signal.signal", lambda *given: None)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr("sys.argv", ["faults", "embedded"])

    with pytest.raises(SystemExit) as ending:
        faults.main()

    assert ending.value.code == 1
    assert "game is still running" in capsys.readouterr().out


def test_a_mail_that_a_kill_cut_short_was_not_accepted(tmp_path):
    spool, mail = Spool(tmp_path / "spool"), a_mail("turn", 1, ADA, 1)
    line = f"\n{json.dumps([mail, []])}\n"
    spool.path.write_text(line[:30] + line + line[:30])

    assert list(spool.read_new()) == [(mail, [])]

    spool.path.write_text(line[:30] + line + line)
    assert list(spool.read_new()) == [(mail, [])]
