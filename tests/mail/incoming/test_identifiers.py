import pytest

from splendor_pbem.mail.incoming import may_concern_us, read_incoming
from tests.support.raw_mails import KEY, OUR_MESSAGE_ID, TOKEN, a_mail


def test_keys_come_from_the_envelope_first_in_lower_case_and_once():
    mail = a_mail(Delivered_To=f"play+{'c' * 32}@example.org", Cc=f"Bo <bo@example.org>,\n <PLAY+{'B' * 32}@X.ORG>")
    assert read_incoming(mail, f"play+{'c' * 32}@example.org").addressed_keys == ("c" * 32, KEY, "b" * 32)


def test_only_a_handful_of_well_formed_keys_is_kept():
    assert read_incoming(a_mail(To=f"play+{KEY}a@example.org, play+{'1' * 32}@example.org")).addressed_keys == ()
    many = ", ".join(f"play+{letter * 32}@example.org" for letter in "abcdefghijklmnop")
    assert len(read_incoming(a_mail(To=many)).addressed_keys) == 8


def test_only_in_reply_to_names_the_thread():
    assert read_incoming(a_mail(In_Reply_To=OUR_MESSAGE_ID.upper())).thread_keys == (KEY,)
    assert read_incoming(a_mail(In_Reply_To=f"<{TOKEN}@example.org>", References=OUR_MESSAGE_ID)).thread_keys == ()


@pytest.mark.parametrize(
    ("field", "address"),
    [
        ('"WHITE, ADA" <ADA@Example.org>', "ada@example.org"),
        ("White, Ada <ada@example.org>", "ada@example.org"),
        ("ada@example.org (bo@example.org)", "ada@example.org"),
        ('"Ada <ada@example.org>" <bo@example.org>', "bo@example.org"),
        ("ada@example.org <bo@example.org>", "bo@example.org"),
        ("Zoë <ada@bücher.example.org>", "ada@xn--bcher-kva.example.org"),
        ("ada@example.org, bo@example.org", ""),
        ("ada@example.org\nFrom: bo@example.org", ""),
        ("zoë@example.org", ""),
        (None, ""),
    ],
)
def test_the_sender_is_the_one_address_in_from(field, address):
    assert read_incoming(a_mail(From=field)).sender == address


@pytest.mark.parametrize("stated", [None, "", "<>", "<a b@c>", "<é@c>", f"<{'a' * 300}@c>", "<=?utf-8?q?=0A?=@c>"])
def test_without_a_safe_message_id_a_digest_names_the_mail(stated):
    mail = a_mail("take 2 red\n", Message_ID=stated)
    again = b"From ada Tue Mar 3\r\nReceived: by mx\r\nDelivered-To: x@y\r\n" + mail.replace(b"\n", b"\r\n")
    assert read_incoming(mail).message_id is None
    assert read_incoming(mail).identity == read_incoming(again).identity
    assert read_incoming(mail).identity != read_incoming(a_mail("take 2 blue\n", Message_ID=stated)).identity


def test_a_message_id_is_the_identity():
    incoming = read_incoming(a_mail(Message_ID="\n <A.b@c> (added by mx)"))
    assert incoming.identity == incoming.message_id == "<A.b@c>"


def test_only_mail_with_a_key_and_reports_may_concern_us():
    assert may_concern_us(a_mail())
    assert may_concern_us(a_mail(To="play@example.org", In_Reply_To=OUR_MESSAGE_ID))
    assert may_concern_us(a_mail(To="play@example.org", From="MAILER-DAEMON"))
    assert not may_concern_us(a_mail(To="play@example.org", Subject="Delivery of your parcel"))
    assert not may_concern_us(a_mail(To="play@example.org", Subject="Delivery tomorrow", Precedence="bulk"))
    assert not may_concern_us(a_mail(X_Splendor_Mail="turn"))


@pytest.mark.parametrize(
    ("headers", "concerns_us"),
    [
        ({"To": "Play@Example.org"}, True),
        ({"To": "bo@example.org", "Cc": "Gems <play+new@example.org>"}, True),
        ({"To": "undisclosed-recipients:;", "Delivered_To": "play@example.org"}, True),
        ({"To": '"play@example.org" <display@example.org>'}, False),
        ({"To": "play@example.org", "Auto_Submitted": "auto-replied"}, False),
        ({"To": "play@example.org", "X_Splendor_Mail": "turn"}, False),
    ],
)
def test_a_persons_mail_to_our_own_address_may_concern_us(headers, concerns_us):
    assert may_concern_us(a_mail(**headers), ["play@example.org"]) is concerns_us


@pytest.mark.parametrize(
    ("field", "name"),
    [
        ('"White, Bo" <BO@Example.org>', "White, Bo"),
        (r'"Bo \"B\" <3" <bo@example.org>', 'Bo "B" <3'),
        ("=?utf-8?q?Wei=C3=9F,_Bo?= <bo@example.org>", "Weiß, Bo"),
        ('"=?utf-8?q?Zo=C3=AB=0AW?=" <bo@example.org>', "Zoë W"),
        ("bo@example.org (Bo)", "Bo"),
        ("\"'bo@example.org'\" <bo@example.org>", ""),
        ("Friends: Bo <bo@example.org>, bo@example.org;", "Bo"),
        ("nobody, <>, zoë@example.org, a@b, a b@example.org; Bo <bo@example.org>", "Bo"),
    ],
)
def test_recipients_are_everyone_readable_in_to_and_cc(field, name):
    incoming = read_incoming(a_mail(To="play@example.org", Cc=field))
    assert incoming.recipients == (("", "play@example.org"), (name, "bo@example.org"))


def test_a_crowd_of_recipients_is_cut_short_and_hides_no_delivery():
    crowd = ", ".join(f"friend{number}@example.org" for number in range(5000))
    incoming = read_incoming(a_mail(To=crowd, X_Original_To="play@example.org"), "<Games@example.org>")
    assert len(incoming.recipients) == 20
    assert (incoming.delivered_to[0], incoming.delivered_to[-1]) == ("games@example.org", "play@example.org")


def test_the_subject_is_decoded_to_one_short_line():
    assert read_incoming(a_mail(Subject="=?utf-8?q?new=0Agame?=\n for Zoë")).subject == "new game for Zoë"
    assert len(read_incoming(a_mail(Subject="a" * 50_000)).subject) <= 1000
