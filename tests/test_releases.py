"""Every release's database opens whole, its mailed links work, and its games can be played on."""

import json
import lzma
from datetime import datetime
from random import Random
from types import SimpleNamespace

import pytest

from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.rules import write_move
from splendor_pbem.services.admin import backups
from splendor_pbem.services.leagues import reading
from tests.support.api import Program
from tests.support.club import BO, resign
from tests.support.inbox import Mail
from tests.support.releases import RELEASES, SETTINGS, facts_of
from tests.support.replies import reply_to, say
from tests.support.scenes import eager_move

FOLDERS = sorted(RELEASES.iterdir())


@pytest.fixture(params=FOLDERS, ids=lambda folder: folder.name)
def release(request, tmp_path):
    (tmp_path / "splendor.db").write_bytes(lzma.decompress((request.param / "splendor.db.xz").read_bytes()))
    kept = SimpleNamespace(**json.loads(lzma.decompress((request.param / "kept.json.xz").read_bytes())))
    kept.now, kept.mails = datetime.fromisoformat(kept.now), [Mail(*each[:2], each[2].encode()) for each in kept.mails]
    return kept


@pytest.fixture
def club(release, make_club):
    """Opened in place, as after an upgrade."""
    club = make_club(**SETTINGS)
    club.now, club.inbox.mails = release.now, list(release.mails)
    return club


def test_everything_reads_as_it_did(club, release):
    assert facts_of(club, release.games) == release.facts
    assert club.differences() == []
    page = club.signed_in(BO).open(f"/games/{release.games['planned']}")
    assert all(words in page.text for words in ("Bø", "Viel Glück 💎", "Watch the green noble", "Your plan:"))


@pytest.mark.slow
def test_every_mailed_link_opens(club, release):
    links = {link for mail in release.mails for link in mail.links} | {release.join_link}

    statuses = {link: club.open(link).status for link in links}

    # 409 is the page of a link whose turn is over.
    assert {link: status for link, status in statuses.items() if status not in (200, 409)} == {}
    assert {"m", "i", "in", "u", "back", "join", "games"} <= {link.split("/")[3] for link in links}


@pytest.mark.slow
def test_old_mails_play_on(club, release):
    games = release.games
    cy = club.visitor()
    cy.press(club.inbox.one("sign-in").links[0])
    assert "Sign out" in cy.open("/settings").text
    assert club.press(club.inbox.one("invite", game=games["inviting"]).links[0], name="Cy").status == 200
    club.press(next(link for mail in club.inbox.find(game=games["paused"]) for link in mail.links if "/back/" in link))
    position = club.position(games["planned"])
    ingest(
        reply_to(club.turn_mail(games["planned"]), write_move(eager_move(position, Random(1)))), club.settings, club.now
    )
    club.wait(minutes=15)

    assert [turn["by"] for turn in club.record(games["planned"])["turns"][-3:]] == ["player", "plan", "bot"]
    assert club.table(games["last-call"]).seats[0].left == "forfeited"
    assert club.table(games["paused"]).status == "running"
    assert club.turn_mail(games["unsent"]).turn == 2
    club.play_out(games["what-if"])
    assert club.differences() == []


@pytest.mark.parametrize("release", FOLDERS[1:], indirect=True, ids=lambda folder: folder.name)
def test_a_league_an_undo_a_question_a_token_a_channel_and_a_language_carry_on(club, release):
    games = release.games
    say(club, club.inbox.one("help", game=games["asked"]), "yes")
    move = {"take": ["blue", "blue"]}
    answer = Program(club, token=release.token).post(f"/games/{games['undone']}/moves", turn=1, move=move)
    for _ in range(2):
        tables = reading.whole_league(release.league)[1]
        resign(club, *[table.game_id for table in tables if table.game_id and not table.outcome], 0)
        club.run_jobs()

    assert [turn["move"] for turn in club.record(games["asked"])["turns"]] == [{"take": ["blue", "green", "red"]}]
    assert (answer.status_code, [turn["move"] for turn in club.record(games["undone"])["turns"]]) == (200, [move])
    assert club.turn_mail(games["undone"])["Content-Language"] == "de"
    league = reading.view_of(release.league, None)
    assert (league.status, [row.played for row, _ in league.standings]) == ("over", [2, 2, 2])
    assert "opic" in club.signed_in("olga@example.org").open("/settings/channels").text
    assert club.differences() == []


def test_it_can_be_restored_into_postgresql(release, make_club, postgres, tmp_path):
    club = make_club(database_url=postgres.new_database(), **SETTINGS)
    club.now, club.inbox.mails = release.now, list(release.mails)
    with backups.opened_backup(club.settings, tmp_path / "splendor.db") as source:
        backups.restore(source, lambda share: None, club.now)

    assert facts_of(club, release.games)["turns"] == release.facts["turns"]
    club.play(release.games["last-call"])
    assert club.differences() == []
