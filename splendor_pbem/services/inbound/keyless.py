"""A mail with no key. Anyone can forge one, so it only ever brings the real player a mail, and seldom."""

import re
from datetime import datetime, timedelta

from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from splendor_pbem.i18n import coded
from splendor_pbem.refusals import Refusal
from splendor_pbem.services.core import locks, players
from splendor_pbem.services.core.notifications import Help
from splendor_pbem.services.core.questions import QUESTION_LIFETIME
from splendor_pbem.services.inbound.conversation import Conversation, Reply
from splendor_pbem.services.inbound.requests import new_game_question
from splendor_pbem.settings import Settings
from splendor_pbem.store.models import OutboxRow, Ticket

_DAY = timedelta(days=1)
_CAUSE = "no-key"


def handle_keyless(session: Session, reply: Reply, settings: Settings, now: datetime) -> str | None:
    """None if it is not for us, or not from a player."""
    player = players.find_player(session, reply.sender) if reply.is_to_our_address else None
    # An invitee's key dies if the game starts without them.
    if player is None or not (player.is_confirmed or reply.keys) or player.blocked_at or player.unsubscribed_at:
        return None
    return Conversation(session, settings, reply, now, locks.lock_player(session, player.id)).once(_answer)


def _answer(talk: Conversation) -> str:
    session, reply, player, now, mail = talk.session, talk.reply, talk.player, talk.now, Help("no-key")
    if reply.keys:
        mail = Help.because(coded("reply_key_closed"), "no-key")
    # A friend's "Re: new game" asks for none.
    texts = (reply.text,) if re.match(r"\s*\w{1,4} ?[:\uff1a]", reply.subject) else (reply.text, reply.subject)
    requests = (talk.read(text).request for text in texts if player.is_confirmed)
    if request := next((each for each in requests if each and each.name == "new-game"), None):
        try:
            question, asking = new_game_question(talk, request)
            if session.scalar(_asked_today(player.id, now)):
                raise Refusal("reply_new_game_pending")
            return talk.send(asking, question)
        except Refusal as fault:
            mail = Help.because(fault.message, "no-key")
    if session.scalar(_answered_today(player.id, now)):
        return "not answered: one with no key was answered today"
    return talk.send(mail, cause=_CAUSE)


def _asked_today(player_id: int, now: datetime) -> Select[int]:
    unanswered = select(Ticket.id).filter_by(player_id=player_id, action="new-game", is_used=False)
    return unanswered.where(Ticket.expires_at > now - _DAY + QUESTION_LIFETIME).limit(1)


def _answered_today(player_id: int, now: datetime) -> Select[int]:
    recent = select(OutboxRow.id).filter_by(player_id=player_id).where(OutboxRow.queued_at > now - _DAY)
    return recent.where(OutboxRow.cause.startswith(f"{_CAUSE}:")).limit(1)
