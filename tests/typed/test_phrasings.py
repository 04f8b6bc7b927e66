import pytest

from splendor_pbem.i18n import sentences
from splendor_pbem.rules import Gems, Hand, read_move
from splendor_pbem.typed import read_typed
from tests.support.positions import a_position, cards
from tests.typed.corpus import FILES, POSITIONS, load, marks, tried

POSITION = a_position(Hand(reserved=cards(80)))
FOOTER = (
    "This mail is confidential. If it reached you in error, do not copy it,\n"
    "pass it on or take any action. Please disregard it. We reserve the right to read it."
)

ACCEPTED = {
    "take red blue green": [
        "TAKE RED, BLUE & GREEN!",
        "take red+blue+green",
        "take red/blue/green",
        "take red-blue-green",
        "ｔａｋｅ　ｒｅｄ\u00a0blue，green",
        "I’ll take a red, a blue and a green",
        "*take* **red** blue green",
        "“take red blue green”",
        "grab rubies, sapphires and emeralds",
        "pick up one each of red, blue and green tokens",
        "take three tokens: red, blue, green",
        "take 1 red, 1 blue, 1 green",
        "Hi Bo, take red blue green. Thanks!",
        "Hi Ruby, take red blue green, thanks Bo",
        "back from holiday, take red blue green",
        "Thanks for your help.\ntake red blue green",
        "I'll take red, blue \nand green.",
        "take:\n- red\n- blue\n- green",
        "red, blue, green",
        "Hi Bo,\nRed Blue Green\n\nAda",
        "take R B G",
        "take rgb",
        "take red blue green\n\nada.green@example.org\nwww.red-lane.example",
        "take red blue green\n\nI need the red for my next card",
        "take red blue green\n\nIf you are free on Friday, come for dinner.",
        "Sorry I was away\ntake red blue green",
        "Hi Bo, hope you are well\ntake red blue green",
        "I'd like to\ntake red blue green",
        "I'll have red, blue and green",
        "take red blue green\n\nTake green, red and blue.",
        "take red blue green :) 🙂",
        "take red blue green\nAda White\nBlack Lane Books\nFlat 2B",
        "take red blue green\nRuby",
        "take red blue green\nSent from my iPhone",
        "take red blue green\n\nTake care,\nAda\n\nGet Outlook for iOS",
        "take red blue green\nよろしくお願いします。",
        f"take red blue green\n{FOOTER}",
        "CAUTION: External mail. Do not open links\ntake red blue green",
        "How are you? Sorry for the wait. My move: take red blue green",
        "I see you took my 2b! I'll take red blue green. Can't wait for Friday.",
        "take red blue green - Ada",
        "take red blue - Green",
        "take red blue green\n\nIf anyone fancies lunch, shout.",
        "take red blue green\n\nThat was a close one! No rush.",
        "I don't play much these days.\n\ntake red blue green",
        "How was work this week?\n\nHere is my move.\n\ntake red blue green",
        "take red blue green\n\nLiebe Grüße\nAda",
        "say don't buy 2b\ntake red blue green",
    ],
    "take 2 red": ["take two reds", "take 2x red", "take red red", "get red x2", "take 2r"],
    "take red blue green white": ["take red blue green white", "take red blue green\nand white"],
    "buy 2b": ["I'd like to buy 2B please", "purchase card 2B", "buy B2", "buy level 2, card B", "buy 2-b"],
    "buy r1": ["buy my reserved card", "buy my first reserved card", "Buy R1."],
    "reserve 2b": ["Reserving 2B", "reserve 2b and take a gold"],
    "reserve deck 2": ["reserve from deck 2", "reserve the top of level 2", "reserve a card from the level two deck"],
    "reserve 2b return gold": ["reserve 2b and give back a gold"],
    "take red blue green return white": [
        "take red blue green and give back a white",
        "take red blue green. I'll put a white back.",
        "take red blue green\n\ndiscard a diamond",
        "take red blue green (return white)",
    ],
    "buy 2b pay 2 red gold": ["buy 2b, pay with 2 red and a gold", "buy 2b using two rubies and a joker"],
    "buy 2b noble n2": ["buy 2b noble N2", "buy 2b.\nI choose noble 2", "buy 2b and take noble N2", "buy 2b\nN2"],
    "pass": ["pass", "I'll pass, thanks"],
}

