import re
from html.parser import HTMLParser

import pytest
from msgspec import structs
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from splendor_pbem.board.scene import Absence, SeatRemark
from splendor_pbem.i18n import ENGLISH
from splendor_pbem.mail.outgoing.board_mails import game_over_mail, turn_mail
from splendor_pbem.mail.outgoing.links import Links
from splendor_pbem.mail.outgoing.rendering import FIRST_LINE
from splendor_pbem.rules import CARDS, NOBLES, Gems, Hand, Move, legal_actions
from splendor_pbem.rules.cards import cards_of_level
from splendor_pbem.rules.notation import action_name
from splendor_pbem.table.state import ClockState, Played, Stage
from splendor_pbem.table.view import tables_by_turn
from tests.support.pseudo_language import pseudo_language, untranslated, visible_text
from tests.support.scenes import NOON, a_log, a_scene, scene_of

BASE_URL = "https://".ljust(48, "s") + ".example.org"
GAME_URL = f"{BASE_URL}/games/k3v9q2xw7hfm4tbc"
LINKS = Links(f"{BASE_URL}/m/{'k' * 32}", GAME_URL, f"{GAME_URL}/replay", (("Rules", f"{BASE_URL}/rules"),))


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.links, self.lines, self._address = set(), {}, [], None
        self.feed(html[html.index("<body") :])
        self.text = " ".join(self.lines)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "a":
            self._address = dict(attributes)["href"]

    def handle_endtag(self, tag):
        if tag == "a":
            self._address = None

    def handle_data(self, data):
        if line := " ".join(data.replace("\u200c", "").split()):
            self.lines.append(line)
            if self._address:
                self.links[self._address] = f"{self.links.get(self._address, '')} {line}".strip()


def linked_actions(part):
    return sorted(re.findall(re.escape(LINKS.board) + r"/([a-z0-9-]+)", part))


def a_table(players=2, hands=(), **changes):
    """A new game with its first hands, and other parts of its position, replaced."""
    table = tables_by_turn(a_log(players, turns=0))[-1]
    position = table.position._replace(hands=(*hands, *table.position.hands[len(hands) :]), **changes)
    return structs.replace(table, position=position)


def mail_for(table, **naming):
    return turn_mail(scene_of(table, table.mover, **naming), LINKS, ENGLISH)


def pass_only_table():
    return a_table(hands=[Hand(reserved=tuple(cards_of_level(3)[:3]))], bank=Gems())


def fullest_table(own_reserves, own_cards):
    """More than a real game can hold: the longest prices, and every hand, pile and piece of news at its longest."""
    cards = sorted(CARDS.values(), key=lambda card: (-len(card.cost.items()), -card.points))
    market = [card for level in (1, 2, 3) for card in [card for card in cards if card.level == level][:4]]
    spare = [card for card in cards if card not in market]
    nobles = sorted(NOBLES.values(), key=lambda noble: -noble.cost.total)
    hands = [
        Hand(Gems(2, 2, 2, 1, 1, 2), Gems(*[own_cards] * 5), 15, reserved=tuple(spare[n : n + 3]), nobles=(nobles[9],))
        for n in (0, 3, 6, 9)
    ]
    hands[3] = hands[3]._replace(reserved=hands[3].reserved[:own_reserves], points=14)
    table = a_table(4, hands, market=tuple(market), nobles=tuple(nobles[:5]), turn=120)
    recent = [
        Played(
            turn, seat, Move(reserve=card, returned=Gems(1), noble=nobles[9]), "stand-in", NOON, "1A", new, None, True
        )
        for turn, seat, card, new in zip(range(116, 120), (3, 0, 1, 2), spare, market, strict=False)
    ]
    return structs.replace(table, recent=tuple(recent), set_deal=True)


def fullest_mail(own_reserves, own_cards):
    return mail_for(fullest_table(own_reserves, own_cards), name="宝" * 80, names=tuple(c * 40 for c in "青赤白黒"))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_both_parts_link_every_legal_action_and_no_other(players):
    for table in tables_by_turn(a_log(players, seed=players))[:-1]:
        mail, legal = mail_for(table), sorted(map(action_name, legal_actions(table.position)))

        assert set(linked_actions(mail.html)) == set(legal)
        assert linked_actions(mail.text) == legal


def test_a_player_who_cannot_move_is_offered_a_pass():
    mail = mail_for(pass_only_table())

    assert linked_actions(mail.html) == linked_actions(mail.text) == ["pass"]


