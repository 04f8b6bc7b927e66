"""Signs that an order is not meant as it stands, in its own words or in the chat around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from splendor_pbem.typed.clauses import Clause, by_sentence
from splendor_pbem.typed.words import PIECES, VERBS, any_has


class Doubt(NamedTuple):
    #: That of the refusal, for when nothing is proposed.
    code: str
    may_propose: bool


QUESTION, HEDGE = Doubt("typed_question", True), Doubt("typed_condition", True)
UNCLEAR = Doubt("typed_unclear", True)
NEGATION, REPORT = Doubt("typed_negation", False), Doubt("typed_report", False)
CORRECTION, ALTERNATIVE = Doubt("typed_correction", False), Doubt("typed_several_moves", False)
LATER, RULES_QUESTION = HEDGE._replace(may_propose=False), QUESTION._replace(may_propose=False)

_SIGNS = {"negation": NEGATION, "warning": CORRECTION, "later": LATER, "report": REPORT, "what": RULES_QUESTION}
_SIGNS |= dict.fromkeys(("question", "ask"), QUESTION) | dict.fromkeys(("hedge", "condition", "restriction"), HEDGE)
_CARRIED = ("other", "habit", "past", "later", "negation", "hedge", "ask", "what")
_COUNTING = ("number", "ordinal", "times", "token", "each")
_IN_A_LIST = ("listing", "colour", "initial", "move", "please", "comma", "colon", "and", *_COUNTING)


def own_doubts(clause: Clause, before: Clause | None) -> list[Doubt]:
    """Those in the clause, and those that carry over from the one before it in the sentence."""
    doubts = [doubt for sign, doubt in _SIGNS.items() if clause.has(sign)]
    start = next((index for index, word in enumerate(clause.words) if word.has(*VERBS, *PIECES)), 0)
    lead = clause.words[: start + 1]
    if any_has(lead[-2:], "refusal") and not lead[-1].has(*VERBS):
        doubts.append(NEGATION)
    if any_has(lead, "other", "condition", "reason") or (clause.has("past") and clause.unknown):
        doubts.append(REPORT)
    elif clause.has("past", "other", "habit") or (clause.has("copula") and not clause.has("cost", "reserved", "move")):
        doubts.append(REPORT._replace(may_propose=True))
    # In 'nice buy' the verb is a noun, and 'I have two reds' lists no tokens to take.
    is_noun = any_has(lead[-2:-1], "determiner", "praise") and any_has(lead[-1:], *VERBS)
    is_list = not clause.verb and clause.has("colour", "initial") and not clause.has("noble", "card", "place")
    if clause.unknown or is_noun or (is_list and not all(word.has(*_IN_A_LIST) for word in clause.words)):
        doubts.append(UNCLEAR)
    if before and before.sentence is clause.sentence and not clause.link.has("but", "so"):
        is_subjectless = clause.link.has("and") and not any_has(lead, "self")
        is_caseless_name = before.unknown == len(before.words) <= 4 and not any(w.text.islower() for w in before.words)
        if before.has("report") or (before.has("later") and not before.has(*PIECES) and not before.unknown):
            doubts.append(REPORT)
        elif (is_subjectless and before.has(*_CARRIED)) or (before.has("habit") and not before.unknown):
            doubts.append(REPORT._replace(may_propose=True))
        elif (before.is_name or is_caseless_name) and before.unknown and not any_has(lead, "self"):
            # 'Bo, buy it' is said to Bo.
            doubts.append(UNCLEAR)
        elif clause.link.has("colon") and (before.unknown or before.has("other", "past")):
            doubts += [] if before.has("greeting", "self") else [UNCLEAR]
    return doubts


def nearby_doubts(order: Sequence[Clause], clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """Those in the clauses that are no part of the order. Chat has its own ifs and nots, so it takes more."""
    is_after = False
    for sentence in by_sentence(clauses):
        has_order = any(clause in order for clause in sentence)
        if sentence[0].sentence.is_small_print and not has_order:
            continue
        is_change = all(any(each.has(sign) for each in sentence) for sign in ("refusal", "correction"))
        chat = [each for each in sentence if (each.is_chat or each.has("other")) and not is_change][:2]
        for clause in sentence:
            # Deep in a sentence of chat, even a clause of known words is about that chat.
            in_chat = any(each is not clause for each in chat)
            if clause in order:
                is_after = True
            elif clause.has("warning") or (is_after and clause.has("retraction")):
                yield CORRECTION
            elif has_order and clause.has("condition", "restriction"):
                yield RULES_QUESTION if clause.has("question") else HEDGE
            elif not is_after:
                doubt = _doubt_before(clause, in_chat=in_chat and not has_order)
                yield from [doubt] if doubt else []
            elif doubt := _change(clause, in_chat=in_chat, is_first=has_order or clause is sentence[0]):
                yield doubt
            elif _is_hedge(clause, order[0]) if has_order else any_has(sentence[0].words[:1], "restriction"):
                yield HEDGE
            elif (has_order or not in_chat) and (doubt := _doubt_after(clause)):
                yield doubt


def _is_hedge(clause: Clause, order: Clause) -> bool:
    """Whether the rest of an order's sentence makes it less than an order."""
    if any_has(clause.words[:1], "hedge", "copula", "or") or clause.has("report"):
        return not (any_has(clause.words[:1], "say") or (clause.has("question") and clause.unknown))
    # 'Take it and you lose' is a threat, where 'I'll take it and you lose' is an order.
    is_threat = clause.link.has("and") and clause.has("other") and clause.unknown and not order.has("self")
    is_comment = any_has(clause.words[:1], "purpose") and clause.has("copula", "past", "hedge", "report")
    return is_threat or is_comment or (clause.link.has("but") and order.has("wish"))


