"""The geometry of line charts. templates/web/chart.html draws them."""

import math
from collections.abc import Sequence

from msgspec import Struct

from splendor_pbem.review.report import Review

HEIGHT = 240


class Chart(Struct, frozen=True):
    #: Each has a value for step 0, 1, 2 and so on, up to `last`.
    series: Sequence[Sequence[float]]
    last: int
    #: The values that get a rule. The first and the last of them bound the chart.
    scale: range
    height: int
    top: int
    width, left, right = 480, 44, 466

    @property
    def bottom(self) -> int:
        return self.height - 26

    def x(self, step: float) -> float:
        return round(self.left + (self.right - self.left) * step / self.last, 1)

    def y(self, value: float) -> float:
        low, high = self.scale[0], self.scale[-1]
        return round(self.bottom - (self.bottom - self.top) * (value - low) / (high - low), 1)

    @property
    def lines(self) -> list[str]:
        """Each line's points, as SVG spells them."""
        return [" ".join(f"{self.x(step)},{self.y(value)}" for step, value in enumerate(line)) for line in self.series]

    def spread(self, steps: Sequence[int], gap: float) -> list[float]:
        """An x for the label of each step, in order, moved as far as it takes to keep them `gap` apart."""
        places: list[float] = []
        for index, step in enumerate(steps):
            room = self.right - gap * (len(steps) - 1 - index)
            places.append(min(room, max(self.x(step), places[-1] + gap if places else 0)))
        return places

    @property
    def steps(self) -> range:
        """Those that get a label."""
        return range(0, self.last + 1, _round_gap(self.last / 6))


def line_chart(
    series: Sequence[Sequence[float]], span: tuple[float, float] | None = None, height: int = 200, top: int = 12
) -> Chart:
    """`span` is the least range to show, and `top` the room above it."""
    values = [value for line in series for value in line] + list(span or ())
    gap = _round_gap((max(values) - min(values)) / 4)
    low = math.floor(min(values) / gap) * gap
    high = max(low + gap, math.ceil(max(values) / gap) * gap)
    return Chart(series, max(1, max(map(len, series)) - 1), range(low, high + 1, gap), height, top)


def _round_gap(least: float) -> int:
    """The first of 1, 2, 5, 10, 25, 50 and so on that is large enough."""
    return next(gap for power in range(10) for gap in (10**power, int(2.5 * 10**power), 5 * 10**power) if gap >= least)


def chances_chart(made: Review, top: int = 12) -> Chart:
    percentages = [[100 * chance for chance in line] for line in zip(*made.chances, strict=True)]
    return line_chart(percentages, (0, 100), HEIGHT + top, top)
