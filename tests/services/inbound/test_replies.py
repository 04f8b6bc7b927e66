from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from splendor_pbem.mail.incoming import ingest as handler
from splendor_pbem.mail.incoming.ingest import ingest
from splendor_pbem.services.accounts import preferences
from splendor_pbem.services.inbound import conversation, mailbox
from splendor_pbem.services.play import boards
from tests.support.club import ADA, BO, CY, DI
from tests.support.replies import answer_to, deliver, reply_to, report_on


def examples_in(mail):
    return [line.removesuffix(":") for line in mail.text.splitlines() if line.startswith(("take", "buy", "reserve"))]


def test_the_example_in_every_turn_mail_plays(club):
    game = club.new_game()
    for turn in range(1, 21):
        mail = club.turn_mail(game)
        example = mail.text.partition("for example: ")[2].splitlines()[0]
        deliver(club, reply_to(mail, example))
        assert (club.table(game).turn, example in mail.html) == (turn + 1, True)


def test_without_a_reply_address_mail_does_not_ask_for_replies(make_club):
    club = make_club()

    mail = club.turn_mail(club.new_game())

    assert (mail["Reply-To"], "for example" in mail.text) == (None, False)


def test_a_move_gets_a_threaded_receipt_and_only_what_follows_say_is_shown(any_club):
    club = any_club
    game = club.new_game()
    typed = "Hi Bo, my private thoughts\n\nI'll take two reds\nsay Watch out!\n\nAda"

    turn, receipt = deliver(club, reply_to(club.turn_mail(game), typed, Message_ID="<mine@example.org>"))

    assert (receipt.kind, receipt.to, receipt["In-Reply-To"]) == ("receipt", ADA, "<mine@example.org>")
    assert "You took 2 red" in receipt.text
    assert receipt["Subject"].startswith("You took 2 red in ")
    assert receipt["Subject"].endswith(" (turn 1)")
    assert "Watch out!" in turn.text
    assert "private thoughts" not in club.dump()


@pytest.mark.parametrize("later_turns", [1, 2, 3])
def test_a_receipt_that_leaves_late_still_tells_its_own_turn(club, later_turns):
    game = club.new_game()
    ingest(reply_to(club.turn_mail(game), "take 2 red"), club.settings, club.now)
    for address in [BO, ADA, BO][:later_turns]:
        key = boards.game_for(game, club.player(address), club.now).move_key
        club.press(f"/m/{key}/reserve-deck-1")

    club.run_jobs()

    assert "You took 2 red" in club.inbox.one("receipt").text


def test_receipts_can_be_turned_off(club):
    game = club.new_game()
    preferences.choose_mails(club.player(ADA), ["turns"])

    assert [mail.kind for mail in deliver(club, reply_to(club.turn_mail(game), "take 2 red"))] == ["turn"]


@pytest.mark.parametrize(("text", "kind"), [("take 2 red", "receipt"), ("take purple", "help")])
def test_a_mail_that_arrives_several_times_at_once_acts_once(any_club, text, kind):
    club = any_club
    raw = reply_to(club.turn_mail(club.new_game()), text)

    def take(_):
        with club.app.app_context():
            ingest(raw, club.settings, club.now)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(take, range(4)))
    club.run_jobs()

    assert [mail.kind for mail in club.inbox.find(to=ADA)] == ["turn", kind]


@pytest.mark.parametrize(
    ("headers", "plays"),
    [({"In_Reply_To": None}, True), ({"To": "games@example.org"}, True), ({"To": BO, "In_Reply_To": None}, False)],
)
def test_the_key_is_found_in_the_address_or_the_thread_and_from_alone_proves_nothing(club, headers, plays):
    game = club.new_game()

    mails = deliver(club, reply_to(club.turn_mail(game), "take 2 red", **headers))

    assert (club.table(game).turn == 2, bool(mails)) == (plays, plays)


def test_a_reply_key_opens_no_page_and_a_links_key_plays_no_reply(club):
    mail = club.turn_mail(game := club.new_game())
    link_key, reply_key = mail.board.rpartition("/")[2], mail.sender.partition("+")[2].partition("@")[0]

    deliver(club, reply_to(mail, "take 2 red", To=f"play+{link_key}@example.org", In_Reply_To=None))

    assert (club.open(f"/m/{reply_key}").status, club.table(game).turn) == (404, 1)


