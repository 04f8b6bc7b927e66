import json
from datetime import UTC, datetime

import msgspec
import pytest

from splendor_pbem.board.times import Span
from splendor_pbem.i18n import coded, one_of
from splendor_pbem.resources import TEMPLATES
from splendor_pbem.rules import Colour, Gems
from splendor_pbem.services.core import notifications as mails
from splendor_pbem.services.core.stored_messages import message_from_json, message_to_json

UNTIL = datetime(2026, 3, 10, 12, tzinfo=UTC)
ANSWER = {"in_reply_to": None, "is_last": False}


@pytest.mark.parametrize(
    ("kind", "details", "notification"),
    [
        ("turn", {"restored": True}, mails.YourTurn(restored=True)),
        ("turn", {"any_topic": True, **ANSWER}, mails.YourTurn(any_topic=True)),
        ("board", {"any_topic": True}, mails.BoardLink(any_topic=True)),
        ("reminder", {"setting": 2}, mails.Reminder(2)),
        ("last-call", {"setting": 1}, mails.LastCall(1)),
        ("nudge", {"seat": 1}, mails.NudgeFrom(1)),
        ("timeout", {"forfeited": True, "any_topic": True}, mails.TurnMissed(forfeited=True, any_topic=True)),
        ("game-over", {}, mails.GameOver()),
        ("plan", {}, mails.PlanPlayed()),
        ("receipt", {"said": True, "in_reply_to": "<a@b>"}, mails.Receipt(True, in_reply_to="<a@b>")),
        ("help", {"why": "unclear", "cause": "It is 100%.", **ANSWER}, mails.Help("unclear", "It is 100%.")),
        ("help", {"why": "resign", "ticket": 4, **ANSWER}, mails.Help("resign", ticket=4)),
        ("sign-in", {"ticket": 1}, mails.SignIn(1)),
        ("confirm-address", {"ticket": 1}, mails.ConfirmAddress(1)),
        ("invite", {"reminder": True}, mails.Invitation(reminder=True)),
        ("lobby", {"what": "lapsed", "seat": 7}, mails.LobbyNews("lapsed", 7)),
        ("notice", {"what": "holiday", "seat": 0, "until": UNTIL.isoformat()}, mails.HolidayBegun(0, UNTIL)),
        ("notice", {"what": "left", "seat": 0, "why": "resigned"}, mails.PlayerLeft(0, "resigned")),
        ("notice", {"what": "mail-trouble", "seat": 0, "trouble": "mail stopped"}, mails.MailTrouble(0)),
        ("notice", {"what": "started", "seat": 0}, mails.GameStarted(0)),
        ("notice", {"what": "paused", "seat": 0}, mails.GamePaused(0)),
        ("notice", {"what": "more-time", "seat": 0}, mails.MoreTimeGiven(0)),
        ("notice", {"what": "end-offer", "seat": 0}, mails.EndOffered(0)),
        ("notice", {"what": "back", "seat": 0}, mails.HolidayEnded(0)),
        ("notice", {"what": "mail-trouble", "seat": 0}, mails.MailTrouble(0)),
    ],
)
def test_what_release_1_queued_is_read_and_each_type_survives_storing(kind, details, notification):
    assert mails.read_notification(kind, details) == notification
    assert mails.read_notification(kind, json.loads(msgspec.json.encode(notification))) == notification
    if not (notification.kind.playable or kind in ("game-over", "board")):
        assert (TEMPLATES / f"mail/short/{notification.name}.txt").exists()


def test_a_stored_message_keeps_its_facts_and_no_sentence():
    inner = coded("take_sold_out", colours=one_of([Colour.RED, Colour.BLUE]), gems=Gems(red=2), wait=Span(60), num=1)
    message = coded("reply_unreadable", cause=inner)

    stored = json.dumps(message_to_json(message))

    assert message_from_json(json.loads(stored)) == message
    assert str(message_from_json(json.loads(stored))).endswith("The bank has no red or blue left.")
    assert "bank" not in stored