@pytest.mark.parametrize("own_cards", [1, 2, 3, 7])
@pytest.mark.parametrize("own_reserves", [2, 3])
def test_the_fullest_board_leaves_room_under_60_kb(own_reserves, own_cards):
    mail = fullest_mail(own_reserves, own_cards)

    assert sum(action.startswith("take") for action in set(linked_actions(mail.html))) == 15
    assert len(mail.html.encode()) < 51_000


def test_the_fullest_board_with_talk_hints_a_clock_and_every_label_is_under_60_kb():
    table = structs.replace(fullest_table(2, 3), clock=ClockState(Stage.WARNED, deadline=NOON), end_votes=(0, 1, 2))
    scene = replace(
        scene_of(table, 3, name="宝" * 60, names=tuple(letter * 40 for letter in "青赤白黒")),
        talk=tuple(SeatRemark(0, "宝" * length, NOON) for length in (300, 300, 300, 100, 50)),
        absences=(Absence(NOON, "bounces"),) * 4,
        wants_hints=True,
    )
    footer = (("Settings and holiday", LINKS.board),) * 3

    mail = turn_mail(scene, replace(LINKS, footer=footer), ENGLISH, "last-call")

    assert "did not fit" in mail.html
    assert len(mail.html.encode()) < 60_000


def test_no_line_is_too_long_for_smtp():
    mail = fullest_mail(2, 7)

    assert max(map(len, (mail.html + mail.text).encode().splitlines())) <= 998


def test_a_mail_uses_nothing_that_mail_programs_drop():
    for mail in (fullest_mail(2, 3), game_over_mail(a_scene(turns=1000), LINKS, ENGLISH)):
        assert not re.search(r"<(img|svg|script|link)\b|var\(|url\(|display:(flex|grid)", mail.html)


def test_both_parts_show_the_fixed_line_first_and_only_there():
    for mail in (turn_mail(a_scene(turns=9), LINKS, ENGLISH), game_over_mail(a_scene(turns=1000), LINKS, ENGLISH)):
        _hidden_preview, first_visible, *_ = Page(mail.html).lines

        assert mail.text.splitlines()[0] == first_visible == FIRST_LINE
        assert mail.text.count(FIRST_LINE) == mail.html.count(FIRST_LINE) == 1


def test_the_subject_tells_the_biggest_news_and_the_preview_tells_it_all():
    card = next(card for card in CARDS.values() if card.points == 5)
    recent = (Played(1, 0, Move(buy=card), "player", NOON, "3A"), Played(2, 1, Move(take=Gems(red=2)), "player", NOON))

    mail = mail_for(structs.replace(a_table(3, turn=3), recent=recent))

    assert mail.subject == f"Your turn in Friday Gems (turn 3): Ada bought a 5-point {card.bonus} card"
    assert "card from 3A.\nBo took 2 red." in mail.text
    assert Page(mail.html).lines[0] == f"Ada bought a 5-point {card.bonus} card from 3A. Bo took 2 red."


def test_the_last_line_changes_with_the_turn():
    one, other = (turn_mail(a_scene(turns=turns), LINKS, ENGLISH) for turns in (4, 6))

    assert one.text.splitlines()[-1] != other.text.splitlines()[-1]
    assert Page(one.html).lines[-1] != Page(other.html).lines[-1]


def test_a_reminder_is_the_turn_mail_under_another_heading():
    mail = turn_mail(a_scene(), LINKS, ENGLISH, "reminder")

    assert mail.subject == "Still your turn in Friday Gems (turn 1)"
    assert "Still your turn" in Page(mail.html).lines


@pytest.mark.parametrize(
    ("occasion", "subject"),
    [
        ("turn", "Your turn in Friday Gems (turn 1)"),
        ("restored", "Your turn in Friday Gems (turn 1)"),
        ("nudge", "Bo is waiting for you in Friday Gems (turn 1)"),
        ("last-call", "Last call in Friday Gems (turn 1)"),
    ],
)
def test_each_occasion_has_its_subject(occasion, subject):
    assert turn_mail(a_scene(), LINKS, ENGLISH, occasion, by=1).subject == subject


def test_a_buy_says_when_it_spends_gold_and_a_shortage_says_of_what():
    cheap, dear = (next(card for card in CARDS.values() if card.cost == Gems(red=red)) for red in (3, 6))
    table = a_table(hands=[Hand(Gems(red=2, gold=1))], market=(cheap, None, None, None, dear, *[None] * 7))

    mail = mail_for(table)

    assert Page(mail.html).links[f"{LINKS.board}/buy-{cheap.id}"].endswith("for 2 red, 1 gold Buy 1A uses 1 gold")
    assert "Buy 1A for 2 red, 1 gold" in mail.text
    assert "3 short ▲ red" in Page(mail.html).text
    assert "6 red - 3 short (red)" in mail.text
    assert "You can buy 1A." in Page(mail.html).lines[0]
    assert "1B is empty" in mail.html


