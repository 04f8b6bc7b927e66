"""What a reply can ask for besides a move. What can't be undone is only asked about."""

import math
from collections.abc import Callable
from datetime import time, timedelta
from functools import partial

from splendor_pbem.address_lists import read_mailboxes
from splendor_pbem.addresses import Mailbox, name_from
from splendor_pbem.refusals import Refusal, Stale
from splendor_pbem.rules import move_to_json
from splendor_pbem.services.core import game_log, invitations, moves, organisers, player_games, players, table_steps
from splendor_pbem.services.core.notifications import BoardLink, Help, YourTurn
from splendor_pbem.services.core.questions import Question
from splendor_pbem.services.core.setup import NAME_LIMIT, Entrant, Setup, invitee
from splendor_pbem.services.inbound.conversation import Conversation
from splendor_pbem.table.commands import ImposeClock, Reclaim, require_playing
from splendor_pbem.table.plans import next_turn
from splendor_pbem.typed import Request

DEFAULT_DAILY_TIME = time(8)
#: They change nothing, so it does not matter whose words they were.
HARMLESS = ("board", "status", "help", "rules", "hint")


def carry_out(talk: Conversation, request: Request) -> str:
    return _REQUESTS[request.name](talk, request)


def new_game_setup(talk: Conversation, invitees: tuple[Entrant, ...]) -> Setup:
    player = talk.player
    return Setup(
        (Entrant(player.name or name_from(player.address), player.address), *invitees),
        draws_seats=True,
        language=talk.language,
    )


def new_game_question(talk: Conversation, request: Request) -> tuple[Question, Help]:
    talk.organiser.require_may_invite()
    own = (talk.player.address, *players.aliases_of(talk.session, talk.player))
    named = {each.address: each for each in (*read_mailboxes(request.addresses), *talk.reply.recipients)}
    friends = [each for each in named.values() if not (each.address in own or talk.settings.is_own(each.address))]
    invitees = tuple(map(_invitee, friends))
    if not invitees:
        raise Refusal("reply_no_invitees")
    new_game_setup(talk, invitees)
    addresses = tuple(each.address or "" for each in invitees)
    return Question("new-game", invitees=invitees), Help("new-game", invitees=addresses)


def _invitee(mailbox: Mailbox) -> Entrant:
    # A mail program fills in the name, so one that won't do is not the player's fault.
    is_usable = "@" not in mailbox.name and len(mailbox.name) <= NAME_LIMIT
    return invitee(mailbox.name if is_usable else "", mailbox.address)


def _new_game(talk: Conversation, request: Request) -> str:
    return talk.about(None).ask(*new_game_question(talk, request))


def _explain(why: str, talk: Conversation, request: Request) -> str:
    return talk.answer(Help(why))


def _hint(talk: Conversation, request: Request) -> str:
    require_playing(talk.table, talk.seat.number)
    return talk.answer(Help("hint"))


def _board(talk: Conversation, request: Request) -> str:
    is_mover = talk.table.waits_for == talk.seat.number
    return talk.answer(YourTurn(any_topic=True) if is_mover else BoardLink())


def _undo(talk: Conversation, request: Request) -> str:
    if talk.table.ending:
        raise Stale("game_ended")
    if talk.keyed is None or talk.keyed.is_undone:
        raise Stale("undo_old_mail")
    mail = YourTurn(undone=True, any_topic=True, is_answer=True, in_reply_to=talk.reply.message_id)
    moves.undo_move(talk.session, talk.seat, talk.keyed.turn, talk.now, mail)
    return "undone"


def _plan(talk: Conversation, request: Request) -> str:
    table, seat = talk.table, talk.seat
    if table.waits_for == seat.number:
        raise Refusal("plan_on_own_turn")
    keyed, steps = talk.keyed, tuple(map(move_to_json, request.steps))
    unseen = {played.refill for played in table.recent if keyed and played.turn >= keyed.turn} - {None}
    is_fresh = talk.has_turn_key and keyed and keyed.is_current and not keyed.is_undone
    if steps and not table.ending and (not is_fresh or unseen & {step.buy or step.reserve for step in request.steps}):
        # An old mail may have been forwarded, and its places held other cards.
        return talk.ask(Question("plan", steps=steps), Help("plan", steps=steps))
    table_steps.save_plan(talk.session, seat, next_turn(table.position, seat.number), request.steps, talk.now)
    return talk.done("plan")


