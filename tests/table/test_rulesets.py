"""A stored game is read by its own ruleset and its events' own versions, whatever the rules have become."""

import json
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

import splendor_pbem
from splendor_pbem.i18n import ENGLISH
from splendor_pbem.resources import TEMPLATES
from splendor_pbem.rules import Gems, apply, legal_moves, record_from_json, replay
from splendor_pbem.rules.records import RULESET
from splendor_pbem.services.history import records
from splendor_pbem.table import codec
from splendor_pbem.table.events import Nudged
from splendor_pbem.table.evolve import rebuild
from splendor_pbem.table.rulesets import RULESETS
from tests.support.club import ADA
from tests.support.positions import a_random_game, a_stuck_position
from tests.support.product import Product, fetch, press
from tests.support.programs import wait_for
from tests.support.replays import a_record
from tests.support.scenes import NOON, a_log

#: The goal, the set-up, what is legal, what a move does, and the scoring.
RULE_CHANGES = [
    ("position.py", "GOAL = 15", "GOAL = 9"),
    ("position.py", "{2: 4, 3: 5, 4: 7}", "{2: 3, 3: 4, 4: 5}"),
    ("position.py", "hand.points, -len(hand.cards))", "-hand.points, len(hand.cards))"),
    ("moves.py", "PAIR_NEEDS = 4", "PAIR_NEEDS = 9"),
    ("moves.py", "        return _ONE_GOLD", "        return NO_GEMS"),
    ("moves.py", "points + bought.points", "points + bought.points + 1"),
]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_current_ruleset_does_what_the_rules_do(players):
    """If this fails, a rule has changed: add a ruleset, and leave the released ones as they are."""
    record, positions = a_random_game(players, seed=players)
    ruleset = RULESETS[RULESET]

    assert ruleset.start(record.deal) == positions[0]
    for position in (*positions, a_stuck_position(), positions[0]._replace(decks=((), (), ()))):
        for move in legal_moves(position)[::3]:
            assert ruleset.apply(position, move) == apply(position, move)


def test_a_game_is_loaded_by_the_ruleset_that_its_first_event_names(monkeypatch):
    base = RULESETS["base"]
    rich = base._replace(start=lambda deal: base.start(deal)._replace(bank=Gems(9, 9, 9, 9, 9, 9)))
    monkeypatch.setitem(RULESETS, "rich", rich)
    [(started, _)] = a_log(turns=0)

    table = rebuild([(replace(started, ruleset="rich"), NOON)])

    assert (table.position.bank.red, codec.decode_table(codec.encode(table)).ruleset) == (9, "rich")
    assert rebuild([(started, NOON)]).position.bank.red == 4


def test_an_old_event_is_lifted_through_every_later_version(monkeypatch):
    monkeypatch.setitem(codec.UPGRADES, ("nudged", -1), lambda data: {"seat": data["from"]})
    monkeypatch.setitem(codec.UPGRADES, ("nudged", 0), lambda data: {"by": data["seat"]})

    assert codec.decode_event("nudged", -1, '{"from": 2}') == Nudged(by=2)


def with_changed_rules(folder):
    package = shutil.copytree(splendor_pbem.__path__[0], folder / "splendor_pbem")
    shutil.copytree(TEMPLATES, folder / "templates")
    for file, old, new in RULE_CHANGES:
        source = (package / "rules" / file).read_text("utf-8")
        assert source.count(old) == 1
        (package / "rules" / file).write_text(source.replace(old, new), "utf-8")
    return folder


def reviewed(product, game):
    address = f"{product.url}/games/{game}/review"
    if fetch(address).buttons:
        press(address)
    # Under changed rules the judge is compiled anew.
    wait_for(lambda: "made" in fetch(f"{address}/version").html, "the review", seconds=300)
    return fetch(address)


@pytest.mark.slow
def test_after_a_change_of_rules_an_old_game_opens_replays_reviews_and_exports_as_it_was(tmp_path):
    record = a_record()
    turns = range(len(record["turns"]) + 1)

    def seen(game):
        pages = ["", "/review", *(f"/replay?turn={turn}" for turn in turns)]
        return product.export(game), [fetch(f"{product.url}/games/{game}{page}").text for page in pages]

    with closing(Product(tmp_path)) as product:
        line = json.dumps(record).encode()
        game, unreviewed = product.serve().run("import", "-", feed=line + b"\n" + line).stdout.split()
        reviewed(product, game)
        before = seen(game)
        product.kill()
        product.env["PYTHONPATH"] = str(with_changed_rules(tmp_path / "changed"))
        product.serve()

        product.run("replay", "-", feed=line, status=1)
        assert seen(game) == before
        assert before[0]["result"]["winners"] == list(replay(record_from_json(record)).result.winners)
        assert reviewed(product, unreviewed).status == 200
        product.run("check")


@pytest.mark.slow
def test_a_what_if_keeps_the_moves_of_a_game_that_todays_rules_would_end_sooner(club, monkeypatch):
    game = club.new_game()
    club.play_out(game)
    turns = club.table(game).turn - 3
    monkeypatch.setattr("splendor_pbem.rules.position.GOAL", 8)

    what_if = records.start_what_if(club.player(ADA), game, turns, 0, "easy", ENGLISH, club.now)

    assert club.record(what_if)["turns"][:turns] == club.record(game)["turns"][:turns]
