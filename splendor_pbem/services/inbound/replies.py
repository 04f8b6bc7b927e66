"""A person's mail: whose it is, and what it asks for. A known player always learns why nothing happened."""

import re
from contextlib import suppress
from datetime import datetime

from msgspec.structs import replace
from sqlalchemy.orm import Session

from splendor_pbem.addresses import BadAddress, read_address
from splendor_pbem.i18n import coded
from splendor_pbem.i18n.languages import code_named
from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import IllegalMove, move_from_json
from splendor_pbem.services.core import locks, players, questions, remarks
from splendor_pbem.services.core.notifications import Help, Receipt
from splendor_pbem.services.core.questions import Question
from splendor_pbem.services.core.reply_keys import Addressee, find_addressee
from splendor_pbem.services.inbound import move_replies, requests, yes_or_no
from splendor_pbem.services.inbound.conversation import UNCLEAR_ANSWERS, Conversation, Reply, WhichGame
from splendor_pbem.services.inbound.keyless import handle_keyless
from splendor_pbem.services.inbound.which_game import by_game
from splendor_pbem.settings import Settings
from splendor_pbem.store.transactions import writing
from splendor_pbem.text import one_line
from splendor_pbem.typed import Reading, Request

_MOST_PARTS = 20


def handle_reply(reply: Reply, settings: Settings, now: datetime) -> str | None:
    """Says what became of it, for the log. None: it has nothing to do with us."""
    if not (reply.keys or reply.is_to_our_address):
        return None
    with writing() as session:
        if (addressee := _locked_addressee(session, reply.keys)) is None:
            return handle_keyless(session, reply, settings, now)
        return Conversation(session, settings, reply, now, *addressee).once(_from_a_key_holder)


def _from_a_key_holder(talk: Conversation) -> str:
    if talk.reply.is_automatic:
        return "ignored, since it looks like an automatic reply"
    if talk.reply.sender not in (talk.player.address, *players.aliases_of(talk.session, talk.player)):
        return _from_another_address(talk)
    players.record_sign_of_life(talk.player)
    return "; ".join(map(_respond, [talk] if talk.keyed or talk.ticket else by_game(talk)))


def _locked_addressee(session: Session, tokens: tuple[str, ...]) -> Addressee | None:
    """The address decides. But if it has been brought up to date on a reply to an older mail, the older turn does."""
    found = {token: addressee for token in tokens if (addressee := find_addressee(session, token))}
    if not found:
        return None
    token, (player, first, _) = next(iter(found.items()))
    if first:
        same_seat = {
            each: keyed for each, (_, keyed, _) in reversed(found.items()) if keyed and keyed.seat is first.seat
        }
        token = min(same_seat, key=lambda each: (not same_seat[each].is_undone, same_seat[each].turn))
    player_id, game_id = player.id, first and first.game.id
    # What was read without a lock must not stand in for the locked rows.
    session.expire_all()
    locks.lock_games(session, player_id, also=game_id)
    locks.lock_player(session, player_id)
    return find_addressee(session, token)


def _from_another_address(talk: Conversation) -> str:
    ticket, sender = talk.ticket, talk.reply.sender
    if ticket and (ticket.action, ticket.about) == ("allow", sender):
        # The question went only to the address on file, and some mail programs always reply from another.
        request = talk.read(talk.reply.text).request
        if request and request.name == "yes":
            return _respond(talk)
    try:
        return talk.answer(Help("stranger", sender=read_address(sender)), Question("allow"), UNCLEAR_ANSWERS)
    except BadAddress:
        return talk.answer_unclear(Help.because(coded("reply_without_sender")))


def _respond(talk: Conversation) -> str:
    if fault := talk.reply.fault:
        return talk.answer_unclear(Help.because(coded("reply_unreadable", cause=fault.message)))
    if code := _language_asked_for(talk):
        talk.player.language = code
        return talk.done("language")
    typed, kept_remark = _read(talk)
    if talk.is_game_guessed and _changes_something(typed):
        talk = talk.about(None)
    try:
        # A refusal undoes whatever came before it, such as a remark.
        with talk.session.begin_nested():
            outcome = _act_on(talk, typed, kept_remark)
        talk.player.unclear_replies = 0
        return outcome
    except WhichGame:
        mail = Help("which-game")
    except Refusal as refusal:
        colours = tuple(colour for colour, _ in typed.colours.items())
        mail = Help.because(refusal.message, understood=one_line(typed.understood), colours=colours)
    return talk.answer_unclear(replace(mail, had_talk=bool(typed.remarks)))


