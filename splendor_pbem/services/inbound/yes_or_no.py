"""A reply of "yes" or "no": to a question, or to an invitation."""

from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import move_from_json
from splendor_pbem.services.core import (
    game_log,
    invitations,
    league_members,
    organisers,
    pauses,
    players,
    questions,
    table_steps,
)
from splendor_pbem.services.core.questions import Question
from splendor_pbem.services.inbound import move_replies
from splendor_pbem.services.inbound.conversation import Conversation
from splendor_pbem.services.inbound.requests import new_game_setup
from splendor_pbem.store.models import Ticket
from splendor_pbem.table.commands import Resign, VoteToEnd


def answer(talk: Conversation, *, is_yes: bool, remark: str) -> str:
    if talk.ticket:
        return _to_question(talk, talk.ticket, is_yes, remark)
    if talk.is_in_lobby:
        return _to_invitation(talk, is_yes)
    if talk.keyed and is_yes:
        # They may not have seen the question, so it is asked again.
        if (ticket := questions.open_about_the_move(talk.session, talk.seat)) and ticket.action == "proposal":
            question = questions.question_of(ticket)
            return move_replies.propose(talk, move_from_json(question.move or {}), question.remark)
        if talk.table.end_votes and talk.seat.number not in talk.table.end_votes and not talk.table.ending:
            return talk.ask(Question("end-game"))
    raise Refusal("reply_no_question")


def _to_invitation(talk: Conversation, is_yes: bool) -> str:
    seat = talk.seat
    invitations.require_inviting(seat.game)
    if seat.answer == "accepted" and not is_yes:
        return talk.ask(Question("withdraw"))
    invitations.answer(talk.session, seat, talk.player, talk.now, accepts=is_yes)
    return "accepted" if seat.game.sequence else talk.done("accepted" if is_yes else "declined")


def _to_league(talk: Conversation, ticket: Ticket, is_yes: bool) -> str:
    league = league_members.find_league(talk.session, ticket.about or "")
    if (member := league_members.member_of(talk.session, league, talk.player.id)) is None:
        raise Stale("league_invitation_closed")
    league_members.answer(talk.session, member, talk.now, accepts=is_yes)
    return talk.done("joined-league" if is_yes else "declined-league")


def _to_question(talk: Conversation, ticket: Ticket, is_yes: bool, remark: str) -> str:
    question = questions.question_of(ticket)
    if question.action == "join-league":
        return _to_league(talk, ticket, is_yes)
    if question.action in questions.ABOUT_A_MOVE:
        move_replies.require_own_turn(talk)
    is_past = question.action in ("resign", "end-game", "plan") and talk.seat.game.turn > question.last_turn
    if ticket.is_used or ticket.expires_at < talk.now or is_past:
        raise Stale("reply_question_closed")
    ticket.is_used = True
    if question.action == "pause":
        pauses.answer(talk.session, talk.seat, question.until, talk.now, agrees=is_yes)
        return talk.done("pause" if is_yes else "no-pause")
    if not is_yes:
        return talk.done("no")
    if question.move is not None:
        return move_replies.play(talk, move_from_json(question.move), remark or question.remark)
    return _confirm(talk, ticket, question)


def _confirm(talk: Conversation, ticket: Ticket, question: Question) -> str:
    session, now = talk.session, talk.now
    match question.action:
        case "resign" | "end-game":
            command = (Resign if question.action == "resign" else VoteToEnd)(talk.seat.number)
            if game_log.run_command(session, talk.seat.game, command, now).ending:
                return "ended the game"
        case "plan":
            table_steps.save_plan(
                session, talk.seat, question.last_turn, list(map(move_from_json, question.steps)), now
            )
        case "allow":
            players.add_alias(session, talk.player.id, ticket.about or "")
        case "new-game":
            setup = new_game_setup(talk, question.invitees)
            return talk.about(organisers.organise(session, talk.organiser, setup, None, now)).done("invited")
        case "start-game":
            invitations.require_inviting(talk.seat.game)
            organisers.start_without_the_missing(session, talk.seat.game, now)
            return "started the game"
        case "withdraw":
            invitations.require_inviting(talk.seat.game)
            invitations.withdraw(session, talk.seat, now)
            return talk.done("declined")
        case _:
            return talk.ask(Question(question.action))
    return talk.done(question.action)
