"""The verdict on a fault run, and its counts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from benchmarks.fault_run import fairness, league, undos
from benchmarks.fault_run.results import (
    ANSWER,
    API,
    DISK_FULL,
    LINK,
    MOVE,
    QUESTION,
    REPLY,
    UNDO,
    UNKNOWN_OUTCOME,
    Fault,
    Request,
    RunResult,
)
from benchmarks.fault_run.turns import Turn, turns_of

KEY = re.compile(r"(?<![a-z0-9])[a-z2-7]{32}(?![a-z0-9])", re.IGNORECASE)
_AFTER_TIMEOUT = {None: "forfeit", "player": "late move"}
_QUESTIONS = ("answered with a help mail: proposal", "answered with a help mail: return missing")
#: Those of a success, of a moment that has passed, and of a refusal.
_STATUSES = {LINK: (303, 409, 400), API: (200, 409, 422), REPLY: (200, 200, 200)}


def verdict(result: RunResult) -> list[str]:
    return [*violations(result), *untried(result)]


def untried(result: RunResult) -> list[str]:
    acknowledged = [post for post in _moves(result) if post.is_acknowledged]
    tried = {
        "No turn was taken back and played again": any(
            each.replaces and each.by == "player" for each in turns_of(result)
        ),
        "No answer to a question was played": any(post.kind == ANSWER for post in acknowledged),
        "No move was played through the API": any(post.by_api for post in acknowledged),
        "No kill fell in a league's season": league.kills_during_league(result),
    }
    return [f"{what}, so that was not tried." for what, was_tried in tried.items() if not was_tried]


def violations(result: RunResult) -> list[str]:
    checks = (
        _lost_moves,
        _lost_replies,
        _invented_moves,
        undos.lost_or_invented_undos,
        league.league_faults,
        fairness.missing_turn_mails,
        fairness.unwarned_timeouts,
        fairness.unfair_forfeits,
        fairness.timeouts_in_outages,
        fairness.untold_tables,
        fairness.held_up_mails,
        _wrong_statuses,
        _disk_full_handling,
        _final_state,
        _logs,
    )
    return [violation for check in checks for violation in check(result)]


def counts(result: RunResult) -> dict[str, Any]:
    turns, requests = turns_of(result), result.requests
    moves, league_games = _moves(result), result.league.games if result.league else {}
    acknowledged = {(post.game, post.turn, post.undos) for post in moves if post.is_acknowledged}
    return {
        "games": Counter(game.status for game in result.games.values()),
        "moves": Counter(turn.by for turn in turns if turn.by),
        "moves acknowledged": len(acknowledged),
        "moves played whose response was lost": sum(
            turn.by == "player" and (turn.game, turn.number, turn.undos) not in acknowledged for turn in turns
        ),
        "replies posted": Counter(
            post.answer if post.status == 200 else "failed" for post in requests if post.reply_id
        ),
        "undos": undos.logged_undos(result).total(),
        "undos acknowledged": Counter(post.way for post in requests if post.kind == UNDO and post.is_acknowledged),
        "turns played again": Counter(turn.by or "forfeit" for turn in turns if turn.replaces),
        "questions mailed": Counter(
            "proposal" if mail.proposal else "choice" for mail in result.mails if mail.is_question
        ),
        "answers played": sum(post.kind == ANSWER and post.is_acknowledged for post in moves),
        "moves posted to the API": Counter(str(post.status or "broken") for post in moves if post.by_api),
        "league games": Counter(f"round {number}" for number in sorted(league_games.values())),
        "kills during the league": league.kills_during_league(result),
        "mails of the final table": sum(mail.is_final_table for mail in result.mails),
        "kills": Counter(fault.kind for fault in result.faults if fault.kind != DISK_FULL),
        "timeouts": Counter(_AFTER_TIMEOUT.get(turn.by, turn.by) for turn in turns if turn.timed_out_at),
        "deadlines in an outage": fairness.deadlines_in_outages(result),
        "late reports": Counter(report.answer.partition(":")[0] or "not accepted" for report in result.reports),
        "late reports with a replaced Message-ID": sum(report.is_id_replaced for report in result.reports),
        "notices of a dead address": sum(mail.tells_of_trouble for mail in result.mails),
        "tries greylisted": len(result.delays) - len(result.hangs),
        "tries that hung": len(result.hangs),
        "mails": Counter(mail.kind for mail in result.mails),
        "duplicate mails": len(result.mails) - len({mail.message_id for mail in result.mails}),
        "responses": Counter(str(request.status or "broken") for request in requests),
        "moves refused on a full disk": sum(post.status == 503 for post in _on_full_disk(result, moves)),
        "requests that failed while nothing was down": sum(
            request.status in UNKNOWN_OUTCOME and not any(_overlap(request, fault) for fault in result.faults)
            for request in requests
        ),
    }


def _moves(result: RunResult) -> list[Request]:
    """The posts that may play a move."""
    return [post for post in result.requests if post.fields is not None and post.kind in (MOVE, ANSWER)]


def _is_move_of(post: Request, turn: Turn) -> bool:
    if (turn.by, turn.person) != ("player", post.sender):
        return False
    move, fields = turn.end.data["move"], post.fields or {}
    [verb] = move.keys() - {"pay", "return", "noble"}
    what = [] if verb == "pass" else move[verb] if verb == "take" else [str(move[verb])]
    return (
        post.action == "-".join([*verb.split("_"), *what])
        and all(_gems(fields[name]) == move.get(name, {}) for name in ("pay", "return") if fields.get(name))
        and (not fields.get("noble") or fields["noble"] == f"#{move.get('noble')}")
    )


def _gems(words: str) -> dict[str, int]:
    return {colour: int(count) for count, colour in re.findall(r"(\d+) (\w+)", words)}


def _lost_moves(result: RunResult) -> Iterator[str]:
    played = defaultdict(list)
    for turn in turns_of(result):
        played[turn.game, turn.number].append(turn)
    acknowledged = [post for post in _moves(result) if post.is_acknowledged]
    for post in acknowledged:
        # A move from before an undo succeeds again if the turn has been played the same way since.
        if not any(post.undos <= turn.undos and _is_move_of(post, turn) for turn in played[post.game, post.turn]):
            yield f"Turn {post.turn} of {post.game}: {post.action} was acknowledged, and is not in the log."
    # The same move may be pressed twice, and succeeds twice.
    different = {(post.game, post.turn, post.action) for post in acknowledged}
    for (game, number), times in Counter(each[:2] for each in different).items():
        if times > max(1, len(played[game, number])):
            yield f"Turn {number} of {game} was acknowledged {times} times."


def _lost_replies(result: RunResult) -> Iterator[str]:
    """Whatever the webhook says of a reply that it accepts, the turn must then be over: by that reply, or before it.

    An unclear reply must bring a question instead.
    """
    ended_at = {(turn.game, turn.number, turn.undos, turn.person): turn.end.at for turn in turns_of(result)}
    accepted = [post for post in result.requests if post.reply_id and post.status == 200 and post.kind != UNDO]
    for post in accepted:
        end = min(ended_at.get((post.game, post.turn, post.undos, post.sender), math.inf), _next_undo_at(result, post))
        if post.kind != QUESTION and end > post.ended:
            yield f"Turn {post.turn} of {post.game}: the reply {post.action} was in time but unplayed: {post.answer}."
        elif end > post.ended and post.answer not in (*_QUESTIONS, "seen before"):
            yield f"Turn {post.turn} of {post.game}: the unclear {post.action} brought no question: {post.answer}."
    played = Counter((post.game, post.turn, post.undos) for post in accepted if post.is_acknowledged)
    for (game, number, _), times in played.items():
        if times > 1:
            yield f"Turn {number} of {game}: a reply was played {times} times."


def _next_undo_at(result: RunResult, post: Request) -> float:
    """When the mail that the post follows went out of date."""
    times = [event.at for event in result.games[post.game].events if event.kind == "undone"]
    return min(times[post.undos :], default=math.inf)


def _invented_moves(result: RunResult) -> Iterator[str]:
    sent = defaultdict(list)
    for post in _moves(result):
        if post.is_acknowledged or post.status in UNKNOWN_OUTCOME:
            sent[post.game, post.turn].append(post)
    for turn in turns_of(result):
        needs_request = turn.by in ("player", "plan") or (turn.person and turn.by == "bot")
        # A key from before an undo plays nothing, but the API needs none.
        posts = (post for post in sent[turn.game, turn.number] if post.undos == turn.undos or post.by_api)
        if needs_request and not any(post.undos <= turn.undos and _is_move_of(post, turn) for post in posts):
            yield f"{turn} holds a move that nobody sent, or that was refused: {turn.end.data}."


def _wrong_statuses(result: RunResult) -> Iterator[str]:
    for request in result.requests:
        success, stale, refused = (200, 409, 400) if request.fields is None else _STATUSES[request.way]
        # An undo can come too late. After one, the API judges a move by a board that its player has not seen.
        may_be_refused = request.kind == UNDO or (request.by_api and _next_undo_at(result, request) < request.ended)
        if request.status not in (success, stale, *UNKNOWN_OUTCOME, refused if may_be_refused else success):
            method = "GET" if request.fields is None else "POST" if request.way == LINK else f"the {request.way}"
            yield f"Turn {request.turn} of {request.game}: {method} {request.action} gave {request.status}."


def _overlap(request: Request, fault: Fault) -> bool:
    return request.began <= fault.ended and fault.began <= request.ended


def _on_full_disk(result: RunResult, requests: list[Request]) -> list[Request]:
    began, ended = result.disk_full
    return [request for request in requests if began <= request.began and request.ended <= ended]


def _disk_full_handling(result: RunResult) -> Iterator[str]:
    refused = {(post.game, post.turn) for post in _on_full_disk(result, _moves(result)) if post.status == 503}
    if any(post.is_acknowledged for post in _on_full_disk(result, result.requests)):
        yield "A move or an undo was acknowledged while the disk was full."
    if not refused:
        yield "No move was refused on a full disk, so that fault was not tried."
    elif not any(post.is_acknowledged and (post.game, post.turn) in refused for post in _moves(result)):
        yield "No move that was refused on a full disk could be played afterwards."


def _final_state(result: RunResult) -> Iterator[str]:
    """Report anything that is unfinished or broken at the end."""
    for game_id, game in result.games.items():
        if game.status not in ("over", "paused"):
            yield f"{game_id} is still {game.status}, after a {game.events[-1].kind} event."
    if result.unsent_mails:
        yield f"The outbox did not drain: {result.unsent_mails} left."
    if result.check_failure is not None:
        yield f"`check` failed: {result.check_failure}"
    for name in result.crashes:
        yield f"{name} crashed."


def _logs(result: RunResult) -> Iterator[str]:
    keys = {key for mail in result.mails for key in mail.keys}
    for name, log in result.logs.items():
        if keys & set(KEY.findall(log.lower())):
            yield f"The log of {name} holds a key."
        # An outage is a warning. An error is something that the product did not expect.
        if errors := re.findall(r"(?m)^\S+ (?:ERROR|CRITICAL) splendor_pbem.*", log):
            yield f"The log of {name} holds errors ({len(errors)}), the first: {errors[0][:100]} … {errors[0][-200:]}"
