"""Signs that an order is not meant as it stands, in its own words or in the chat around it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from splendor_pbem.typed.clauses import Clause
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

_SIGNS = {
    "negation": NEGATION,
    "later": LATER,
    "report": REPORT,
    "what": RULES_QUESTION,
    "question": QUESTION,
    "ask": QUESTION,
    "hedge": HEDGE,
    "condition": HEDGE,
    "restriction": HEDGE,
}
_FEW_UNKNOWN = 2


def own_doubts(clause: Clause, before: Clause | None) -> list[Doubt]:
    """Those in the clause, and those that carry over from the one before it in the sentence."""
    doubts = [doubt for sign, doubt in _SIGNS.items() if clause.has(sign)]
    start = next((index for index, word in enumerate(clause.words) if word.has(*VERBS, *PIECES)), 0)
    lead = clause.words[: start + 1]
    if any_has(lead, "other", "condition", "reason") or (clause.has("past") and clause.unknown):
        doubts.append(REPORT)
    elif clause.has("past", "other", "copula") and not clause.has("cost", "reserved", "move"):
        doubts.append(REPORT._replace(may_propose=True))
    if clause.unknown:
        doubts.append(UNCLEAR._replace(may_propose=clause.unknown <= (3 if clause.verb else 1)))
    if before and before.sentence is clause.sentence and not clause.link.has("but", "so"):
        is_subjectless = clause.link.has("and") and not any_has(lead, "self")
        if before.has("report") or (before.has("later") and not before.has(*PIECES) and not before.unknown):
            doubts.append(REPORT)
        elif is_subjectless and before.has("other", "past", "later", "negation", "hedge", "ask", "what"):
            doubts.append(REPORT._replace(may_propose=True))
        elif clause.link.has("colon") and before.unknown and not before.has("move", "greeting", "self"):
            doubts.append(UNCLEAR)
    return doubts


def nearby_doubts(order: Sequence[Clause], clauses: Sequence[Clause]) -> Iterator[Doubt]:
    """Those in the clauses that are no part of the order. Chat has its own ifs and nots, so it takes more."""
    first, own = clauses.index(order[0]), set(order)
    sentences = {id(clause.sentence) for clause in order}
    for index, clause in enumerate(clauses):
        is_same_sentence = id(clause.sentence) in sentences
        if clause in own or (clause.sentence.is_small_print and not is_same_sentence):
            continue
        if is_same_sentence and clause.has("condition", "restriction"):
            yield RULES_QUESTION if clause.has("question") else HEDGE
        elif index < first:
            yield from _doubts_before(clause, is_same_sentence=is_same_sentence)
        else:
            is_alone = all(other.sentence is not clause.sentence for other in clauses[index + 1 : index + 2])
            yield from _doubts_after(clause, is_same_sentence=is_same_sentence, is_alone=is_alone)


def _doubts_before(clause: Clause, *, is_same_sentence: bool) -> Iterator[Doubt]:
    if clause.has("warning"):
        yield CORRECTION
    elif clause.has(*PIECES):
        return
    elif clause.has("introduction"):
        yield from (doubt for sign, doubt in _SIGNS.items() if clause.has(sign) and sign != "what")
        yield from [REPORT] if clause.has("past") else []
    elif not clause.unknown and not clause.has("other", "social", "what", *VERBS):
        signs = ("hedge", "later", "condition", "report", *(("negation",) if clause.has("move") else ()))
        yield from [HEDGE] if clause.has(*signs) or (is_same_sentence and clause.has("ask")) else []


def _doubts_after(clause: Clause, *, is_same_sentence: bool, is_alone: bool) -> Iterator[Doubt]:
    requests = {name for word in clause.words for name in word.classes.get("request", "").split()}
    is_bare = clause.unknown <= sum(word.has("request") and word.is_unknown for word in clause.words)
    # With no subject of its own, as in 'Is that allowed?' or 'Maybe.', a clause can only be about the move.
    points_back = any_has(clause.words[-1:], "pointer") or clause.has("move", *PIECES)
    is_about_move = is_bare or (points_back and clause.unknown <= _FEW_UNKNOWN)
    is_of_others = clause.has("other") and not clause.has("move")
    if clause.has("retraction", "warning") or (is_bare and requests & {"resign", "stop", "undo"}):
        yield CORRECTION
    elif clause.has("correction") and (is_about_move or clause.has(*PIECES)) and not is_of_others:
        yield CORRECTION._replace(may_propose=not (is_bare or clause.has(*PIECES)))
    elif clause.has("refusal") and is_bare and not clause.has("other"):
        yield CORRECTION
    elif any_has(clause.words[:1], "or") and (is_about_move or is_same_sentence):
        yield ALTERNATIVE._replace(may_propose=not clause.has(*PIECES))
    elif clause.has("restriction") or (any_has(clause.words[:1], "condition") and is_alone and clause.unknown <= 2):
        yield HEDGE
    elif is_same_sentence and any_has(clause.words[:1], "hedge", "copula", "report") and not clause.has("question"):
        yield from [] if clause.has("say") else [HEDGE]
    elif clause.has("reason") or (clause.has("later", "past") and clause.has(*PIECES, *VERBS)):
        return
    elif is_about_move and not is_of_others and not (clause.has("social") and not clause.has("question")):
        signs = (*_SIGNS, *(("past",) if clause.has("move") else ()))
        yield from [QUESTION if clause.has("question") else HEDGE] if clause.has(*signs) else []
