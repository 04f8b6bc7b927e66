import pytest

from splendor_pbem.rules import read_move
from splendor_pbem.typed import Request, read_typed
from tests.typed.corpus import POSITIONS

POSITION = POSITIONS["early"]

REQUESTS = {
    "yes": [
        "yes",
        "Y",
        "Yes please!",
        "sure, count me in",
        "Hi Ada,\n\nYes\n\nBo White\nSent from my iPhone",
        "yes, that's right, thanks",
        "Yes please. It has been ages since we played!",
        "ok go ahead",
        "yes\nthanks, Bo",
        "Yes\n\nThis mail is confidential. If it is not for you, do not copy it.",
        "yes\nRuby Green",
    ],
    "no": ["no", "No thanks", "nope", "Sorry, not this time", "no thanks, too busy this month", "No, that's wrong"],
    "undo": [
        "undo",
        "oops, take that back",
        "Can I undo that?",
        "Oops! I meant black not green, can I take that back?",
    ],
    "board": ["board?", "Hi Bo, send me the board please\n\nAda", "Can I see the board again?"],
    "status": ["status", "whose turn is it?", "What's the score?", "Is it my turn?"],
    "help": ["HELP", "I need help", "help me please", "how does this work?"],
    "rules": ["rules", "What are the rules?"],
    "hint": ["hint please", "what should I do?", "give me a hint", "Can I have a hint?"],
    "nudge": ["nudge", "Please nudge Bo", "give them a nudge"],
    "more-time": ["more time", "Can I have more time?", "I need more time", "give Bo more time"],
    "start-clock": ["start the clock"],
    "resign": ["I resign.", "I give up", "You are too good, I resign", "ok, I'd like to resign this game"],
    "end-game": ["end game", "Let's end this game"],
    "rematch": ["rematch", "rematch?", "gg! Rematch?", "Well played. Want a rematch?", "How about a rematch?"],
    "new-game": ["new game", "New game please", "Start a new game with Bo and Cy"],
    "cancel-plan": ["cancel plan", "please cancel my plan"],
    "plan": ["plan"],
    "holiday": ["holiday\nSent from my iPhone", "I'm on holiday"],
    "back": ["back", "I'm back!", "back from holiday"],
    "stop": ["STOP", "unsubscribe", "please stop emailing me", "unsubscribe me"],
    "start": ["start"],
    "daily": ["daily", "one mail a day please"],
    "not-daily": ["not daily", "stop the digest"],
}
CHAT = [
    "don't stop now",
    "no way you got that noble",
    "I should just resign, haha",
    "I won't resign",
    "resign?",
    "If you take that card, I resign",
    "I resign. Just kidding!",
    "how was your holiday",
    "I was away for 2 weeks",
    "yes I saw the match",
    "Yes, I saw the match",
    "yes?",
    "yes but not yet",
    "yes but…",
    "yes if Bo plays",
    "Yes. Actually no.",
    "yes\n\nno wait",
    "yes, with black instead of red",
    "not sure",
    "again?",
    "thanks for your help",
    "thanks for the nudge",
    "stop it",
    "Stop, you are killing me",
    "no problem",
    "good start",
    "nice board",
    "no rematch for me",
    "take 2 black. Actually, take that back",
    "no, take 2 purple",
]


@pytest.mark.parametrize("position", [POSITION, None], ids=["in a game", "with no game"])
@pytest.mark.parametrize(("text", "name"), [(text, name) for name in REQUESTS for text in REQUESTS[name]])
def test_a_request_is_read_in_peoples_words(text, name, position):
    reading = read_typed(text, position)
    assert (reading.request, reading.move, reading.proposal, reading.fault) == (Request(name), None, None, None)


@pytest.mark.parametrize("text", CHAT)
def test_chat_is_no_request(text):
    reading = read_typed(text, POSITION)
    assert (reading.request, reading.move) == (None, None)


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("holiday 10 days", 10),
        ("holiday 10", 10),
        ("I'm away for 2 weeks", 14),
        ("Hi all, I am on vacation for a week. Bo", 7),
        ("away for a fortnight", 14),
        ("holiday, three days", 3),
        ("I'm away for the next 5 days", 5),
    ],
)
def test_a_holiday_has_its_length(text, days):
    assert read_typed(text, None).request == Request("holiday", days=days)


@pytest.mark.parametrize(
    "text",
    [
        "plan buy 1c, else reserve 2b",
        "Plan: buy 1C otherwise reserve 2B",
        "plan buy 1c or reserve 2b",
        "plan buy 1c then reserve 2b",
        "Hi,\n\nplan\nbuy 1c\nelse reserve 2b\n\nThanks, Bo",
        "plan: buy 1c if it's still there, if not reserve 2b",
    ],
)
def test_a_plan_has_its_steps_in_order(text):
    steps = (read_move("buy 1c", POSITION), read_move("reserve 2b", POSITION))
    assert read_typed(text, POSITION).request == Request("plan", steps=steps)


@pytest.mark.parametrize(
    "text",
    ["plan buy 1c, else 2 purple", "plan if Bo takes 1a, buy 1c", "plan don't buy 1c", "plan if I get 2 red buy 1c"],
)
def test_a_plan_is_read_whole_or_not_at_all(text):
    reading = read_typed(text, POSITION)
    assert (reading.request, reading.move, reading.proposal) == (None, None, None)
    assert reading.fault


@pytest.mark.parametrize(
    ("beside", "request_"),
    [
        (". I'm away for 2 weeks", Request("holiday", days=14)),
        ("\nholiday 10 days", Request("holiday", days=10)),
        (", and I am on vacation for 3 days", Request("holiday", days=3)),
        (". I was away for 2 weeks", None),
        (". I'm on holiday", None),
        ("\nstatus\nrules", None),
    ],
)
def test_only_a_holiday_with_its_length_goes_with_a_move(beside, request_):
    reading = read_typed(f"take 2 blue{beside}", POSITION)
    assert (reading.move, reading.request) == (read_move("take 2 blue", POSITION), request_)


def test_a_new_game_has_the_addresses_in_the_text():
    reading = read_typed("new game with bo@example.org and cy.green@example.com.", None)
    assert reading.request == Request("new-game", addresses="bo@example.org,cy.green@example.com")


def test_with_no_game_a_move_is_only_an_attempt():
    reading = read_typed("take red blue green\nsay hello", None)
    assert (reading.move, reading.proposal, reading.is_attempt, reading.remarks) == (None, None, True, ("hello",))
