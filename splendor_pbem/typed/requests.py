"""Requests other than moves. A request is a whole clause, and the more it does, the less chat it may stand in."""

import re
from collections.abc import Sequence

from splendor_pbem.rules import UnreadableMove
from splendor_pbem.typed.clauses import Clause, by_sentence
from splendor_pbem.typed.results import Request
from splendor_pbem.typed.words import PIECES, Word, any_has

_ANSWERS = {"yes", "no"}
_ONLY_SHOW = {"board", "status", "help", "rules", "hint"}
_MAY_BE_ASKED = _ONLY_SHOW | {"rematch", "new-game", "more-time", "undo"}
_DOUBTS = ("negation", "hedge", "condition", "restriction", "past", "later", "report", "other", "reason", "what")
_MAY_NAME_PLAYERS = {"new-game", "rematch", "nudge", "more-time"}
_ADDRESS = re.compile(r"(?<![\w.+'-])[\w.+'-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}")


def read_request(clauses: Sequence[Clause], text: str) -> Request | None:
    """Raises UnreadableMove for several."""
    found: dict[str, list[Clause]] = {}
    for sentence in by_sentence(clauses):
        for name in _requests_in(sentence):
            found.setdefault(name, sentence)
    names = found.keys() - _ANSWERS - {"help"} or found.keys() - _ANSWERS or set(found)
    if len(names) > 1 and names != _ANSWERS:
        raise UnreadableMove("typed_several_requests")
    if len(names) != 1:
        return None
    name = names.pop()
    # Beside an order that failed, 'no' or 'take that back' is about that order.
    has_order = any(each.verb and each.has(*PIECES) and not each.has("past", "other") for each in clauses)
    after = clauses[clauses.index(found[name][0]) :]
    is_withdrawn = any(each.has("warning", "retraction") and not _named(each) for each in after)
    if name not in _ONLY_SHOW and (has_order or is_withdrawn):
        return None
    if name in _ANSWERS and not _is_firm(name, found[name], clauses):
        return None
    words = [word for clause in found[name] for word in clause.words]
    days = _days(words) if name in ("holiday", "more-time") else None
    addresses = ",".join(dict.fromkeys(_ADDRESS.findall(text))) if name == "new-game" else ""
    return Request(name, days=days, addresses=addresses)


def _named(clause: Clause) -> set[str]:
    return {word.classes["request"] for word in clause.words if word.has("request")}


def _other_words(clause: Clause) -> list[Word]:
    return [word for word in clause.words if not word.has("request", "unit")]


def _has_chat(clause: Clause) -> bool:
    is_signature = clause.is_name or clause.has("device")
    return not is_signature and any(word.is_unknown or word.has(*PIECES) for word in _other_words(clause))


def _requests_in(sentence: list[Clause]) -> set[str]:
    in_chat = any(map(_has_chat, sentence))
    is_in_doubt = any(any_has(_other_words(each), "condition", "restriction", "report", "joke") for each in sentence)
    found = set()
    for clause in sentence:
        names, rest = _named(clause), _other_words(clause)
        if "no" in names and names - _ANSWERS:
            continue
        names = names - _ANSWERS or names
        if names <= _MAY_NAME_PLAYERS:
            rest = [word for word in rest if not (word.has("give") or (word.is_unknown and word.is_capital))]
        if not names or any(word.is_unknown or word.has(*PIECES) for word in rest):
            continue
        if names <= _ONLY_SHOW:
            rest = [word for word in rest if not word.has("what")]
        elif is_in_doubt or (clause.has("question") and not (names <= _MAY_BE_ASKED or clause.has("ask"))):
            continue
        is_one_word = len(clause.words) == 1 and not clause.words[0].is_phrase
        if not any_has(rest, *_DOUBTS, "praise") and not (in_chat and is_one_word and not names <= _ANSWERS):
            found |= names
    return found


def _is_firm(name: str, sentence: list[Clause], clauses: Sequence[Clause]) -> bool:
    """A lone yes or no beside chat may answer the chat, and a yes with a doubt is none."""
    paragraph = sentence[0].sentence.paragraph
    own = [each for each in clauses if not each.sentence.is_small_print]
    beside = [each for each in own if each.sentence.paragraph == paragraph]
    if any(each.has("question", "ask") for each in sentence if _named(each)):
        return False
    for each in own if name == "yes" else ():
        is_close = each.sentence.paragraph == paragraph or each.has(*PIECES) or not _has_chat(each)
        is_doubt = any_has(_other_words(each), "condition", "restriction", "hedge", "correction", "later", "or")
        is_denial = any_has(_other_words(each), "negation", *PIECES) and not (each.is_chat or each.is_name)
        if is_close and (is_doubt or is_denial or any_has(each.sentence.words[-1:], "but") or each.link.has("but")):
            return False
    words = [word for each in sentence for word in each.words]
    is_stressed = sum(word.has("polite") or word.classes.get("request") == name for word in words) > 1
    is_phrase = any(word.has("request") and word.is_phrase for word in words)
    return is_stressed or is_phrase or not any(map(_has_chat, beside))


def _days(words: Sequence[Word]) -> int | None:
    days, count = 0, 1
    for word in words:
        if word.has("unit"):
            days, count = days + count * int(word.classes["unit"]), 1
        elif word.has("number"):
            count = int(word.classes["number"])
    return days or (count if any_has(words[-1:], "number") else None)
