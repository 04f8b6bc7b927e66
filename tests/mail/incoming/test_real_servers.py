"""Playing by reply, through a real Postfix and a real Dovecot."""

from contextlib import closing
from datetime import timedelta
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import make_msgid
from functools import partial
from textwrap import indent
from urllib.parse import unquote

import pytest
from sqlalchemy import text

from splendor_pbem import bots
from splendor_pbem.jobs.definitions import Job, run_until_done
from splendor_pbem.mail.incoming import MAX_BYTES, imap
from splendor_pbem.rules import Position, play
from splendor_pbem.rules.notation import write_move
from splendor_pbem.rules.records import record_from_json
from splendor_pbem.store.transactions import writing
from tests.support.club import ADA, BO, CY, DI
from tests.support.post_office import PASSWORD, PostOffice
from tests.support.product import Product
from tests.support.programs import wait_for
from tests.support.replies import fresh_mail

PLAY = "play@example.org"
TAKE = "take red blue green"


@pytest.fixture
def office():
    with closing(PostOffice(PLAY, ADA, BO, CY, tls=True)) as servers:
        yield servers


@pytest.fixture
def make_club(make_club, office, monkeypatch):
    """Clubs that send through Postfix and read from Dovecot."""
    monkeypatch.setenv("SSL_CERT_FILE", str(office.authority_file))
    return partial(make_club, mail_port=office.smtp_port, reply_address=PLAY, imap_url=office.imap_url(PLAY))


@pytest.fixture
def far_away(monkeypatch):
    """Dovecot is taken for another machine, since STARTTLS is not asked for on loopback."""
    monkeypatch.setattr(imap, "is_loopback", lambda host: False)


def mails_of(office, address, kind):
    office.settle()
    return office.mails(address, f"HEADER X-Splendor-Mail {kind}")


def arrival(office, address, kind):
    [mail] = wait_for(partial(mails_of, office, address, kind), f"the {kind} mail to {address}")
    return mail


def reply_to(mail, words):
    reply = EmailMessage(SMTP)
    reply["From"], reply["To"], reply["Subject"] = mail.to, mail["Reply-To"], f"Re: {mail['Subject']}"
    reply["Message-ID"], reply["In-Reply-To"] = make_msgid(domain="example.org"), mail["Message-ID"]
    quoted = indent(mail.text, "> ", lambda line: True)
    reply.set_content(f"{words}\n\nOn {mail['Date']}, {mail['From']} wrote:\n{quoted}")
    return reply


def send(office, reply):
    office.send(reply["From"], reply["To"].addresses[0].addr_spec, reply.as_bytes())


def answer_turn(office, address, words=TAKE):
    send(office, reply_to(mails_of(office, address, "turn")[-1], words))


def look(club):
    """Let the next look at the mailbox come due, and take it as a runner would."""
    club.now += timedelta(seconds=30)
    run_until_done("inbox", club.jobs.of_worker["inbox"], lambda: True)


def movers(club, game):
    return [turn.by for turn in record_from_json(club.record(game)).turns]


