import hmac
import io
import json
from urllib.parse import urlencode

import pytest

from splendor_pbem.mail.incoming import MAX_BYTES
from splendor_pbem.web import posted_mail, webhook
from tests.support.raw_mails import a_mail, part
from tests.support.replies import reply_to

SECRET = "a long enough secret"


@pytest.fixture
def club(make_club):
    return make_club(reply_address="play@example.org", inbound_secret=SECRET, mailgun_signing_key="signing")


def post(club, **options):
    return club.open("/inbound/mime", "POST", **options).status


def signed(club, raw, age=0, token="t1", key=b"signing"):
    timestamp = str(int(club.now.timestamp()) - age)
    signature = hmac.new(key, (timestamp + token).encode(), "sha256").hexdigest()
    return {"body-mime": raw.decode(), "timestamp": timestamp, "token": token, "signature": signature}


@pytest.mark.parametrize(
    "wrap",
    [
        lambda raw: {"data": raw, "content_type": "message/rfc822"},
        lambda raw: {"data": {"email": raw.decode()}},
        lambda raw: {"data": {"email": (io.BytesIO(raw), "mail.eml")}},
        lambda raw: {"json": {"RawEmail": raw.decode()}},
    ],
    ids=["body", "field", "file", "json"],
)
@pytest.mark.slow
def test_raw_mail_plays_with_the_right_password_however_large(club, wrap):
    game = club.new_game()
    raw = reply_to(club.turn_mail(game), "take 2 red", photo=bytes(1_000_000))

    assert post(club, auth=("any", "wrong"), **wrap(raw)) == 401
    assert club.table(game).turn == 1
    assert post(club, auth=("any", SECRET), **wrap(raw)) == 200
    assert club.table(game).turn == 2


@pytest.mark.parametrize(
    ("content_type", "encode"),
    [
        ("application/x-www-form-urlencoded", lambda raw: urlencode({"a": "", "email": raw, "b": "="}).encode()),
        ("application/x-www-form-urlencoded", lambda raw: urlencode({"email": raw}, safe="=").encode()),
        (
            "multipart/form-data; boundary=x",
            lambda raw: b'--x\r\nContent-Disposition: form-data; name="email"\r\n\r\n%s\r\n--x--\r\n' % raw,
        ),
    ],
    ids=["urlencoded", "bare equals signs", "multipart"],
)
def test_a_form_field_reaches_the_parser_byte_for_byte(club, monkeypatch, content_type, encode):
    raw = a_mail(part("say Grüße =41 %41 \r\n".encode("latin-1") + bytes(range(256)), "text/plain; charset=iso-8859-1"))
    received = []
    monkeypatch.setattr(webhook, "ingest", lambda mail, *_: received.append(mail))

    assert post(club, auth=("any", SECRET), data=encode(raw), content_type=content_type) == 200
    assert received == [raw]


@pytest.mark.parametrize("content_type", ["multipart/form-data", "multipart/form-data; boundary=x", "application/json"])
def test_a_damaged_post_holds_no_mail(club, content_type):
    assert post(club, auth=("any", SECRET), data=b"[", content_type=content_type) == 400


def test_a_mailgun_signature_must_be_right_fresh_and_for_one_mail(club):
    game = club.new_game()
    asking, moving = (reply_to(club.turn_mail(game), text) for text in ("help", "take 2 red"))

    assert post(club, data=signed(club, moving, key=b"guess")) == 401
    assert post(club, data=signed(club, moving, age=4 * 86400)) == 401
    assert post(club, data=signed(club, asking)) == post(club, data=signed(club, asking)) == 200
    assert (post(club, data=signed(club, moving)), club.table(game).turn) == (401, 1)
    assert (post(club, data=signed(club, moving, token="t2")), club.table(game).turn) == (200, 2)


def test_a_late_retry_plays_and_its_token_stays_spent_while_its_signature_holds(club):
    game = club.new_game()
    late = signed(club, reply_to(club.turn_mail(game), "take 2 red"), age=9 * 3600)

    assert (post(club, data=late), club.table(game).turn) == (200, 2)
    for days in (2, 29):
        club.wait(days=days)
        other = late | {"body-mime": reply_to(club.turn_mail(game), "take 2 blue").decode()}
        assert (post(club, data=other), club.table(game).turn) == (401, 2)


@pytest.fixture
def received(monkeypatch):
    calls = []
    monkeypatch.setattr(webhook, "ingest", lambda mail, settings, now, recipient: calls.append((mail, recipient)))
    return calls


@pytest.mark.parametrize("chunk", [1, 2, 3, 7])
def test_a_form_is_the_same_wherever_it_is_cut(club, monkeypatch, received, chunk):
    monkeypatch.setattr(posted_mail, "_CHUNK", chunk)
    raw = bytes(range(256)) + b"%41=41 +\r\n"
    form = "bare&&email=first&" + urlencode({"x" * 200: "email", "email": raw, "recipient": "a+b@example.org"})

    assert post(club, auth=("", SECRET), data=form, content_type="application/x-www-form-urlencoded") == 200
    assert received == [(raw, "a+b@example.org")]


@pytest.mark.parametrize("only_ascii", [True, False])
def test_a_long_mail_in_json_keeps_every_character(club, received, only_ascii):
    mail = '🙂é"\\ud83d\r\n' * 3000 + "€🙂a" * 100_000
    fields = {"Headers": [{"RawEmail": "no"}], "email": 7, "RawEmail": mail, "OriginalRecipient": "a@example.org"}

    body = json.dumps(fields, ensure_ascii=only_ascii)
    assert post(club, auth=("", SECRET), data=body, content_type="application/json") == 200
    assert received == [(mail.encode(), "a@example.org")]


def test_half_a_character_in_json_does_not_lose_the_mail(club, received):
    assert post(club, auth=("", SECRET), json={"Subject": "\udc80", "RawEmail": "a\ud83db"}) == 200
    assert received == [("a\ufffdb".encode(), "")]


def test_the_largest_mail_fits_with_every_byte_escaped(club, received):
    form = b"body-mime=" + b"%2F" * MAX_BYTES

    assert post(club, auth=("", SECRET), data=form, content_type="application/x-www-form-urlencoded") == 200
    assert len(received[0][0]) == MAX_BYTES


def test_with_no_secret_there_is_no_webhook(make_club):
    assert post(make_club(reply_address="play@example.org"), data=b"x", auth=("", "")) == 404
