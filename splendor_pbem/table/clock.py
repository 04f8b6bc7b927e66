"""The clock. Nobody loses a turn that they weren't told about.

It starts when the mail server accepts the turn mail. A timeout needs a last call that was accepted a full
warning period earlier, not counting quiet hours, and a site that was there to be played on in between.
"""

from datetime import datetime, timedelta

from msgspec import Struct

from splendor_pbem.refusals import Refusal
from splendor_pbem.table import events
from splendor_pbem.table.commands import require_waiting
from splendor_pbem.table.events import Event
from splendor_pbem.table.quiet_hours import QuietHours
from splendor_pbem.table.state import Stage, Table

LONGEST_WARNING = timedelta(hours=12)
MOST_EXTRA_TIME = timedelta(days=1)
MOST_TIME_AHEAD = timedelta(days=400)
# A site that was down for this share of the warning period cost the player a fair chance.
_UNFAIR_SHARE = 0.1
_NO_TIME = timedelta(0)


class Availability(Struct, frozen=True):
    """When the mover can be reached: their quiet hours, holiday and mail."""

    quiet: QuietHours = QuietHours()
    #: Or the end of their table's pause.
    holiday_until: datetime | None = None
    #: Mail can be sent to them.
    reachable: bool = True
    #: Where a timeout is a forfeit, they get one anyway.
    wants_last_calls: bool = True
    #: A mail to them has failed lately, so one that was accepted may not have arrived either.
    is_refusing: bool = False

    def away_until(self, now: datetime) -> datetime | None:
        return self.holiday_until if self.holiday_until and self.holiday_until > now else None


def warning_period(allowance: timedelta) -> timedelta:
    return min(allowance / 4, LONGEST_WARNING)


def extra_time(allowance: timedelta) -> timedelta:
    return min(allowance, MOST_EXTRA_TIME)


def _schedule(
    allowance: timedelta, runs_out: datetime, quiet: QuietHours, now: datetime, why: str, by: int | None = None
) -> events.ClockSet:
    """A deadline no earlier than `runs_out`, and notices that fit before it."""
    warning = warning_period(allowance)
    deadline = quiet.after(runs_out)
    last_call = quiet.earlier(deadline, warning)
    if last_call <= now:
        # No room for a full warning. If the night would cut into it, it starts in the morning.
        night = quiet.next_stretch(now)
        last_call = night[1] if night and night[0] < now + warning else now
        deadline = max(deadline, quiet.later(last_call, warning))
    half_time = runs_out - allowance / 2
    reminds = why in ("told", "holiday-over") and now < half_time and quiet.after(half_time) < last_call
    return events.ClockSet(deadline, last_call, why, quiet.after(half_time) if reminds else None, by)


class TurnMailSettled(Struct, frozen=True):
    """The turn mail was accepted, or is known not to be deliverable."""

    turn: int
    mover: Availability
    #: The deadline that the mail gave. The real one is never earlier.
    stated: datetime | None = None

    def events(self, table: Table, now: datetime) -> list[Event]:
        allowance = table.allowance
        if not allowance or (table.turn, table.clock.stage) != (self.turn, Stage.TURN_QUEUED):
            return []
        left = timedelta(seconds=table.clock.seconds_left) or allowance
        if until := self.mover.away_until(now):
            return [events.ClockStopped(until, left.total_seconds())]
        planned = _schedule(allowance, self.mover.quiet.after_turn_time(now, left), self.mover.quiet, now, "told")
        if self.stated and planned.deadline < self.stated:
            planned = _schedule(allowance, self.stated, self.mover.quiet, now, "told")
        return [planned]


class LastCallSettled(Struct, frozen=True):
    """The last call was accepted (`reached`), or is known not to be deliverable."""

    turn: int
    #: Which setting of the clock it was for.
    setting: int
    mover: Availability
    reached: bool = True
    stated: datetime | None = None

    def events(self, table: Table, now: datetime) -> list[Event]:
        clock, allowance = table.clock, table.allowance
        if not allowance or (table.turn, clock.stage, clock.setting) != (self.turn, Stage.CALL_QUEUED, self.setting):
            return []
        deadline = max(
            clock.deadline or now, self.stated or now, self.mover.quiet.later(now, warning_period(allowance))
        )
        return [events.Warned(self.mover.quiet.after(deadline), self.reached)]


