"""Cutting a text into remarks and sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from splendor_pbem.text import one_line
from splendor_pbem.typed.vocabulary import Vocabulary, key_of
from splendor_pbem.typed.words import PIECES, VERBS, Word, any_has, with_places, words_of

_BULLET = re.compile(r"^(?:[-•·*]|[0-9][.)]) ")
_LINK = re.compile(r"(?<!\S)(?=\S*?(?:\w@\w|://|www\.))\S+")
_SENTENCE = re.compile(r"(?:[^.!?。！？…]|(?<=\b\w)\.(?=\w\b))+[.!?。！？…]*|[?？]+")
_COMMA, _COLON = Word(",", {"comma": ""}), Word(":", {"colon": ""})
_MOST_SLIPS = 6


@dataclass
class Sentence:
    text: str
    words: list[Word]
    paragraph: int
    #: Part of a legal footer, a gateway's warning or the like.
    is_small_print: bool = False


def split_text(text: str, vocabulary: Vocabulary) -> tuple[list[Sentence], tuple[str, ...]]:
    """The sentences, and the remarks that were among them."""
    sentences: list[Sentence] = []
    remarks: list[str] = []
    paragraph, in_small_print, is_open = 0, False, False
    for line in map(one_line, text.splitlines()):
        if not line or line[0] == ">":
            paragraph, in_small_print = paragraph + 1, False
            continue
        if (remark := _remark(line, vocabulary)) is not None:
            remarks.append(remark)
            # A remark that breaks off may go on in the next line, which is then no order.
            if is_open := any_has(words_of(remark, vocabulary)[-1:], "open") and remark[-1].isalpha():
                sentences.append(Sentence(line, [Word("", {"report": ""}), _COMMA], paragraph))
            continue
        for typed in _cut(_LINK.sub(" ", _BULLET.sub("", line)), vocabulary):
            if words := words_of(typed, vocabulary):
                in_small_print = in_small_print or any_has(words, "small_print")
                is_prose = any(word.is_unknown or word.has("small_print", "please") for word in words)
                sentence = Sentence(typed.strip(), words, paragraph, in_small_print and is_prose)
                if not (sentences and _joined(sentences[-1], sentence, is_open=is_open)):
                    sentences.append(sentence)
                is_open = typed[-1] not in ".!?。！？…"
    return sentences, tuple(filter(None, remarks))


def with_slips(sentences: list[Sentence]) -> Iterator[list[Sentence]]:
    """The text with one of its possible slips put right, for a few of them, and then with all."""
    slips = [
        word
        for sentence in sentences
        if any_has(sentence.words, *VERBS, *PIECES, "number") or all(word.slip for word in sentence.words)
        for word in sentence.words
        if word.slip
    ]
    together = [[word for word in slips if not word.has(kept)] for kept in ("filler", "place", "")]
    for chosen in filter(None, [*([word] for word in slips[:_MOST_SLIPS]), *together]):
        ids = set(map(id, chosen))
        texts = ([new for old in each.words for new in (old.slip if id(old) in ids else (old,))] for each in sentences)
        yield [replace(each, words=list(with_places(words))) for each, words in zip(sentences, texts, strict=True)]


def _cut(line: str, vocabulary: Vocabulary) -> list[str]:
    """The full stop of an ordinal ends no sentence, if it is listed with the words on both sides."""
    pieces: list[str] = []
    for piece in _SENTENCE.findall(line):
        is_ordinal = pieces and key_of(pieces[-1][-30:])[-3:] + key_of(piece)[:1] in vocabulary.abbreviations
        pieces.append(pieces.pop() + piece if is_ordinal else piece)
    return pieces


def _remark(line: str, vocabulary: Vocabulary) -> str | None:
    found = re.match(r"[*_]{0,2}([^\W\d_]{1,12})[*_]{0,2}(?:\s*[:：,，][*_]{0,2}|\s|$)", line)
    if not found or len(words := words_of(found[1], vocabulary)) != 1:
        return None
    is_prefix = words[0].has("say") or (words[0].has("say_with_colon") and re.search("[:：]", found[0]))
    return line[found.end() :].strip() if is_prefix else None


def _joined(last: Sentence, line: Sentence, *, is_open: bool) -> bool:
    """Adds the line to the last sentence, if it reads as more of it."""
    end, start = last.words[-1], line.words[0]
    is_next_line = line.paragraph == last.paragraph and not (last.is_small_print or line.is_small_print)
    # 'Bottom row, third card. Buy it.'
    is_verb = start.has("buy", "reserve") and all(word.has("pointer", "polite") for word in line.words[1:])
    if is_open and end.has("colon", "report"):
        link = [] if end.has("colon") else [_COLON]
    elif is_open and is_next_line and end.has("open", "and", "take", "buy", "reserve", "return"):
        link = []
    elif is_next_line and ((is_open and not start.is_capital) or (is_verb and not any_has(last.words, *VERBS))):
        link = [_COMMA]
    else:
        return False
    last.words += [*link, *line.words]
    last.text = f"{last.text} {line.text}"
    return True