def _language_asked_for(talk: Conversation) -> str | None:
    """A reply whose first line is a language's name, so that it works from a language that one can't read."""
    first_line = talk.reply.text.strip().partition("\n")[0].lower().removeprefix("language")
    return None if len(first_line) > 30 or talk.reply.may_be_quoted else code_named(first_line, talk.language)


def _read(talk: Conversation) -> tuple[Reading, str]:
    """In the light of the open question. Also gives what was to be said with the move that it is about."""
    text, position, ticket = talk.reply.text, talk.position, talk.ticket
    typed = talk.read(text, position)
    if ticket and ticket.action == "holiday" and not (typed.request or typed.move):
        as_holiday = talk.read(f"holiday {text}")
        return as_holiday if as_holiday.request and as_holiday.request.days else typed, ""
    if not (position and talk.keyed and talk.keyed.is_for_this_turn):
        return typed, ""
    asked = ticket or questions.open_about_the_move(talk.session, talk.seat)
    if asked is None or asked.is_used or asked.action != "choice":
        return typed, ""
    question = questions.question_of(asked)
    answer = talk.read(text, position, unfinished=move_from_json(question.move or {}))
    if answer == typed:
        return typed, ""
    if ticket is None and answer.move and (typed.move or typed.proposal):
        # Sent to the turn mail, "2 blue" may as well be a new move.
        answer = replace(answer, move=None, proposal=answer.move)
    return answer, question.remark


def _changes_something(typed: Reading) -> bool:
    """Apart from a move, which can be proposed."""
    if typed.request:
        return typed.request.name not in requests.HARMLESS
    return bool(typed.remarks) and typed.move is None and typed.proposal is None


def _act_on(talk: Conversation, typed: Reading, kept_remark: str) -> str:
    remark, request = remarks.read_remark(" ".join(typed.remarks)), typed.request
    if talk.reply.may_be_quoted and _changes_something(typed):
        raise Refusal("reply_may_be_quoted")
    if (typed.is_attempt or typed.proposal is not None) and _also_asks_to_undo(talk):
        return _undo_and_propose(talk, remark)
    if typed.move is not None or typed.proposal is not None:
        outcome = _move(talk, typed, remark or kept_remark)
        return f"{outcome}; {requests.carry_out(talk, request)}" if request else outcome
    if request is None and typed.is_attempt:
        move_replies.require_own_turn(talk)
    if typed.fault and (typed.is_attempt or typed.remarks or request):
        raise typed.fault
    is_for_move = talk.ticket and talk.ticket.action in questions.ABOUT_A_MOVE and request and request.name == "yes"
    if remark and request and (talk.is_in_lobby or talk.keyed is None):
        talk = replace(talk, has_unsaid_remark=True)
    elif remark and not is_for_move:
        _say(talk, remark)
    if request and request.name in ("yes", "no"):
        return yes_or_no.answer(talk, is_yes=request.name == "yes", remark=remark)
    if request:
        return requests.carry_out(talk, request)
    if remark:
        return talk.answer(Receipt(is_for_remark=True))
    is_to_move = talk.keyed and talk.keyed.is_for_this_turn and talk.position
    raise typed.fault if typed.fault and is_to_move else Refusal("reply_not_understood")


def _move(talk: Conversation, typed: Reading, remark: str) -> str:
    understood, move = one_line(typed.understood), typed.proposal if typed.move is None else typed.move
    assert move is not None
    if typed.move is not None and talk.has_turn_key and not talk.reply.may_be_quoted:
        return move_replies.play(talk, move, remark, understood, is_interpreted=typed.is_interpreted)
    return move_replies.propose(talk, move, remark, understood if typed.move is None else "")


def _also_asks_to_undo(talk: Conversation) -> bool:
    found = (talk.read(part).request for part in re.split(r"[\n,.;\u3002\uff0c]+", talk.reply.text)[:_MOST_PARTS])
    return any(request and request.name == "undo" for request in found)


def _undo_and_propose(talk: Conversation, remark: str) -> str:
    """The move is meant for the turn that the undo brings back, so it must not be played as the next."""
    if talk.reply.may_be_quoted or talk.is_game_guessed:
        raise Refusal("reply_may_be_quoted") if talk.reply.may_be_quoted else WhichGame
    outcome, talk = requests.carry_out(talk, Request("undo")), talk.about(talk.seat.game)
    typed = talk.read(talk.reply.text, talk.position)
    if (move := typed.proposal if typed.move is None else typed.move) is not None:
        with suppress(IllegalMove):
            return f"{outcome}; {move_replies.propose(talk, move, remark)}"
    return outcome


def _say(talk: Conversation, remark: str) -> None:
    if not (talk.table and talk.keyed and talk.keyed.is_current):
        raise Stale("reply_too_old_to_talk")
    remarks.say(talk.session, talk.seat, remark, talk.now)