class MailRefused(Struct, frozen=True):
    """Word has come that a mail which was accepted failed further on."""

    turn: int
    #: For a last call, which setting of the clock it was for. None is the turn mail.
    setting: int | None
    will_retry: bool

    def events(self, table: Table, now: datetime) -> list[Event]:
        clock = table.clock
        if table.turn != self.turn:
            return []
        if self.setting is None and self.will_retry:
            return [events.MailUndelivered("turn")] if table.allowance and clock.stage != Stage.OVERDUE else []
        # If the turn mail failed for good, the last call can't be counted on either.
        if clock.stage != Stage.WARNED or self.setting not in (None, clock.setting):
            return []
        if self.will_retry:
            return [events.MailUndelivered("last-call")]
        return [events.Warned(clock.deadline or now, reached=False)]


class RestartClock(Struct, frozen=True):
    """The clock waits for a new turn mail."""

    def events(self, table: Table, now: datetime) -> list[Event]:
        return [events.MailUndelivered("turn")] if table.allowance and table.clock.stage != Stage.TURN_QUEUED else []


class Tick(Struct, frozen=True):
    """Do what is due. It is also how the clock learns of a holiday or of new quiet hours."""

    mover: Availability
    #: Up to when we know that no move is waiting unseen: the site was up, and the mailbox has been read.
    watched_until: datetime | None = None
    #: When the site was down lately.
    outages: tuple[tuple[datetime, datetime], ...] = ()

    def events(self, table: Table, now: datetime) -> list[Event]:
        clock, allowance, quiet = table.clock, table.allowance, self.mover.quiet
        if not allowance or clock.stage in (Stage.TURN_QUEUED, Stage.OVERDUE):
            return []
        left = max(_NO_TIME, clock.deadline - now) if clock.deadline else timedelta(seconds=clock.seconds_left)
        if until := self.mover.away_until(now):
            left = quiet.turn_time_until(now, clock.deadline) if clock.deadline else left
            return [] if until == clock.stopped_until else [events.ClockStopped(until, left.total_seconds())]
        if clock.deadline is None:
            return [_schedule(allowance, quiet.after_turn_time(now, left), quiet, now, "holiday-over")]
        if clock.stage == Stage.WARNED:
            return self._at_the_deadline(table, allowance, clock.deadline, now)
        if clock.stage == Stage.CALL_QUEUED:
            return []
        calls = clock.last_call_at is not None and clock.last_call_at <= now
        if quiet.around(clock.deadline) or (calls and quiet.around(now)):
            return [_schedule(allowance, now + left, quiet, now, "quiet-hours")]
        if calls:
            return [events.LastCalled()]
        return [events.Reminded()] if clock.remind_at and clock.remind_at <= now else []

    def _at_the_deadline(self, table: Table, allowance: timedelta, deadline: datetime, now: datetime) -> list[Event]:
        if self.mover.quiet.around(deadline):
            return [events.Warned(self.mover.quiet.after(deadline), table.clock.reached)]
        gets_calls = self.mover.reachable and (self.mover.wants_last_calls or table.forfeits)
        if gets_calls and not (table.clock.reached or table.clock.called_anew):
            return [_schedule(allowance, max(deadline, now), self.mover.quiet, now, "reachable")]
        if now < deadline or self.watched_until is None or self.watched_until < deadline:
            return []
        warning = warning_period(allowance)
        overlaps = (min(up, deadline) - max(down, deadline - warning) for down, up in self.outages)
        lost = sum((max(_NO_TIME, overlap) for overlap in overlaps), _NO_TIME)
        if lost > warning * _UNFAIR_SHARE or any(down < deadline <= up for down, up in self.outages):
            return [_schedule(allowance, now, self.mover.quiet, now, "outage")]
        if table.forfeits and table.clock.reached and self.mover.reachable and not self.mover.is_refusing:
            return [events.TimedOut(table.mover), events.Left(table.mover, "forfeited")]
        return [events.TimedOut(table.mover)]


class GiveTime(Struct, frozen=True):
    seat: int
    mover: Availability

    def events(self, table: Table, now: datetime) -> list[Event]:
        require_waiting(table, self.seat)
        deadline, allowance = table.clock.deadline, table.allowance
        if not allowance or deadline is None:
            raise Refusal("no_clock")
        if deadline - now > MOST_TIME_AHEAD:
            raise Refusal("clock_too_long")
        runs_out = self.mover.quiet.after_turn_time(max(deadline, now), extra_time(allowance))
        return [_schedule(allowance, runs_out, self.mover.quiet, now, "more-time", self.seat)]
