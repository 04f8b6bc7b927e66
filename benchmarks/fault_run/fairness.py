"""Checks that nobody lost a turn that they weren't told about, or had no chance to play."""

import math
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime

from benchmarks.fault_run.results import MOVE, RunResult, trouble_of
from benchmarks.fault_run.turns import Turn, turns_of

_LONGEST_WARNING = 12 * 3600
_UNFAIR_SHARE = 0.1
#: Well under the 8 seconds after which the product gives up on a recipient, and well over a busy machine's pauses.
HELD_UP_SECONDS = 3
#: A kill can keep a notice waiting for a lease and an outage.
_NOTICE_SECONDS = 90

_MailKey = tuple[str, str, int, int, str | None]


def longest_unnoticed_outage(sweep_seconds: float) -> float:
    """The product takes a gap in its heartbeat for an outage only if it is longer than this."""
    return 3 * sweep_seconds + 2


def missing_turn_mails(result: RunResult) -> Iterator[str]:
    mails, by_api = _Mails(result), [post for post in result.requests if post.by_api and post.kind == MOVE]
    for turn in turns_of(result):
        if not turn.person or mails.accepted("turn", turn) or mails.may_be_stopped(turn):
            continue
        # The API needs no key, so a move from before an undo can end the turn before its new mail has left.
        late = (post for post in by_api if post.undos < turn.undos and post.began <= turn.end.at <= post.ended)
        if not any((post.game, post.turn, turn.by) == (turn.game, turn.number, "player") for post in late):
            yield f"{turn} waited for {turn.person}, who got no turn mail."


def unwarned_timeouts(result: RunResult) -> Iterator[str]:
    """A mail that was reported as failed before the timeout counts as never sent."""
    mails = _Mails(result)
    for turn in turns_of(result):
        if turn.person is None:
            continue
        if (end := turn.timed_out_at) is None:
            if turn.by in ("stand-in", None):
                yield f"{turn} was taken from {turn.person} with no timeout."
        elif turn.seconds is None:
            yield f"{turn} timed out with no clock."
        elif turn.by is None or not mails.may_be_stopped(turn):
            if (warning := end - min(mails.standing("last-call", turn), default=end)) < _warning(turn):
                yield f"{turn} timed out with {warning:.2f} s of warning, on a clock of {turn.seconds} s."
            if (allowed := end - min(mails.standing("turn", turn), default=end)) < _time_owed(turn, mails):
                yield f"{turn} timed out {allowed:.2f} s after its turn mail, on a clock of {turn.seconds} s."
        elif (allowed := end - turn.opened_at) < _time_owed(turn, mails):
            yield f"{turn} timed out {allowed:.2f} s after it began, on a clock of {turn.seconds} s."


def unfair_forfeits(result: RunResult) -> Iterator[str]:
    mails = _Mails(result)
    for turn in turns_of(result):
        if turn.by is not None or turn.timed_out_at is None:
            continue
        if mails.dead_since.get(turn.person, math.inf) < turn.timed_out_at:
            yield f"{turn} was forfeited by {turn.person}, whose address was known to be dead."
        for kind in ("turn", "last-call"):
            if mails.accepted(kind, turn) and not mails.standing(kind, turn):
                yield f"{turn} was forfeited by {turn.person}, whose {kind} mail was reported as failed."


def timeouts_in_outages(result: RunResult) -> Iterator[str]:
    mails, outages = _Mails(result), _noticeable_outages(result)
    for turn in turns_of(result):
        if turn.timed_out_at is None or turn.seconds is None:
            continue
        *earlier, deadline = _deadlines(turn) or [turn.timed_out_at]
        lost = sum(max(0, min(up, deadline) - max(down, deadline - _warning(turn))) for down, up in outages)
        if any(down < deadline <= up for down, up in outages):
            yield f"{turn} timed out, and the site was down at its deadline."
        elif lost > _warning(turn) * _UNFAIR_SHARE:
            yield f"{turn} timed out, and the site was down for {lost:.2f} s of its {_warning(turn):.2f} s of warning."
        elif not mails.may_be_stopped(turn):
            called_at = max(mails.accepted("last-call", turn), default=0)
            if any(called_at < down < each <= up for each in earlier for down, up in outages):
                yield f"{turn} timed out with no new last call after an outage."
    if not deadlines_in_outages(result):
        yield "No deadline fell in an outage, so that fault was not tried."


def deadlines_in_outages(result: RunResult) -> int:
    outages = _noticeable_outages(result)
    deadlines = ((turn, each) for turn in turns_of(result) for each in set(_deadlines(turn)))
    return sum(any(down < each <= up and down < turn.end.at for down, up in outages) for turn, each in deadlines)