UNCLEAR = [
    "take red blue green\nreserve 2b",
    "take red blue green\nresrve 2b",
    "take red blue green\n\nwhite blue black",
    "buy 2b 2c",
    "take red blue green\nresign",
    "Don't take red blue green",
    "Do not\ntake red blue green",
    "take white blue green, not red",
    "take red blue green\nnot green, white",
    "Can I take red, blue and green",
    "take red blue green?",
    "take red blue green. Is that allowed?",
    "take red blue green\n?",
    "if 2b is gone, buy 2c",
    "buy 2c\nif Bo leaves it",
    "buy 2b or 2c",
    "maybe take red blue green",
    "I would have bought 2b",
    "I'd take red blue green",
    "buy 2b next turn",
    "Next turn:\n\nbuy 2b",
    "take red blue green\n\nno wait",
    "take red blue green\nActually, let me think",
    f"take red blue green\n{FOOTER}\nScratch that",
    "take red blue green. Swap green for white.",
    "Bo took red blue green",
    "you should take red blue green",
    "Bo: take red blue green",
    "Bo will take red blue green",
    "Bo has\nred blue green",
    "say I think you should\ntake red blue green",
    "take red blue purple",
    "take red blue green purple",
    "take red blue green\npurple",
    "~~take red blue green~~",
    "take 2b",
    "take red blue green\nOn reflection I'd prefer white",
    "take red blue green\nThat was Bo's move",
    "take red blue green\nwould be silly",
    "take red blue green\nI resign, sorry Bo",
    "take red blue green\nstop",
    "take red blue green\nI want 2b",
    "take red blue green\nas long as there are enough",
    "take red blue green\nPlease check with the sender\nactually no",
    "Bo said\n\ntake red blue green",
    "Bo is going to\ntake red blue green",
    "e.g. take red blue green",
    "Is this right? take red blue green",
    "Do I\ntake red blue green",
    "If Bo passes\ntake red blue green",
    "hi Bo takes red blue green",
    "take red blue green\n\nDon't play yet, I want to check the board",
    "Please do not play the line below.\n\ntake red blue green",
    "What happens if I send this?\n\ntake red blue green",
    "take red blue green\n\nWill the server accept that?",
    "Here is what Bo told me to do.\n\ntake red blue green",
    "take red blue green\n\nThat was meant for my other game",
    "take red blue green\n\nOn second look I'd rather have the card",
    "take red blue green\n\nThat's what I would do in your place",
    "take red blue green\n\nThis is only what I had in mind",
    "take red blue green\n\nNein, doch nicht",
    "take red blue green\n\nNon, pardon, plutôt deux noirs",
    "take red blue green - Maybe",
    "take red blue green - Kidding",
    "take two tokens: red, blue, green",
    "reserve 2",
    "buy 4e",
    "buy r2",
    "return red",
    "take red blue green return red return blue",
    "take red blue green" + " " * 20_000,
]


@pytest.mark.parametrize(("text", "strict"), [(text, strict) for strict in ACCEPTED for text in ACCEPTED[strict]])
def test_a_clear_move_is_read_however_it_is_put(text, strict):
    reading = read_typed(text, POSITION)
    assert (reading.move, reading.fault, reading.is_attempt) == (read_move(strict, POSITION), None, True)


@pytest.mark.parametrize("text", UNCLEAR, ids=lambda text: text[:60])
def test_an_unclear_move_is_proposed_or_refused_with_a_reason(text):
    reading = read_typed(text, POSITION)
    assert (reading.move, reading.request, reading.is_attempt) == (None, None, True)
    assert reading.proposal or reading.fault.code in sentences()


@pytest.mark.parametrize(
    "text",
    ["", "thanks!", "gg", "thanks for your help", "I'll pass it on", "Ada White", "I won't resign", FOOTER],
)
def test_chat_is_neither_an_attempt_nor_a_request(text):
    reading = read_typed(text, POSITION)
    assert (reading.move, reading.request, reading.is_attempt) == (None, None, False)
    assert reading.fault.code in sentences()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_the_phrasings_meet_the_marks(path):
    found = marks([tried(row) for row in load(path)])
    assert found.wrong == 0
    assert found.played >= 0.95 * found.clear
    assert found.understood >= 0.9 * found.rough


@pytest.mark.parametrize(
    ("text", "is_interpreted"),
    [
        ("Hi, I'll take two rubies please", False),
        ("reserve B2", False),
        ("take 2 gren", True),
        ("take 🔴🔴", True),
        ("reserve the green card on level 2", True),
    ],
)
def test_a_reading_says_whether_it_was_interpreted(text, is_interpreted):
    reading = read_typed(text, POSITIONS["opening"])
    assert (bool(reading.move), reading.is_interpreted) == (True, is_interpreted)


def test_an_illegal_move_is_never_proposed():
    assert read_typed("maybe buy 3a?", POSITIONS["opening"]).proposal is None


def test_remarks_are_kept_as_typed_and_never_played():
    reading = read_typed("Say: Take red blue green!\nSAY <b>½</b>\nsaying nothing", POSITION)
    assert (reading.remarks, reading.move, reading.fault) == (("Take red blue green!", "<b>½</b>"), None, None)


def test_a_fault_names_the_word_and_quotes_only_the_attempt():
    reading = read_typed("Hi Bo,\n\ntake red blue purple\n\nAda", POSITION)
    assert "“purple”" in str(reading.fault)
    assert reading.understood == "take red blue purple"
    assert reading.colours == Gems(red=1, blue=1)


def test_one_of_several_reserved_cards_must_be_named():
    assert "R1 or R2" in str(read_typed("buy my reserved card", a_position(Hand(reserved=cards(80, 81)))).fault)
