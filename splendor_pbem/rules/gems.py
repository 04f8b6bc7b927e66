"""The six kinds of token, and amounts of them."""

from collections.abc import Iterable
from enum import IntEnum
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from splendor_pbem.i18n import ENGLISH, Language, all_of, coded


class Colour(IntEnum):
    WHITE = 0
    BLUE = 1
    GREEN = 2
    RED = 3
    BLACK = 4
    GOLD = 5

    def __str__(self) -> str:
        return self.key

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    @property
    def key(self) -> str:
        """Its name in links, records and style sheets, which is never translated."""
        return self.name.lower()

    def in_language(self, language: Language) -> str:
        return language.show(coded(f"colour_{self}"))


TOKEN_COLOURS = tuple(Colour)
COLOURS = TOKEN_COLOURS[:5]
COLOUR_NAMED = {str(colour): colour for colour in Colour}

# A named tuple's own constructor costs more than the arithmetic does.
_new = tuple.__new__


class Gems(NamedTuple):
    """An amount of each colour: tokens, bonuses or a cost. `gems[Colour.RED]` is `gems.red`."""

    white: int = 0
    blue: int = 0
    green: int = 0
    red: int = 0
    black: int = 0
    gold: int = 0

    @classmethod
    def of(cls, colours: Iterable[Colour]) -> "Gems":
        """One for each time that a colour is named."""
        counts = [0] * len(TOKEN_COLOURS)
        for colour in colours:
            counts[colour] += 1
        return _new(cls, counts)

    @property
    def total(self) -> int:
        return sum(self)

    def items(self) -> list[tuple[Colour, int]]:
        """The colours that are present, with their counts."""
        return [(colour, count) for colour, count in zip(TOKEN_COLOURS, self, strict=True) if count]

    def each(self) -> list[Colour]:
        """A colour for every single gem: the reverse of `of`."""
        gems: list[Colour] = []
        for colour in TOKEN_COLOURS:
            gems += [colour] * self[colour]
        return gems

    def covers(self, other: "Gems") -> bool:
        a, b, c, d, e, f = self
        g, h, i, j, k, m = other
        return a >= g and b >= h and c >= i and d >= j and e >= k and f >= m

    def beyond(self, other: "Gems") -> "Gems":
        """What is left after taking `other` away, never less than none."""
        return _new(Gems, [count if count > 0 else 0 for count in map(sub, self, other)])

    def __add__(self, other: "Gems") -> "Gems":  # type: ignore[override]
        a, b, c, d, e, f = self
        g, h, i, j, k, m = other
        return _new(Gems, (a + g, b + h, c + i, d + j, e + k, f + m))

    def __sub__(self, other: "Gems") -> "Gems":
        a, b, c, d, e, f = self
        g, h, i, j, k, m = other
        return _new(Gems, (a - g, b - h, c - i, d - j, e - k, f - m))

    def __bool__(self) -> bool:
        return self != NO_GEMS

    def __str__(self) -> str:
        return self.in_language(ENGLISH)

    def in_language(self, language: Language) -> str:
        return _in_words(self, language)

    def __repr__(self) -> str:
        return f"Gems({', '.join(f'{colour}={count}' for colour, count in self.items())})"


@lru_cache(maxsize=256)
def _in_words(gems: Gems, language: Language) -> str:
    amounts = all_of(coded(f"amount_{colour}", num=count) for colour, count in gems.items())
    return language.show(amounts if gems else coded("no_gems"))


NO_GEMS = Gems()
ONE = tuple(Gems.of([colour]) for colour in Colour)
