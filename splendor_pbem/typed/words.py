"""From a line of text to words with their classes, and what a misspelt word may stand for."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from splendor_pbem.typed.vocabulary import UNSPACED, Classes, Key, Vocabulary, parts_of, plain, shortenings

ACTIONS = ("buy", "reserve", "pass", "take", "choose")
VERBS = (*ACTIONS, "pay", "return")
CARD_WORDS = ("place", "deck", "level", "row", "reserved", "points", "rank")
PIECES = ("colour", "odd_colour", "initial", "noble", "all", "same", *CARD_WORDS)

_MARKS = {"?": "question", "¿": "question", "؟": "question", ":": "colon", "×": "times"}
_MARKS |= dict.fromkeys(",;/+&|()[]–—、=", "comma")
_SMILEY = re.compile(r"(?<!\w)[:;]-?[DPp](?!\w)|[:;]-?[()]|<3")
_PLACE = re.compile(r"[0-9][a-f]|[a-dr][0-9]|#[0-9]{1,2}")
_HYPHEN = re.compile(r"(?<=\w)-\w")
_SHORT_UNSPACED = re.compile(f"[{UNSPACED}](?: [{UNSPACED}])?")
_LONGEST_WORD = 24


class Word(Struct, frozen=True):
    text: str
    #: Empty for a word that is not known.
    classes: Classes = {}
    is_capital: bool = False
    #: It was not typed in plain words.
    is_inferred: bool = False
    #: What it would be with a likely typo put right.
    corrected: tuple["Word", ...] = ()
    #: What it may have been meant as. That is never more than a proposal.
    slip: tuple["Word", ...] = ()

    def has(self, *classes: str) -> bool:
        return not self.classes.keys().isdisjoint(classes)

    @property
    def is_unknown(self) -> bool:
        return not self.classes.keys() - {"request", "unit", "open", "idiom", "give", "purpose", "say_with_colon"}

    @property
    def is_phrase(self) -> bool:
        """In a script without spaces, two characters are one word."""
        return " " in self.text and not _SHORT_UNSPACED.fullmatch(self.text)


def any_has(words: Sequence[Word], *classes: str) -> bool:
    return any(word.has(*classes) for word in words)


def value_of(words: Sequence[Word], word_class: str) -> str:
    return next((word.classes[word_class] for word in words if word.has(word_class)), "")


def words_of(text: str, vocabulary: Vocabulary) -> list[Word]:
    parts = parts_of(_SMILEY.sub(" ", text))
    keys = tuple(plain(part[0]) for part in parts)
    words: list[Word] = []
    index = 0
    while index < len(parts):
        ahead = slice(index, index + vocabulary.longest)
        size, found = _next_words(parts[ahead], keys[ahead], vocabulary)
        # The hyphen of 'three-point' parts nothing.
        if not (_HYPHEN.match(parts[index].string, parts[index].start()) and any_has(words[-1:], "number", "level")):
            words += [replace(word, is_capital=parts[index][0].istitle()) for word in found]
        index += size
    named = {word.classes["colour"] for word in words if word.has("colour") and not word.has("symbol")}
    # A symbol beside its colour's name only illustrates it.
    words = [word for word in words if not (word.has("symbol") and word.classes.get("colour") in named)]
    return list(with_places(words))


def _next_words(parts: list[re.Match[str]], keys: Key, vocabulary: Vocabulary) -> tuple[int, Sequence[Word]]:
    """How many parts the next word has, and the word or words that they stand for."""
    text = keys[0]
    if len(parts) > 1 and parts[0].end() == parts[1].start() and keys[:2] not in vocabulary.classes:
        pair = text + keys[1]
        if re.fullmatch("n[0-9]", pair):
            return 2, [Word(pair, {"noble": pair})]
        if _PLACE.fullmatch(pair):
            place = pair[::-1] if text in "abcd" else pair
            apart = _apart(*_known(keys[:1], vocabulary), *_known(keys[1:2], vocabulary))
            return 2, [Word(pair, {"place": place}, slip=apart)]
    for size in range(len(keys), 0, -1):
        key = keys[:size]
        # Accents may change a verb's tense or make a condition a yes, also inside a phrase.
        if size == 1 and (exact := vocabulary.accented.get(parts[0][0].casefold())):
            return 1, [Word(text, exact)]
        is_exposed = key in vocabulary.classes and vocabulary.classes[key].keys() & {*VERBS, "condition"}
        if is_exposed and any(part[0].casefold() in vocabulary.accented for part in parts[:size]):
            continue
        if key in vocabulary.abbreviations:
            return size, _known(vocabulary.abbreviations[key], vocabulary)
        if key in vocabulary.classes or key in vocabulary.slips:
            classes, slip = vocabulary.classes.get(key, {}), _known(vocabulary.slips.get(key, ()), vocabulary)
            is_inferred = bool(classes.keys() & {"symbol", "initial"})
            return size, [Word(" ".join(key), classes, is_inferred=is_inferred, slip=slip)]
    if text in _MARKS:
        return 1, [Word(text, {_MARKS[text]: ""})]
    if text.isalpha():
        return 1, [_unknown(text, vocabulary)]
    return 1, [Word(text[:_LONGEST_WORD], _classes(text, vocabulary))] if text[-1].isalnum() else []


def _apart(first: Word, second: Word) -> tuple[Word, ...]:
    """'1b' may be one blue."""
    return (first, Word("×", {"times": ""}), second) if second.has("initial") else ()


def _classes(text: str, vocabulary: Vocabulary) -> Classes:
    if _PLACE.fullmatch(text):
        return {"place": text}
    return {"number": text} if re.fullmatch("[0-9]{1,3}", text) else vocabulary.classes.get((text,), {})


def _known(texts: Sequence[str], vocabulary: Vocabulary) -> tuple[Word, ...]:
    if _PLACE.fullmatch(place := "".join(texts)) and place[0] == "r":
        texts = [place]
    return tuple(Word(text, _classes(text, vocabulary), is_inferred=True) for text in texts)


def _unknown(text: str, vocabulary: Vocabulary) -> Word:
    if len(text) > _LONGEST_WORD:
        return Word(text)
    if len(text) <= 3 and all("initial" in _classes(letter, vocabulary) for letter in text):
        return Word(text, corrected=_known(text, vocabulary))
    close = sorted({word for spelling in shortenings(text) for word in vocabulary.near.get(spelling, ())})
    if len(text) < 3 or not close:
        return Word(text, corrected=_known(_run_together(text, vocabulary), vocabulary))
    likely = [word for word in close if _is_likely_typo(text, word, _classes(word, vocabulary))]
    meant = _known(likely or close, vocabulary)
    if len({tuple(word.classes.items()) for word in meant}) == 1 and likely:
        return Word(text, corrected=meant[:1], slip=meant[:1])
    colours = " ".join(dict.fromkeys(word.classes["colour"] for word in meant if word.has("colour")))
    return Word(text, slip=(Word(text, {"colour": colours}, is_inferred=True),) if colours else meant[:1])


def _is_likely_typo(typed: str, word: str, classes: Classes) -> bool:
    """One letter from a short word there is often another real word, which may be what was meant."""
    is_long = len(word) >= (4 if "colour" in classes else 6)
    is_one_edit = len(typed) != len(word) or sum(map(str.__ne__, typed, word)) == 1
    return sorted(typed) == sorted(word) or (typed[0] == word[0] and ((is_long and is_one_edit) or {*typed} == {*word}))


def _run_together(text: str, vocabulary: Vocabulary) -> list[str]:
    """The words of a move that were typed without spaces, or none."""
    for size in range(len(text), 2, -1):
        head, rest = text[:size], text[size:]
        if head in vocabulary.near.get(head, ()) and ((tail := _run_together(rest, vocabulary)) or not rest):
            return [head, *tail]
    return []


def with_places(words: list[Word]) -> Iterator[Word]:
    """'2 b' is one word."""
    index = 0
    while index < len(words):
        word = words[index]
        letter, after = words[index + 1 : index + 2], words[index + 2 : index + 3]
        is_article = any(each.is_unknown or each.has("colour", "card", "number") for each in after)
        if word.classes.get("number") in ("1", "2", "3") and any_has(letter, "slot") and not is_article:
            place = word.classes["number"] + letter[0].classes["slot"]
            word, index = Word(place, {"place": place}, slip=_apart(word, letter[0])), index + 1
        yield word
        index += 1
