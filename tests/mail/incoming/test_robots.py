import base64

import pytest

from splendor_pbem.mail.incoming import read_incoming
from tests.support.raw_mails import KEY, OUR_MESSAGE_ID, REPLY_ADDRESS, TOKEN, a_mail, html, multipart, part

ADA = "ada@example.org"
COPY = f"Message-ID: {OUR_MESSAGE_ID}\nReply-To: {REPLY_ADDRESS}\nX-Splendor-Mail: turn\n\nBo: “spam, no such user”"
SERVER = {"From": "MAILER-DAEMON@mx.example.org", "To": "games@example.org", "Subject": "Notice"}


def report(*recipients, copy=None):
    status = part("\n\n".join(["Reporting-MTA: dns; mx", *recipients]), "message/delivery-status")
    parts = multipart("report", part("See below."), status, copy or part(COPY, "message/rfc822"))
    return read_incoming(a_mail(parts, **SERVER))


def outcome(status, said, action="failed"):
    return (
        f"Final-Recipient: rfc822;<Ada@example.org>\nAction: {action}\nStatus: {status}\nDiagnostic-Code: smtp; {said}"
    )


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "Auto-Replied (vacation)"},
        {"Return_Path": "< >"},
        {"Precedence": "Bulk"},
        {"List_Id": "<club.example.org>"},
        {"X_Autoreply": "yes"},
        {"From": "no-reply@example.org"},
        {"Subject": "Automatic reply: Your turn"},
        {"Subject": "[EXTERNAL] Out of Office Re: Your turn"},
        {"Subject": "=?iso-8859-1?Q?R=E9ponse_automatique=A0:?= Your turn"},
        {"Subject": "Gelesen: Your turn"},
    ],
    ids=str,
)
def test_a_robot_is_known_by_its_headers_and_types_nothing(headers):
    incoming = read_incoming(a_mail(**headers))
    assert (incoming.kind, incoming.text) == ("robot", "")


@pytest.mark.parametrize(
    "headers",
    [
        {"Auto_Submitted": "No"},
        {"X_Auto_Response_Suppress": "All"},
        {"X_Auto_Response_Suppress": "DR, OOF, AutoReply"},
        {"Disposition_Notification_To": ADA},
        {"Subject": "Re: Your turn in Out of office"},
        {"Subject": "Re: Out of office is over after 50 turns"},
        {"Subject": "Re: Ada is on holiday"},
        {"Subject": "AW: Going on holiday in Out of office?"},
        {"Subject": "Undeliverable: Your turn"},
        {"From": "postmaster@example.org"},
    ],
    ids=str,
)
def test_a_person_who_talks_of_failure_is_no_robot(headers):
    text = f"Delivery to {ADA} failed: 550 5.1.1 User unknown"
    assert read_incoming(a_mail(text, **headers)).kind == "reply"


@pytest.mark.parametrize(
    "content",
    [
        multipart("alternative", part("👍"), part("{}", "text/vnd.google.email-reaction+json")),
        html('<table><tr><td><img alt="like"></td><td><b>Ada</b> reacted to your message:</td></tr></table>'),
        part("[heart] Ada hat auf Ihre Nachricht reagiert:"),
    ],
)
def test_a_reaction_is_a_robot(content):
    assert read_incoming(a_mail(content)).kind == "robot"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I am currently out of the office until Monday.", "robot"),
        ("This is an automatic reply.\ntake red blue green", "robot"),
        ("I'm out of the office, so just quickly:\ntake red blue green", "reply"),
    ],
)
def test_an_away_notice_with_no_header_is_known_by_its_words(text, kind):
    assert read_incoming(a_mail(text)).kind == kind


@pytest.mark.parametrize(
    ("text", "is_doubted"),
    [
        ("holiday 10 days", False),
        ("I'm away until January 4th, please stop my clock", False),
        ("I am out of the office until Monday, please stop my clock", False),
        ("I'm on holiday for 10 days", False),
        ("I'm back", False),
        ("👍", False),
        ("yes", False),
        ("Sorry, I'm on holiday.\ntake red blue green", False),
        ("Thanks for your mail!\ntake red blue green", False),
        ("take red blue green\n\nI am out of the office on Fridays. If it is urgent, please call.", False),
        ("I'm out of the office for two weeks", True),
        ("I am on holiday for 10 days and will answer when I return", True),
        ("Holiday until 4 January, with no access to mail.", True),
        ("Thank you for your email. Answers may take 10 days.", True),
        ("I am away and will reply on my return.\ntake red blue green", True),
        ("Ich bin 10 Tage im Urlaub.", True),
    ],
)
def test_words_that_a_responder_could_have_written_are_answered_but_doubted(text, is_doubted):
    incoming = read_incoming(a_mail(text))
    assert (incoming.kind, incoming.text, incoming.may_be_quoted) == ("reply", text, is_doubted)


