"""A person's quiet hours, in their own time zone."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo

from msgspec import Struct

_DAY = timedelta(days=1)

#: When quiet hours begin, and when they end.
Stretch = tuple[datetime, datetime]


class QuietHours(Struct, frozen=True):
    """Every day from `start` up to `end`. If the two are equal there are none."""

    zone: tzinfo = UTC
    start: time = time(0)
    end: time = time(0)
    #: All of Saturday and Sunday are quiet too.
    weekends: bool = False

    def around(self, moment: datetime) -> Stretch | None:
        """The quiet stretch that holds this moment, if one does."""
        stretch = self.next_stretch(moment)
        return stretch if stretch and stretch[0] <= moment else None

    def next_stretch(self, moment: datetime) -> Stretch | None:
        """The first quiet stretch that ends after this moment."""
        return next((stretch for stretch in self._stretches_near(moment) if moment < stretch[1]), None)

    def after(self, moment: datetime) -> datetime:
        """The moment itself or, if it is quiet then, when that ends."""
        return self.later(moment, timedelta(0))

    def later(self, moment: datetime, span: timedelta) -> datetime:
        """When `span` has passed, not counting quiet hours."""
        while (stretch := self.next_stretch(moment)) and stretch[0] <= moment + span:
            moment, span = stretch[1], span - max(timedelta(0), stretch[0] - moment)
        return moment + span

    def earlier(self, moment: datetime, span: timedelta) -> datetime:
        """The latest time that leaves `span` until this moment, not counting quiet hours."""
        for begins, ends in reversed(self._stretches_near(moment)):
            if begins < moment and moment - span < ends:
                moment, span = begins, span - max(timedelta(0), moment - ends)
        return moment - span

    def after_turn_time(self, moment: datetime, span: timedelta) -> datetime:
        """When `span` has passed on the clock, which runs at night but not in a weekend that is off."""
        return QuietHours(self.zone, weekends=True).later(moment, span) if self.weekends else moment + span

    def turn_time_until(self, moment: datetime, deadline: datetime) -> timedelta:
        """What the clock has left."""
        weekends, left = QuietHours(self.zone, weekends=self.weekends), max(timedelta(0), deadline - moment)
        while (stretch := weekends.next_stretch(moment)) and stretch[0] < deadline and moment < deadline:
            left, moment = left - (min(stretch[1], deadline) - max(stretch[0], moment)), stretch[1]
        return left

    def _stretches_near(self, moment: datetime) -> list[Stretch]:
        today = moment.astimezone(self.zone).date()
        merged: list[Stretch] = []
        for begins, ends in sorted(self._nights(today) + self._weekends(today)):
            if merged and begins <= merged[-1][1]:
                begins, ends = merged[-1][0], max(merged.pop()[1], ends)
            merged.append((begins, ends))
        return merged

    def _weekends(self, today: date) -> list[Stretch]:
        saturdays = [today + _DAY * (5 - today.weekday() + offset) for offset in (-7, 0, 7) if self.weekends]
        return [(min(self._readings(day, time(0))), max(self._readings(day + 2 * _DAY, time(0)))) for day in saturdays]

    def _nights(self, today: date) -> list[Stretch]:
        if self.start == self.end:
            return []
        # A clock change skips or repeats an hour. Of the two readings, take the one that keeps more quiet.
        return [
            (min(self._readings(day, self.start)), max(self._readings(day + _DAY * (self.end < self.start), self.end)))
            for day in (today + _DAY * offset for offset in (range(-5, 6) if self.weekends else range(-3, 3)))
        ]

    def _readings(self, day: date, wall: time) -> list[datetime]:
        return [datetime.combine(day, wall.replace(fold=fold), self.zone).astimezone(UTC) for fold in (0, 1)]