def test_a_take_that_forces_a_return_says_so():
    mail = mail_for(a_table(hands=[Hand(Gems(2, 2, 2, 2))]))

    assert 'aria-label="Take white, blue and red, return 1"' in mail.html
    assert 'aria-label="Take 2 red"' in mail.html
    assert "Over 10 tokens, you choose which to return." in mail.html
    assert "Take white, blue and red, return 1:" in mail.text


def test_a_shortage_of_several_colours_counts_the_gold():
    card = next(card for card in CARDS.values() if card.cost == Gems(red=5, black=3))

    mail = mail_for(a_table(hands=[Hand(Gems(red=2, gold=1))], market=(card, *[None] * 11)))

    assert "5 short 3▲ 3✚ \u22121★" in Page(mail.html).text
    assert "5 short (3 red, 3 black, minus 1 gold)" in mail.text


@pytest.mark.parametrize("players", [2, 4])
def test_the_text_part_is_a_board_in_72_columns_with_its_links_after_it(players):
    for table in tables_by_turn(a_log(players))[:-1:3]:
        scene = replace(scene_of(table, table.mover), wants_hints=True, talk=(SeatRemark(0, "well done " * 20, NOON),))

        board, links = turn_mail(scene, LINKS, ENGLISH).text.split("\nLINKS")

        assert [line for line in board.splitlines() if len(line) > 72] == []
        assert len(re.findall(r"(?m)^[123][A-D] ", board)) >= 12
        assert BASE_URL not in board
        assert linked_actions(links)


def test_no_gem_is_told_by_its_colour_or_its_corners_alone():
    hand = Hand(Gems(white=1, red=2), Gems(white=2, black=3))
    tree = LexborHTMLParser(mail_for(a_table(hands=[hand])).html)
    paints = {"#e6e3ec": "◇", "#1c5cc4": "●", "#147a48": "■", "#c22836": "▲", "#34303c": "✚"}

    for paint, shape in paints.items():
        # A count stands in its colour's column.
        painted = [node for node in tree.css(f'[style*="{paint}"]') if node.parent.attributes.get("class") != "count"]
        assert painted
        assert all(shape in node.text() for node in painted)
    assert [cell.text() for cell in tree.css(".lit .count")] == ["2+1", "·", "·", "+2", "3", "·"]


def test_a_waiting_player_is_told_the_last_move_and_offered_none():
    mail = turn_mail(a_scene(turns=1, seat=0), LINKS, ENGLISH, "board")

    assert Page(mail.html).lines[0].startswith("You ")
    assert linked_actions(mail.html + mail.text) == []
    assert "YOUR MOVE" not in mail.text


def test_a_section_has_no_example_since_a_reply_would_not_name_its_game():
    links = replace(LINKS, takes_replies=True)

    assert "for example" in turn_mail(a_scene(), links, ENGLISH).text
    assert "for example" not in turn_mail(a_scene(), links, ENGLISH, frame="section").text


def test_no_amount_can_be_read_as_a_slot():
    lines = Page(fullest_mail(2, 1).html).lines

    assert [line for line in lines if re.fullmatch(r"\d\W*[A-Z]", line)] == [
        f"{level}{slot}" for level in (3, 2, 1) for slot in "ABCD"
    ]


def test_the_final_round_shows_in_the_subject_and_in_both_parts():
    mail = mail_for(a_table(hands=[Hand(points=16)], turn=40))

    assert "final round" in mail.subject
    for part in (mail.text, Page(mail.html).text):
        assert "Final round: Ada has 16 points. The game ends after your turn." in part
        assert "goal 15 points" in part


def test_notes_and_labels_show_in_both_parts():
    table = a_table()
    seats = (table.seats[0], structs.replace(table.seats[1], bot="medium"))

    mail = mail_for(structs.replace(table, seats=seats, set_deal=True))

    for part in (mail.text, Page(mail.html).text):
        assert "Bo (bot)" in part
        assert "set deal" in part