def _is_about_move(clause: Clause) -> bool:
    """With no subject of its own, as in 'Is that allowed?' or 'Maybe.', a clause can only be about the move."""
    if clause.has("other") and not clause.has("move", "condition", "restriction"):
        return False
    points_back = any_has(clause.words[-1:], "pointer")
    if clause.has("condition", "question") and (points_back or (clause.has("condition") and len(clause.words) <= 4)):
        return clause.unknown <= 2
    return clause.unknown <= (points_back or clause.has("move", *PIECES))


def _doubt_before(clause: Clause, *, in_chat: bool) -> Doubt | None:
    if clause.has("introduction") and clause.has("past", "report", "negation", "hedge", "question", "later"):
        return HEDGE
    if in_chat or clause.unknown or clause.has("other", "social", "what", *VERBS, *PIECES):
        return None
    is_denied = clause.has("negation") and (clause.has("move") or len(clause.words) == 1)
    return HEDGE if is_denied or clause.has("hedge", "later", "condition", "report", "ask") else None


def _change(clause: Clause, *, in_chat: bool, is_first: bool) -> Doubt | None:
    """A change of mind after the order."""
    is_bare = all(word.has("request") for word in clause.words if word.is_unknown)
    if is_bare and any(word.classes.get("request") in ("resign", "stop", "undo") for word in clause.words):
        return CORRECTION
    if clause.has("correction") and (_is_about_move(clause) or (clause.has(*PIECES) and not clause.has("other"))):
        if clause.has(*PIECES) or not (in_chat or clause.unknown):
            return CORRECTION
        return CORRECTION._replace(may_propose=True) if is_first else None
    if is_first and any_has(clause.words[:1], "hesitation") and not any_has(clause.sentence.words, "other"):
        return CORRECTION._replace(may_propose=True)
    is_no = clause.has("refusal") or any(word.classes.get("request") == "no" for word in clause.words)
    if is_no and is_bare and not in_chat and not clause.has("other"):
        return CORRECTION
    if any_has(clause.words[:1], "or") and clause.has(*PIECES) and is_first:
        return ALTERNATIVE
    return None


def _doubt_after(clause: Clause) -> Doubt | None:
    is_of_another_time = clause.has("later", "past") and clause.has(*PIECES, *VERBS)
    is_pleasantry = clause.has("social", "praise") and not clause.has("question", "move")
    if clause.has("reason") or is_of_another_time or is_pleasantry or not _is_about_move(clause):
        return None
    if clause.has(*_SIGNS, "or") or (clause.has("past") and clause.has("move") and not clause.has("determiner")):
        return QUESTION if clause.has("question") else HEDGE
    return None
