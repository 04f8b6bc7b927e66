"""Cutting a sentence into clauses. A verb and all that it names make one clause, commas or not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from splendor_pbem.typed.sentences import Sentence
from splendor_pbem.typed.tokens import colours_in
from splendor_pbem.typed.words import ACTIONS, CARD_WORDS, PIECES, VERBS, Word, any_has

_LINKS = ("comma", "colon", "and", "but", "so")
_OPENERS = ("condition", "reason", "or", "retraction")
_DETAILS = ("number", "ordinal", "slot", "card", "side", "token", "each", "cost")
_NO_PURPOSE = (*PIECES, *VERBS, "card", "copula", "hedge", "negation", "later", "past", "report", "move", "habit")


@dataclass(eq=False)
class Clause:
    sentence: Sentence
    #: The word or mark that links it to the clause before.
    link: Word
    words: list[Word] = field(default_factory=list)
    classes: set[str] = field(default_factory=set)
    #: How many of its words are not known.
    unknown: int = 0
    is_inferred: bool = False

    def add(self, *words: Word) -> None:
        for word in words:
            self.words.append(word)
            self.classes.update(word.classes)
            self.unknown += word.is_unknown
            self.is_inferred |= word.is_inferred

    def has(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    @property
    def verb(self) -> str:
        """The most exact of its verbs, or an empty string."""
        return next((verb for verb in ("return", "pay", *ACTIONS) if verb in self.classes), "")

    @property
    def is_about_pieces(self) -> bool:
        is_bare_verb = self.has("pass") or (self.has(*VERBS) and self.has("card", "side", "ordinal", "each"))
        return self.has(*PIECES) or (is_bare_verb and not self.unknown)

    @property
    def names_card(self) -> bool:
        """'The red one' is a card too, where 'one red one blue' is not."""
        ones = [one.has("pointer") and one.has("number") for word, one in pairwise(self.words) if word.has("colour")]
        return self.has(*CARD_WORDS, "card", "cost") or (ones == [True] and not any_has(self.words[-1:], "colour"))

    @property
    def is_name(self) -> bool:
        """A signature, or a line of an address."""
        spelt = [word for word in self.words if not word.has("number", "place", "noble", "comma", "and")]
        return not self.has(*VERBS, "filler", "idiom") and bool(spelt) and all(word.is_capital for word in spelt)

    @property
    def is_chat(self) -> bool:
        """It is about something else, and is no mere greeting, signature or footer."""
        return bool(self.unknown) and not (self.is_name or self.sentence.is_small_print or self.has("device"))


def clauses_of(sentence: Sentence) -> list[Clause]:
    clauses: list[Clause] = []
    named = [word for word in sentence.words if word.has(*PIECES, "card") and not word.has("rank")]
    parts = list(_corrected(list(_parts(sentence))))
    for part, after in zip(parts, [*parts[1:], None], strict=False):
        # After a whole take, 'green and black back' returns both.
        is_listed = after and after.link.has("and") and after.has("back", "return") and _starts_with_colour(after)
        last = clauses[-1] if clauses and clauses[-1].verb == "take" and clauses[-1].has("colour") else None
        is_whole = last and (last.words[-1].has("take") or colours_in(last.words).total == 3)
        if (part.has("back") or (is_listed and is_whole)) and part.has("colour") and not part.has(*VERBS):
            part.add(Word("", {"return": ""}))
        # In '1a is cheap, so I'll buy it', the sentence names just one thing that 'it' can be.
        if part.verb in ("buy", "reserve") and part.has("self") and part.has("pointer") and not part.has(*PIECES):
            part.add(*(named if clauses and len(named) == 1 and named[0].has("place") else ()))
        if clauses and _continues(clauses[-1], part):
            clauses[-1].add(part.link, *part.words)
        else:
            clauses.append(part)
        # To spend tokens on a card is to buy it.
        if clauses[-1].verb == "pay" and clauses[-1].has("place"):
            clauses[-1].classes = clauses[-1].classes - {"pay"} | {"buy"}
    # A question mark covers the whole sentence, unless its last clause is a question of its own.
    if clauses and any_has(sentence.words, "question"):
        is_apart = clauses[-1].has("what", "other") and not clauses[-1].is_about_pieces
        for clause in clauses[-1:] if is_apart else clauses:
            clause.classes.add("question")
    return clauses


def by_sentence(clauses: Sequence[Clause]) -> list[list[Clause]]:
    return [list(group) for _, group in groupby(clauses, lambda clause: id(clause.sentence))]


def _starts_with_colour(part: Clause) -> bool:
    return any_has([word for word in part.words if not word.has("filler", "number")][:1], "colour")


def _parts(sentence: Sentence) -> Iterator[Clause]:
    no_link = Word("", {"filler": ""})
    part, before = Clause(sentence, no_link), no_link
    giving = "return" if any_has(sentence.words, "back") else "filler" if any_has(sentence.words, "reserve") else ""
    last_sign = max((index for index, word in enumerate(sentence.words) if word.has(*_NO_PURPOSE)), default=0)
    for index, word in enumerate(sentence.words):
        if before.has("greeting") and (word.is_unknown or (word.is_capital and word.has("colour"))):
            word = Word(word.text, {"social": ""})
        elif word.has("give") and giving:
            word = Word(word.text, {giving: ""})
        is_after_move = part.has(*PIECES) and part.has(*VERBS)
        is_game = part.has("buy", "reserve", "return") and part.has("place", "level", "deck", "reserved", "return")
        if is_after_move and is_game and word.has("purpose") and index > last_sign:
            word = Word(word.text, {"reason": ""})
        is_link = word.has(*_LINKS) and not (word.has("but") and part.has("all"))
        if (
            is_link
            or word.has(*_OPENERS)
            or (part.has(*PIECES) and word.has("social", "greeting", "device"))
            or (is_after_move and word.has(*VERBS, "noble") and not word.has("past"))
            or (part.has("colour") and word.has("return") and not part.has(*VERBS) and word is not sentence.words[-1])
        ):
            if part.words:
                yield part
            part = Clause(sentence, word if is_link else no_link if part.words else part.link)
        if not (is_link or word.has("question")):
            part.add(word)
        before = word
    if part.words or any_has(sentence.words[:1], "question"):
        yield part


def _corrected(parts: list[Clause]) -> Iterator[Clause]:
    """A typo is put right only where that leaves a part with no unknown word, in a sentence about a move."""
    typos = sum(bool(word.corrected) for part in parts for word in part.words)
    is_about_move = typos > 1 or any(part.has(*VERBS, *PIECES) for part in parts)
    for part in parts:
        words = [new for word in part.words for new in word.corrected or (word,)]
        may_be_name = len(words) == 1 and part.words[0].is_capital and typos < 2
        # A capitalised word before a verb may be the name of its subject.
        may_be_name |= any(one.corrected and one.is_capital and two.has(*VERBS) for one, two in pairwise(part.words))
        whole = Clause(part.sentence, part.link)
        whole.add(*words)
        yield whole if (is_about_move or len(words) > 1) and not (may_be_name or whole.unknown) else part


def _continues(last: Clause, part: Clause) -> bool:
    if not (part.words and last.has(*VERBS, *PIECES)) or part.link.has("but", "so") or part.words[0].has(*_OPENERS):
        return False
    if last.verb == part.verb == "return" and _starts_with_colour(part):
        return not (part.unknown or part.has("correction")) and part.link.has("and")
    if part.has(*VERBS):
        # The verb comes last in some languages, and in '2b: buy it'.
        is_last = part.words[-1].has(*ACTIONS) or not part.has(*PIECES)
        return is_last and not last.has(*VERBS) and not part.unknown
    is_correction = any(word.has("correction") and not word.has("filler") for word in part.words)
    if is_correction or part.has("noble", "negation", "refusal", "other", "later", "social") or last.has("pass"):
        return False
    if (last.unknown and not last.has(*PIECES)) or (part.unknown and last.has("place") and last.verb):
        return False
    first = next((word for word in part.words if not word.has("filler", "number")), part.words[0])
    return first.has("colour", "odd_colour") if part.unknown else part.has(*PIECES, *_DETAILS)