def test_a_rivals_unseen_card_and_the_order_of_the_decks_change_nothing():
    def mail_with(card, order):
        table = a_table(hands=[Hand(reserved=(card,), secret=(card,))], turn=2)
        decks = tuple(deck[::order] for deck in table.position.decks)
        recent = (Played(1, 0, Move(reserve_deck=2), "player", NOON, drawn=card),)
        return mail_for(structs.replace(table, position=table.position._replace(decks=decks), recent=recent))

    one, *_, other = a_table().position.decks[1]

    assert mail_with(one, 1) == mail_with(other, -1)


@pytest.mark.parametrize(("compose", "turns"), [(turn_mail, 30), (game_over_mail, 1000)])
def test_names_stay_text(compose, turns):
    names = ("<img src=x>", "</table>&amp;", '"><script>', "{{ 7 * 7 }}")

    mail = compose(a_scene(4, turns, seat=None, name="<svg>\r\nBcc: x", names=names), LINKS, ENGLISH)

    page = Page(mail.html)
    assert not page.tags & {"img", "script", "svg"}
    assert all(name in page.text and name in " ".join(mail.text.split()) for name in names)
    assert "<svg> Bcc: x" in mail.subject


def test_a_right_to_left_name_is_fenced_off_from_the_numbers_beside_it():
    mail = turn_mail(replace(a_scene(turns=1), names=("דנה", "Bo")), LINKS, ENGLISH)

    assert "\u200eדנה\u200e: 0 points" in mail.text


def test_the_game_over_mail_gives_the_standings_and_leads_to_the_review():
    scene = a_scene(3, turns=1000, seat=0)
    result = scene.view.ending.result

    mail = game_over_mail(scene, replace(LINKS, review=f"{GAME_URL}/review"), ENGLISH)

    assert next(iter(Page(mail.html).links)) == re.search(r"https://\S+", mail.text)[0] == f"{GAME_URL}/review"
    for name, place, points in zip(("Ada (you)", "Bo", "Cy"), result.places, result.points, strict=True):
        assert f"{place}. {name}: {points} point" in mail.text
    assert f"1st {scene.names[result.winners[0]]}" in Page(mail.html).text
    assert LINKS.replay in Page(mail.html).links
    assert LINKS.replay in mail.text
    assert linked_actions(mail.html) == []


def test_a_game_that_ended_with_no_score_has_no_places():
    scene = a_scene(turns=1000)
    ending = structs.replace(scene.view.ending, result=None)

    mail = game_over_mail(replace(scene, view=structs.replace(scene.view, ending=ending)), LINKS, ENGLISH)

    assert "no score" in mail.subject
    assert "1st" not in Page(mail.html).text


def test_every_word_is_translated_and_no_language_gets_anothers_cached_text():
    language, links = pseudo_language(), replace(LINKS, footer=(), takes_replies=True)
    *played, over = tables_by_turn(a_log(4))
    unusual = [pass_only_table(), fullest_table(2, 1), fullest_table(3, 7), a_table(market=(CARDS[1], *[None] * 11))]
    *scenes, end = (scene_of(table, table.mover, name="Ω", names=tuple("ΑΒΓΔ")) for table in (*played, *unusual, over))
    english = turn_mail(scenes[9], links, ENGLISH)

    mails = [turn_mail(replace(scene, wants_hints=True, is_newcomer=True), links, language) for scene in scenes[:-4:3]]
    mails += [turn_mail(scene, links, language) for scene in scenes[-4:]]
    mails += [turn_mail(scenes[9], links, language, each) for each in ("restored", "reminder", "nudge", "last-call")]
    mails.append(game_over_mail(end, links, language))

    for mail in mails:
        assert untranslated(f"{mail.subject}\n{mail.text}\n{visible_text(mail.html)}") == []
        assert '<html lang="el"' in mail.html
    assert turn_mail(scenes[9], links, ENGLISH) == english


@pytest.mark.parametrize(
    ("played", "news"),
    [
        (Played(1, 0, Move(reserve_deck=2), "player", NOON, drawn=CARDS[41]), "Ada reserved an unseen level 2 card"),
        (Played(1, 0, Move(buy=CARDS[1], noble=NOBLES[1]), "player", NOON, "1A"), " card and won a noble"),
    ],
)
def test_a_subject_tells_a_move_in_one_clause_with_no_full_stop(played, news):
    position = a_table(turn=2).position
    secret = (played.drawn,) if played.drawn else ()
    hands = [position.hands[0]._replace(reserved=secret, secret=secret)]

    subject = mail_for(structs.replace(a_table(hands=hands, turn=2), recent=(played,))).subject

    assert subject.endswith(news)
    assert "." not in subject