def _cancel_plan(talk: Conversation, request: Request) -> str:
    talk.seat.plan = None
    talk.seat.game.changes += 1
    return talk.done("cancel-plan")


def _nudge(talk: Conversation, request: Request) -> str:
    _require_running(talk)
    table_steps.nudge(talk.session, talk.seat, talk.now)
    return talk.done("nudge")


def _more_time(talk: Conversation, request: Request) -> str:
    if _require_running(talk) == talk.seat.number:
        raise Refusal("more_time_for_oneself")
    table_steps.give_more_time(talk.session, talk.seat, talk.now)
    return talk.done("more-time")


def _start_clock(talk: Conversation, request: Request) -> str:
    _require_running(talk)
    game_log.run_command(talk.session, talk.seat.game, ImposeClock(talk.seat.number), talk.now)
    return talk.done("start-clock")


def _leave(talk: Conversation, request: Request) -> str:
    if talk.is_in_lobby:
        invitations.require_inviting(talk.seat.game)
        return talk.ask(Question("withdraw"))
    _require_running(talk)
    return talk.ask(Question(request.name))


def _require_running(talk: Conversation) -> int | None:
    """Gives the seat that the game waits for."""
    if (table := talk.table).ending:
        raise Stale("game_ended")
    require_playing(table, talk.seat.number)
    return table.waits_for


def _rematch(talk: Conversation, request: Request) -> str:
    game = organisers.rematch(talk.session, talk.organiser, talk.seat, talk.now)
    if not game.sequence:
        return talk.about(game).done("invited")
    # A deal sends its own mails.
    return "rematch started" if talk.about(game).table.opened_at == talk.now else _board(talk.about(game), request)


def _holiday(talk: Conversation, request: Request) -> str:
    if request.days is None:
        return talk.ask(Question("holiday"))
    # From now, so that saying it twice, as an away notice does, costs no more days.
    until = players.availability(talk.player).away_until(talk.now)
    days = request.days - (math.ceil((until - talk.now) / timedelta(days=1)) if until else 0)
    if days > 0 or not until:
        player_games.begin_holiday(talk.session, talk.player.id, days, talk.now)
    return talk.done("holiday")


def _back(talk: Conversation, request: Request) -> str:
    session, player_id = talk.session, talk.player.id
    player_games.resume_mail(session, player_id, talk.now)
    player_games.end_holiday(session, player_id, talk.now)
    for seat, _ in player_games.lock_with_games(session, player_id)[1]:
        game_log.run_command(session, seat.game, Reclaim(seat.number), talk.now)
    return talk.done("back")


def _stop(talk: Conversation, request: Request) -> str:
    talk.player.unsubscribed_at = talk.player.unsubscribed_at or talk.now
    return talk.done("stop")


def _start(talk: Conversation, request: Request) -> str:
    if talk.is_in_lobby and not talk.player.unsubscribed_at:
        invitations.require_inviting(game := talk.seat.game)
        if game.organiser_id != talk.player.id:
            raise Refusal("reply_not_organiser")
        organisers.accepted_seats(game)
        return talk.ask(Question("start-game"))
    player_games.resume_mail(talk.session, talk.player.id, talk.now)
    return talk.done("start")


def _daily(talk: Conversation, request: Request) -> str:
    at = talk.player.daily_at or DEFAULT_DAILY_TIME
    player_games.set_daily_mail(talk.session, talk.player, at if request.name == "daily" else None, talk.now)
    return talk.done("daily")


_REQUESTS: dict[str, Callable[[Conversation, Request], str]] = {
    "help": partial(_explain, "asked"),
    "status": partial(_explain, "status"),
    "rules": partial(_explain, "rules"),
    "hint": _hint,
    "board": _board,
    "undo": _undo,
    "plan": _plan,
    "cancel-plan": _cancel_plan,
    "nudge": _nudge,
    "more-time": _more_time,
    "start-clock": _start_clock,
    "resign": _leave,
    "end-game": _leave,
    "rematch": _rematch,
    "new-game": _new_game,
    "holiday": _holiday,
    "back": _back,
    "stop": _stop,
    "start": _start,
    "daily": _daily,
    "not-daily": _daily,
}
