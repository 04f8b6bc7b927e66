"""The board page and what belongs to it, with no script."""

import json
from io import BytesIO

import pytest
from PIL import Image
from sqlalchemy import event

from splendor_pbem.store.database import db
from splendor_pbem.store.models import StoredEvent
from tests.support.club import ADA, BO


def typed(page, name):
    return page.form("Say it")[1][name][0].strip()


def test_the_board_tells_the_last_round_without_reading_the_log(club):
    game, ada = club.new_game(), club.signed_in(ADA)
    first = club.turn_mail(game)
    for _ in range(8):
        club.play(game)
    statements = []
    event.listen(db.engine, "before_cursor_execute", lambda _, cursor, sql, *rest: statements.append(sql))

    pages = [club.open(club.turn_mail(game).board), club.open(first.board), ada.open(f"/games/{game}")]

    assert [len(page.tree.css(".news li")) for page in pages] == [2, 2, 2]
    assert statements
    assert [sql for sql in statements if f"FROM {StoredEvent.__tablename__}" in sql] == []
    assert len(club.open(pages[0].link("All moves").partition("#")[0]).tree.css(".turns a")) == 1 + 8


def test_saying_something_saves_the_notes_that_were_typed(club):
    game, ada = club.new_game(), club.signed_in(ADA)

    page = ada.press(f"/games/{game}", "Say it", say="Hello", notes="Go for red")

    assert (typed(page, "say"), typed(page, "notes")) == ("", "Go for red")
    assert "Hello" in page.tree.css_first(".talk").text()


def test_saying_something_on_an_older_page_leaves_newer_notes(club):
    game, ada = club.new_game(), club.signed_in(ADA)
    older = ada.open(f"/games/{game}")
    ada.press(f"/games/{game}", "Save notes", notes="Newer")

    assert typed(ada.press(older, "Say it", say="Hello"), "notes") == "Newer"


def test_saving_notes_keeps_a_remark_unsent(club):
    game, ada = club.new_game(), club.signed_in(ADA)

    page = ada.press(f"/games/{game}", "Save notes", say="<b>Half a", notes="Go for red")

    assert (typed(page, "say"), typed(page, "notes")) == ("<b>Half a", "Go for red")
    assert "Half a" not in page.text


def test_the_link_to_the_talk_counts_what_others_said_since_ones_own_remark(club):
    game, ada, bo = club.new_game(), club.signed_in(ADA), club.signed_in(BO)
    for speaker in (bo, ada, bo, bo):
        speaker.press(f"/games/{game}", "Say it", say="Hello")

    badges = [each.open(f"/games/{game}").tree.css("[href='#talk'] .badge") for each in (ada, bo)]

    assert [[badge.attributes["aria-label"] for badge in found] for found in badges] == [["2 new messages"], []]


def test_the_manifest_is_allowed_and_its_icons_have_their_sizes(club):
    page = club.open("/")
    manifest = json.loads(club.open(page.tree.css_first("link[rel=manifest]").attributes["href"]).html)

    assert "manifest-src 'self'" in page.headers["Content-Security-Policy"]
    assert club.open(manifest["start_url"]).status == 200
    sizes = {icon["sizes"]: Image.open(BytesIO(club.client.get(icon["src"]).data)).size for icon in manifest["icons"]}
    assert sizes == {"192x192": (192, 192), "512x512": (512, 512)}


def test_the_lesson_on_cards_names_the_slot_that_its_picture_shows(club):
    lesson = club.open("/rules").tree.css_first("#pieces .panel")
    slot = lesson.css_first("p b").text()

    assert lesson.css_first(".card").attributes["aria-label"].startswith(f"{slot} Level {slot[0]} card")
    assert lesson.css_first(".card-top").text().endswith(slot)


@pytest.mark.parametrize("address", [None, "play@example.org"])
def test_the_rules_teach_replies_only_where_they_are_read(make_club, address):
    assert ("Playing by reply" in make_club(reply_address=address).open("/rules").text) is bool(address)