@pytest.mark.parametrize(
    ("headers", "kind"),
    [
        ({"List_Unsubscribe": "<https://alias.example.org/off>"}, "reply"),
        ({"List_Id": "<ada.example.org>", "X_Forwarded_To": "games@example.org"}, "reply"),
        ({"Precedence": "bulk", "Return_Path": "<SRS0=a=b=example.org=ada@example.net>"}, "reply"),
        ({"List_Unsubscribe": "<https://shop.example.org/off>", "Subject": "Sale"}, "robot"),
        ({"List_Post": "<mailto:club@example.org>", "X_Forwarded_To": "games@example.org"}, "robot"),
        ({"Precedence": "list", "To": "club@example.org", "X_Forwarded_To": "games@example.org"}, "robot"),
        ({"Auto_Submitted": "auto-replied", "X_Forwarded_To": "games@example.org"}, "robot"),
    ],
    ids=str,
)
def test_a_forwarding_service_does_not_make_a_reply_a_list_post(headers, kind):
    assert read_incoming(a_mail(**headers)).kind == kind


def test_our_own_mail_is_known():
    assert read_incoming(a_mail(X_Splendor_Mail="turn", Auto_Submitted="auto-generated")).kind == "ours"


@pytest.mark.parametrize(
    ("status", "said", "action", "kind"),
    [
        ("5.1.1", "550 Nobody here", "failed", "bounce"),
        ("5.0.0", "550 5.1.1 Nobody here", "Failed", "bounce"),
        ("5.0.0", "550 No such user", "failed", "bounce"),
        ("5.7.1", "550 User unknown, or spam", "failed", "refusal"),
        ("5.2.2", "552 Mailbox full", "failed", "refusal"),
        ("5.0.0", "554 Host 10.5.1.1 says no", "failed", "refusal"),
        ("5.4.4", "Host or domain name not found", "failed", "bounce"),
        ("5.4.4", "Unable to route: no relay is set", "failed", "refusal"),
        ("4.4.7", "User unknown", "failed", "refusal"),
        ("4.1.1", "450 User unknown", "delayed", "robot"),
        ("2.0.0", "250 OK", "delivered", "robot"),
    ],
)
def test_only_a_final_failure_that_blames_the_address_is_a_bounce(status, said, action, kind):
    incoming = report(outcome(status, said, action))
    assert incoming.kind == kind
    if kind != "robot":
        assert (incoming.failed, incoming.quoted_tokens, incoming.quoted_keys) == ((ADA,), (TOKEN,), (KEY,))
        assert said in incoming.reason


def test_a_forwarded_address_is_named_with_the_one_it_forwards_to():
    incoming = report(f"Original-Recipient: rfc822; alias@example.org\n{outcome('5.1.1', 'Unknown')}")
    assert incoming.failed == ("alias@example.org", ADA)


def test_our_message_id_is_found_in_an_encoded_copy():
    headers = base64.encodebytes(f"Message-ID: <{TOKEN}@example.org>\n".encode())
    incoming = report(
        outcome("5.1.1", "No"), copy=part(headers, "text/rfc822-headers", "Content-Transfer-Encoding: base64\n")
    )
    assert (incoming.quoted_tokens, incoming.quoted_keys) == ((TOKEN,), ())


@pytest.mark.parametrize(
    ("notice", "kind"),
    [
        (f"Hi. This is the qmail-send program at mx.\n\n<{ADA}>:\nNo mailbox by that name. (#5.1.1)", "bounce"),
        (f"We could not deliver your message.\n\n<{ADA}>:\n550: No such user", "bounce"),
        (f"An error occurred.\n\n{ADA}: 550 Invalid recipient", "bounce"),
        (f"We could not deliver your message.\n\n<{ADA}>:\n554 5.7.1 Blocked", "refusal"),
        (f"Delivery to {ADA} failed.", "refusal"),
        (f"Your message has not yet been delivered to {ADA}: user unknown.", "robot"),
    ],
)
def test_a_report_in_prose_is_judged_without_its_copy_of_our_mail(notice, kind):
    incoming = read_incoming(a_mail(f"{notice}\n\n--- Below this line is a copy of the message.\n\n{COPY}", **SERVER))
    assert incoming.kind == kind
    assert (incoming.failed, incoming.quoted_tokens) == (((), ()) if kind == "robot" else ((ADA,), (TOKEN,)))


def test_an_absence_note_about_a_dead_address_is_no_bounce():
    assert read_incoming(a_mail(f"{ADA} does not exist any more.", Return_Path="<>")).kind == "robot"
