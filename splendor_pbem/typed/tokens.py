"""The tokens that some words name."""

import re
from collections.abc import Sequence
from itertools import islice, product

from splendor_pbem.rules import Gems, UnreadableMove
from splendor_pbem.rules.gems import COLOUR_NAMED
from splendor_pbem.text import shortened
from splendor_pbem.typed.words import Word, any_has

_MOST_READINGS = 16


def colours_in(words: Sequence[Word]) -> Gems:
    named = (word.classes.get("colour", "") for word in words)
    return Gems.of(COLOUR_NAMED[name] for name in named if name in COLOUR_NAMED)


def read_tokens(words: Sequence[Word]) -> list[Gems]:
    """Every way to read them, as an initial or a typo may fit two colours. Raises UnreadableMove."""
    if odd := next((word for word in words if word.has("odd_colour")), None):
        raise UnreadableMove("not_a_colour", word=shortened(odd.text))
    amounts, total = _amounts(counts_first(words))
    if not amounts:
        raise UnreadableMove("missing_colour", count=total) if total else UnreadableMove("no_colours")
    if total and [count for count, _ in amounts] == [1]:
        amounts = [(total, amounts[0][1])]
    if total and total != (named := sum(count for count, _ in amounts)):
        raise UnreadableMove("typed_wrong_total", num=total, named=named)
    readings = (
        Gems.of(COLOUR_NAMED[name] for (count, _), name in zip(amounts, names, strict=True) for _ in range(count))
        for names in islice(product(*(names for _, names in amounts)), _MOST_READINGS)
    )
    return list(dict.fromkeys(readings))


def counts_first(words: Sequence[Word]) -> Sequence[Word]:
    """'Red 2 blue 1' as '2 red 1 blue'. One number after several colours is their total, and stays."""
    shape, indexes = _shape(words)
    runs = (
        () if re.fullmatch("[^12]*(c,*c[12]|c1)[^c]*", shape) else re.finditer("(?<![c12])[c12]*c[12](?![c12])", shape)
    )
    turned = list(words)
    for run in runs:
        for pair in re.finditer("c[12]|([12]c)", run[0][::-1]):
            if pair[1]:
                colour, count = indexes[run.end() - pair.end() : run.end() - pair.start()]
                turned[colour], turned[count] = words[count], words[colour]
    return words if turned == list(words) else [word for word in turned if not word.has("times")]


def has_loose_count(words: Sequence[Word]) -> bool:
    """In 'red 2 blue' the count may be of either colour."""
    words = counts_first(words)
    return not any_has(words, "times") and bool(re.search("(?<![12])c2c", _shape(words)[0]))


def _shape(words: Sequence[Word]) -> tuple[str, list[int]]:
    """A sign for each word that matters, and its index: c is a colour, 1 and 2 are one and more, and ',' the rest."""
    signs = {}
    for index, word in enumerate(words):
        if word.has("colour", "initial", "number"):
            signs[index] = "c" if word.has("colour", "initial") else "1" if word.classes["number"] == "1" else "2"
        elif word.has("and", "with") or not word.has("filler", "token", "times"):
            signs[index] = ","
    return "".join(signs.values()), list(signs)


def _amounts(words: Sequence[Word]) -> tuple[list[tuple[int, list[str]]], int | None]:
    """Each count with the colours that it may be of, and a count that stands apart, as in '3 tokens: …'."""
    amounts: list[tuple[int, list[str]]] = []
    count = total = None
    for index, word in enumerate(words):
        before = words[max(0, index - 2) : index]
        if word.has("colour", "initial"):
            names = word.classes.get("colour") or word.classes["initial"]
            amounts.append((1 if count is None else count, names.split()))
            count = None
        elif word.has("number"):
            number = int(word.classes["number"])
            if len(before) == 2 and before[0].has("colour", "initial") and before[1].has("times"):
                amounts[-1] = (number, amounts[-1][1])
            else:
                total, count = total if count in (None, 1) else count, number
        elif word.has("each") and count not in (None, 1):
            raise UnreadableMove("missing_colour", count=count)
        elif word.has("token", "comma", "colon") and count is not None:
            total, count = total if count == 1 else count, None
    return amounts, total if count in (None, 1) else count


def has_counts(words: Sequence[Word]) -> bool:
    return any_has(words, "number") or sum(word.has("colour", "initial") for word in words) > 1
