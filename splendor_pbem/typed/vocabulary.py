"""The words that the reader knows: a language's file, laid over the English one."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files

from msgspec import Struct

#: A word's classes, each with its value if it has one: {"colour": "red"}.
Classes = Mapping[str, str]
Key = tuple[str, ...]

_FILES = {file.name.removesuffix(".toml"): file for file in files(__package__).iterdir() if file.name.endswith(".toml")}
_NOUNS = ("colour", "deck", "level", "card", "token", "noble")
_MISSPELLABLE = (*_NOUNS, "take", "buy", "reserve", "return", "reserved", "number")
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
# Each character of a script without spaces is a part by itself, and the longest known run of parts is a word.
_PART = re.compile(rf"#[0-9]+|[0-9]+|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\S")
_INVISIBLE = dict.fromkeys(map(ord, "'’‘`ʼ´\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f"))


class Vocabulary(Struct, frozen=True):
    classes: dict[Key, Classes]
    #: Words that have these classes only when typed with just these accents.
    accented: dict[str, Classes]
    #: Short forms, and what they stand for.
    abbreviations: dict[Key, Key]
    #: Real words that may have been meant as others, such as those of autocorrect.
    slips: dict[Key, Key]
    #: The words of a move, under each spelling that lacks at most one letter.
    near: dict[str, set[str]]
    longest: int


def parts_of(text: str) -> list[re.Match[str]]:
    """Runs of letters, runs of digits and single marks, without apostrophes or full-width forms."""
    letters = unicodedata.normalize("NFKC", text.translate(_INVISIBLE))
    return list(_PART.finditer("".join(each for each in letters if not unicodedata.combining(each))))


def plain(part: str) -> str:
    """Without case or accents."""
    return "".join(each for each in unicodedata.normalize("NFD", part.casefold()) if not unicodedata.combining(each))


def shortenings(word: str) -> set[str]:
    return {word, *(word[:index] + word[index + 1 :] for index in range(len(word)))}


def vocabulary_of(language: str) -> Vocabulary:
    return _load(language if language in _FILES else "en")


@cache
def _load(language: str) -> Vocabulary:
    classes: dict[Key, Classes] = {}
    abbreviations: dict[Key, Key] = {}
    slips: dict[Key, Key] = {}
    accented: dict[str, Classes] = {}
    for name in dict.fromkeys(("en", language)):
        tables = tomllib.loads(_FILES[name].read_text("utf-8"))
        own: dict[Key, dict[str, str]] = defaultdict(dict)
        for word_class, entry in tables["words"].items():
            for value, listed in (entry if isinstance(entry, dict) else {"": entry}).items():
                for key in _keys(listed):
                    own[key][word_class] = f"{own[key].get(word_class, '')} {value}".strip()
        classes |= own
        for entry in tables.get("accented", ()):
            accented |= {part[0]: entry["classes"] for part in parts_of(entry["words"].replace(",", " "))}
        for table, found in (("abbreviations", abbreviations), ("slips", slips)):
            found |= {key: key_of(meant) for meant, listed in tables.get(table, {}).items() for key in _keys(listed)}
    near: dict[str, set[str]] = defaultdict(set)
    for (word, *more), known in classes.items():
        if not more and len(word) >= 3 and known.keys() & _MISSPELLABLE and not known.keys() & {"past", "other"}:
            for spelling in shortenings(word):
                near[spelling].add(word)
    return Vocabulary(classes, accented, abbreviations, slips, dict(near), max(map(len, classes)))


def key_of(text: str) -> Key:
    return tuple(plain(part[0]) for part in parts_of(text))


def _keys(listed: str) -> Iterator[Key]:
    """'on/off it, up' is 'on it', 'off it' and 'up'."""
    for entry in filter(str.strip, listed.split(",")):
        keys: list[Key] = [()]
        for word in entry.split():
            keys = [key + key_of(choice) for key in keys for choice in word.split("/")]
        yield from keys