def test_another_address_plays_only_once_the_player_has_allowed_it(any_club):
    club = any_club
    mail = club.turn_mail(game := club.new_game())
    asked = answer_to(club, mail, "take 2 red\nsay sneaky", From="ada@example.net")
    link = next(link for link in asked.links if "/confirm/" in link)
    club.open(link)
    assert "ada@example.net" in answer_to(club, mail, "take 2 red", From="ada@example.net").text
    assert "sneaky" not in club.dump()

    club.press(link)
    deliver(club, reply_to(mail, "take 2 red", From="Ada <ADA@example.net>"))

    assert club.table(game).turn == 2
    assert club.inbox.find(to="ada@example.net") == []
    assert "ada@example.net" not in club.signed_in(ADA).press("/settings", "Remove").text


def test_a_reply_to_an_older_mail_never_plays_even_at_the_newest_address(club):
    old = club.turn_mail(game := club.new_game())
    club.play(game)
    club.play(game)

    for to in (old["Reply-To"], club.turn_mail(game)["Reply-To"]):
        assert "Turn 1 has already been played" in answer_to(club, old, "reserve 1a", To=to).text
    assert club.table(game).turn == 3


@pytest.mark.parametrize(
    ("text", "cause"), [("buy 3a", "You can’t afford 3A"), ("take red blue purple", "purple"), ("", "")]
)
def test_an_unclear_or_illegal_reply_gets_its_cause_and_examples_that_work(club, text, cause):
    game = club.new_game()

    answer = answer_to(club, club.turn_mail(game), text)

    assert cause in answer.text
    assert text in answer.text
    deliver(club, reply_to(answer, examples_in(answer)[-1]))
    assert club.table(game).turn == 2


def test_a_remark_beside_an_illegal_move_is_not_passed_on(club):
    answer = answer_to(club, club.turn_mail(club.new_game()), "buy 3a\nsay got it")

    assert "not passed on" in answer.text
    assert "got it" not in club.dump()


def test_a_move_that_lacks_a_choice_is_asked_for_it_with_links(club):
    game = club.new_game(ADA, BO, CY, DI)
    for _ in range(3):
        for action in ("take-white-blue-green", *["reserve-deck-1"] * 3):
            club.play(game, action)

    answer = answer_to(club, club.turn_mail(game), "take green red black")

    assert "2 tokens must go back" in answer.text
    club.press([link for link in answer.links if "return=" in link][2])
    returned = club.record(game)["turns"][-1]["move"]["return"]
    assert examples_in(answer)[2].endswith(" ".join(f"{count} {colour}" for colour, count in returned.items()))


def test_board_sends_the_board_again_and_chat_is_told_that_it_changed_nothing(club):
    mail = club.turn_mail(club.new_game())

    [again] = deliver(club, reply_to(mail, "board"))
    _, receipt = deliver(club, reply_to(again, "take 2 red"))

    assert again.actions == mail.actions
    assert "no move and no request" in answer_to(club, receipt, "Lovely weather here").text


def test_resigning_and_holidays_wait_for_a_press(any_club):
    club = any_club
    mail = club.turn_mail(game := club.new_game(turn_time="2d"))
    holiday, resign = (answer_to(club, mail, text).links[0] for text in ("holiday", "I resign"))
    club.open(resign)
    assert (club.table(game).status, club.table(game).clock.stopped_until) == ("running", None)

    assert club.press(holiday, days="99").status == 400
    club.press(holiday, days="4")
    assert club.table(game).clock.stopped_until == club.now + timedelta(days=4)
    club.press(resign)

    assert club.record(game)["result"]["winners"] == [1]


def test_a_robot_with_no_headers_runs_out_of_things_to_answer(club):
    game = club.new_game()
    waiting = [club.turn_mail(game)]

    while waiting:
        assert len(club.inbox.mails) < 20
        waiting += deliver(club, reply_to(waiting.pop(), "Your ticket has been logged."))

    assert len(club.inbox.find("help")) == conversation.UNCLEAR_ANSWERS
    assert answer_to(club, club.inbox.mails[-1], "holiday")
    deliver(club, reply_to(club.inbox.mails[-1], "take 2 red"))
    assert club.table(game).turn == 2