def untold_tables(result: RunResult) -> Iterator[str]:
    """A notice is dropped when its game ends. It had its chance if a reminder, which queues behind it, left."""
    dead_since = _Mails(result).dead_since
    reminded_at = [mail.at for mail in result.mails if mail.kind in ("reminder", "digest")]
    told = {(mail.game, mail.to) for mail in result.mails if mail.tells_of_trouble}
    for game_id, game in result.games.items():
        for dead in dead_since.keys() & set(game.seats):
            since = dead_since[dead]
            ended_at = next((event.at for event in game.events if event.kind == "ended"), None)
            if ended_at and not any(since + _NOTICE_SECONDS < at < ended_at for at in reminded_at):
                continue
            leavings = (event for event in game.events if event.kind in ("seat-taken-over", "left"))
            gone = {game.seats[event.data["seat"]] for event in leavings if event.at < since}
            for other in filter(None, game.seats):
                if not gone & {dead, other} and other not in dead_since and (game_id, other) not in told:
                    yield f"{other} was not told in {game_id} that the address {dead} is dead."


def held_up_mails(result: RunResult) -> Iterator[str]:
    """A mail was held up if no mail at all left until a hang ended. A queue that moves is just a busy machine."""
    mails, turns = _Mails(result), [turn for turn in turns_of(result) if turn.person and not trouble_of(turn.person)]
    owed = [("turn", turn, turn.opened_at) for turn in turns]
    owed += [("last-call", turn, event.at) for turn in turns for event in turn.events if event.kind == "last-called"]
    held_up = {}
    for hang in result.hangs:
        since = hang.ended - HELD_UP_SECONDS
        if since < hang.began or any(since <= mail.at < hang.ended for mail in result.mails):
            continue
        # An older mail may be waiting for a killed sender's lease.
        calm_from = max((fault.ended for fault in result.faults if fault.began < hang.ended), default=0)
        for kind, turn, queued_at in owed:
            sent_at = min((at for at in mails.accepted(kind, turn) if at >= queued_at), default=0)
            if calm_from <= queued_at <= since and sent_at >= hang.ended:
                held_up[kind, str(turn)] = f"{turn}: its {kind} mail was held up by {hang.to}."
    yield from held_up.values()


def _warning(turn: Turn) -> float:
    return min((turn.seconds or 0) / 4, _LONGEST_WARNING)


def _time_owed(turn: Turn, mails: "_Mails") -> float:
    """A turn that is played again has the time that was left, or a warning period if that is more."""
    if (first := turn.replaces) is None:
        return turn.seconds or 0
    used = max(0, first.end.at - min(mails.accepted("turn", first), default=first.opened_at))
    return max(_time_owed(first, mails) - used, _warning(turn))


def _deadlines(turn: Turn) -> list[float]:
    return [datetime.fromisoformat(each.data["deadline"]).timestamp() for each in turn.events if each.kind == "warned"]


def _noticeable_outages(result: RunResult) -> list[tuple[float, float]]:
    return [(down, up) for down, up in result.outages if up - down > longest_unnoticed_outage(result.sweep_seconds)]


class _Mails:
    """When each turn's mails were accepted, and what the product had been told of them."""

    def __init__(self, result: RunResult) -> None:
        reported = {(each.mail.message_id, each.mail.at): each.accepted_at for each in result.reports}
        self._copies: dict[_MailKey, list[tuple[float, float]]] = defaultdict(list)
        for mail in result.mails:
            reported_at = reported.get((mail.message_id, mail.at), math.inf)
            self._copies[mail.kind, mail.game, mail.turn, mail.undos, mail.to].append((mail.at, reported_at))
        #: When the product surely knew, and the earliest that it can have known: an answer may have been lost.
        self.dead_since: dict[str | None, float] = {}
        self._perhaps_dead_since: dict[str | None, float] = {}
        for report in (each for each in result.reports if each.is_dead):
            for times, at in ((self.dead_since, report.accepted_at), (self._perhaps_dead_since, report.posted_at)):
                times[report.mail.to] = min(at, times.get(report.mail.to, math.inf))

    def accepted(self, kind: str, turn: Turn) -> list[float]:
        return [at for at, _ in self._copies[kind, turn.game, turn.number, turn.undos, turn.person]]

    def standing(self, kind: str, turn: Turn) -> list[float]:
        """Without those that had been reported as failed when the turn timed out."""
        copies = self._copies[kind, turn.game, turn.number, turn.undos, turn.person]
        return [at for at, reported_at in copies if reported_at >= (turn.timed_out_at or 0)]

    def may_be_stopped(self, turn: Turn) -> bool:
        """The address is dead, so the stand-in may play with no mail."""
        return self._perhaps_dead_since.get(turn.person, math.inf) < (turn.timed_out_at or 0)