def test_all_from_new_game_to_the_rematch_is_done_by_mail_with_no_http_though_dovecot_restarts(tmp_path, office):
    settings = {"MAIL_SERVER": "127.0.0.1", "MAIL_PORT": str(office.smtp_port), "SWEEP_SECONDS": "0.01"}
    settings |= {"MAIL_DEFAULT_SENDER": "games@example.org", "REPLY_ADDRESS": PLAY, "IMAP_URL": office.imap_url(PLAY)}
    with closing(Product(tmp_path, **settings)) as product:
        # Only a known player may organise.
        product.new(ADA, "bot:easy")
        product.spawn("serve", ["splendor-pbem", "serve"])
        office.send(ADA, PLAY, fresh_mail(ADA, "New game, anyone?", Cc=BO))
        send(office, reply_to(arrival(office, ADA, "help"), "yes"))
        send(office, reply_to(invitation := arrival(office, BO, "invite"), "Yes, count me in"))
        game = invitation.game
        of_game = f"HEADER X-Splendor-Mail turn HEADER X-Splendor-Game {game}"
        [first] = wait_for(lambda: office.mails(ADA, of_game) + office.mails(BO, of_game), "the first turn")
        seats = (ADA, BO) if first.to == ADA else (BO, ADA)
        position, moves = Position.start(record_from_json(product.export(game)).deal), []
        while not position.over:
            turn = len(moves) + 1
            search = f"{of_game} HEADER X-Splendor-Turn {turn}"
            [mail] = wait_for(partial(office.mails, seats[position.mover], search), f"the mail for turn {turn}")
            moves.append(bots.choose("medium", position, seed=1))
            reply = reply_to(mail, write_move(moves[-1], position))
            if turn == 20:
                office.stop_dovecot()
                send(office, reply)
                wait_for(lambda: "IMAP_URL" in product.log(), "the outage to be logged")
                office.start_dovecot()
            else:
                send(office, reply)
            position = play(position, moves[-1])

        send(office, reply_to(arrival(office, BO, "game-over"), "Rematch?"))
        assert "wants a rematch" in arrival(office, ADA, "invite").text
        assert [len(mails_of(office, address, "help")) for address in (ADA, BO)] == [1, 0]
        wait_for(lambda: len(office.mails(PLAY, "UNSEEN")) == 1, "every mail with a key to be marked as read")
        assert [turn.move for turn in record_from_json(product.export(game)).turns] == moves
        assert "Traceback" not in product.log()


def test_our_mail_is_marked_as_read_and_the_hosts_own_is_left_alone(club, office):
    game = club.new_game()
    for address in (PLAY, "play+shopping@example.org"):
        office.send(CY, address, f"From: {CY}\r\nTo: {address}\r\nSubject: Lunch?\r\n\r\n{TAKE}\r\n".encode())
    own = [mail.raw for mail in office.mails(PLAY)]
    answer_turn(office, ADA)

    look(club)
    club.run_jobs()

    assert movers(club, game) == ["player"]
    assert [mail.raw for mail in office.mails(PLAY, "UNSEEN UNANSWERED UNFLAGGED UNDELETED")] == own
    assert [mail["From"] for mail in office.mails(PLAY, "SEEN")] == [ADA]
    assert office.mails(CY) == []


def test_a_reply_that_the_host_has_opened_is_still_played(club, office):
    game = club.new_game()
    answer_turn(office, ADA)
    with office.mailbox(PLAY) as client:
        client.fetch("1", "(BODY[])")
    assert office.mails(PLAY, "UNSEEN") == []

    look(club)

    assert movers(club, game) == ["player"]


def test_a_reply_stays_unread_until_its_move_is_stored_and_is_played_once(club, office):
    def rename_table(old, new):
        with writing() as session:
            session.execute(text(f"ALTER TABLE {old} RENAME TO {new}"))

    game = club.new_game()
    answer_turn(office, ADA)
    rename_table("events", "out_of_reach")

    look(club)

    assert len(office.mails(PLAY, "UNSEEN")) == 1
    rename_table("out_of_reach", "events")
    assert movers(club, game) == []

    look(club)
    look(club)
    club.run_jobs()

    assert movers(club, game) == ["player"]
    assert office.mails(PLAY, "UNSEEN") == []
    assert [mail.kind for mail in office.mails(ADA)] == ["turn", "receipt"]


def nested_too_deeply(reply):
    head = b"".join(f"{name}: {reply[name]}\r\n".encode() for name in ("From", "To", "Message-ID"))
    levels = (b"Content-Type: multipart/mixed; boundary=b%d\r\n\r\n--b%d\r\n" % (n, n) for n in range(2000))
    return head + b"".join(levels) + f"\r\n{TAKE}\r\n".encode()