def test_a_robot_whose_words_are_a_request_runs_out_too_however_slow_it_is(club):
    waiting = [club.turn_mail(club.new_game())]

    while waiting:
        assert len(club.inbox.mails) < 3 * conversation.OTHER_ANSWERS
        club.now += timedelta(days=1)
        waiting += deliver(club, reply_to(waiting.pop(), "status"))

    assert len(club.inbox.find("help")) >= conversation.OTHER_ANSWERS


def test_the_examples_in_an_answer_keep_the_colours_that_were_asked_for(club):
    [answer] = deliver(club, reply_to(club.turn_mail(club.new_game()), "take red black purple"))

    assert "take white red black" in answer.text
    assert "take 2 red" in answer.text


def test_a_mail_that_breaks_the_reader_is_set_aside_with_its_reason(club, monkeypatch):
    raw = reply_to(club.turn_mail(club.new_game()), "take 2 red")
    monkeypatch.setattr(handler, "read_incoming", lambda *_: 1 / 0)

    assert ingest(raw, club.settings, club.now) == "set aside"
    assert ["ZeroDivisionError" in mail.reason for mail in mailbox.mail_set_aside()] == [True]


def test_a_bounce_stops_mail_tells_the_table_and_the_game_goes_on_without_a_forfeit(any_club):
    club = any_club
    mail = club.turn_mail(game := club.new_game(turn_time="1h", on_timeout="forfeit"))

    [notice] = deliver(club, report_on(mail, "5.1.1"))
    club.wait(hours=1)

    assert (notice.to, "bounces" in notice.text, club.inbox.find(to=ADA)) == (BO, True, [mail])
    assert club.record(game)["turns"][0]["by"] == "stand-in"


def test_a_delay_and_a_forged_bounce_change_nothing(club):
    mail = club.turn_mail(club.new_game(turn_time="1h"))
    token, key = mail["Message-ID"].strip(" <>").partition("@")[0].split(".")
    forged = report_on(mail, "5.1.1").replace(token.encode(), b"0" * 24).replace(key[10:].encode(), b"a" * 22)

    for raw in (report_on(mail, "4.4.1", "delayed"), forged):
        assert deliver(club, raw) == []
    club.wait(minutes=45)

    assert club.inbox.one("last-call").to == ADA


def test_a_refusal_by_policy_stops_no_mail_and_runs_no_clock(any_club):
    club = any_club
    game = club.new_game(turn_time="20m")

    deliver(club, report_on(club.turn_mail(game), "5.7.1"))
    club.wait(minutes=45)
    deliver(club, report_on(club.inbox.one("last-call"), "5.7.1"))
    club.wait(minutes=34)

    assert [mail.kind for mail in club.inbox.mails] == ["turn", "turn", "reminder", "last-call", "last-call"]
    assert club.differences() == []


def test_the_box_on_the_board_reads_the_same_words_and_keeps_a_refused_one(club):
    board = club.turn_mail(game := club.new_game()).board

    refused = club.press(board, "Show this move", move="buy 3a")
    club.press(club.press(board, "Show this move", move="Take two rubies, please"))

    assert ("You can’t afford 3A" in refused.text, refused.form("Show this move")[1]["move"]) == (True, ["buy 3a"])
    assert club.record(game)["turns"][0]["move"] == {"take": ["red", "red"]}


def test_the_pipe_plays_a_move_and_asks_for_a_retry_while_there_is_no_database(product):
    product.env["REPLY_ADDRESS"] = "play@example.org"
    product.run("ingest", feed=b"anything", status=75)
    assert not (product.folder / "data").exists()
    game = product.serve().new(ADA, BO)
    mail = product.inbox.wait("turn")

    product.run("ingest", feed=b"\xff\0 no mail at all")
    product.run("ingest", "--to", mail.sender, feed=reply_to(mail, "take 2 red", To=BO, In_Reply_To=None))

    assert product.inbox.wait("turn", game=game, turn=2).to == BO