def too_large(reply):
    return reply.as_bytes() + (b"> " + b"x" * 896 + b"\r\n") * (MAX_BYTES // 900 + 1)


@pytest.mark.parametrize("spoil", [nested_too_deeply, too_large])
def test_a_mail_that_cannot_be_read_plays_nothing_and_holds_up_no_other(club, office, spoil):
    spoilt, sound = club.new_game(ADA, BO), club.new_game(CY, BO)
    reply = reply_to(mails_of(office, ADA, "turn")[0], TAKE)
    office.send(ADA, reply["To"].addresses[0].addr_spec, spoil(reply))
    answer_turn(office, CY)

    look(club)

    assert (movers(club, spoilt), movers(club, sound)) == ([], ["player"])


def test_nobody_times_out_while_the_mailbox_is_down_and_a_reply_that_waited_is_played(club, office):
    answered, silent = club.new_game(ADA, BO, turn_time="1h"), club.new_game(CY, BO, turn_time="1h")
    club.wait(minutes=50)
    [last_call] = mails_of(office, ADA, "last-call")
    office.stop_dovecot()
    send(office, reply_to(last_call, TAKE))

    # A runner logs a job's fault and goes on, where the club would raise it.
    inbox_job = club.jobs.of_worker["inbox"]
    club.jobs.of_worker["inbox"] = Job(partial(run_until_done, "inbox", inbox_job, lambda: True))
    club.wait(hours=3)

    assert (movers(club, answered), movers(club, silent)) == ([], [])

    office.start_dovecot()
    club.wait(minutes=5)
    club.run_jobs()

    assert (movers(club, answered), movers(club, silent)) == (["player"], ["stand-in"])


def test_a_bounce_from_postfix_stops_mail_to_that_address_and_tells_the_table(club, office):
    game = club.new_game(DI, BO, turn_time="1h")
    office.settle()

    look(club)
    club.wait(minutes=62)

    [notice] = [mail for mail in mails_of(office, BO, "notice") if "reaching" in mail["Subject"]]
    assert "bounces" in notice.text
    assert movers(club, game) == ["stand-in"]
    [bounce] = office.mails(PLAY)
    assert bounce.message.get_content_type() == "multipart/report"
    assert office.mails(PLAY, "UNSEEN") == []


@pytest.mark.usefixtures("far_away")
@pytest.mark.parametrize("scheme", ["imap", "imaps"])
def test_the_password_travels_under_tls(make_club, office, scheme):
    club = make_club(imap_url=office.imap_url(PLAY, scheme))
    game = club.new_game()
    answer_turn(office, ADA)

    look(club)

    assert movers(club, game) == ["player"]
    logins = [line for line in office.log("dovecot").splitlines() if f"Login: user=<{PLAY}>" in line]
    assert {", TLS," in line for line in logins} == {True}


@pytest.mark.usefixtures("far_away")
@pytest.mark.parametrize("scheme", ["imap", "imaps"])
def test_an_untrusted_certificate_is_logged_and_gets_no_password(make_club, office, monkeypatch, caplog, scheme):
    monkeypatch.delenv("SSL_CERT_FILE")

    look(make_club(imap_url=office.imap_url(PLAY, scheme)))

    assert "IMAP_URL" in caplog.text
    assert "certificate" in caplog.text
    assert PASSWORD not in unquote(caplog.text)
    assert PLAY not in office.log("dovecot")


@pytest.mark.usefixtures("far_away")
def test_a_server_that_offers_no_tls_gets_no_password(make_club, caplog):
    with closing(PostOffice(PLAY)) as plain:
        look(make_club(imap_url=plain.imap_url(PLAY)))

        assert "STARTTLS" in caplog.text
        assert PLAY not in plain.log("dovecot")


@pytest.mark.parametrize("password", ["not/the one", "émeraude"])
def test_a_wrong_password_is_logged_with_its_cause_and_not_shown(make_club, office, caplog, password):
    look(make_club(imap_url=office.imap_url(PLAY, password=password)))

    assert "IMAP_URL" in caplog.text
    assert "Authentication failed" in caplog.text
    assert password not in unquote(caplog.text)
