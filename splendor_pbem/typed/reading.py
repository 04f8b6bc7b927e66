"""Reading a whole text: the move, the proposal or the request in it."""

from contextlib import suppress

from msgspec.structs import replace

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Move, Position, UnreadableMove, read_move
from splendor_pbem.text import shortened
from splendor_pbem.typed.choosing import find_order, find_plan, is_attempt
from splendor_pbem.typed.clauses import Clause, clauses_of
from splendor_pbem.typed.orders import Certainty, is_open
from splendor_pbem.typed.requests import read_request
from splendor_pbem.typed.results import Reading, Request
from splendor_pbem.typed.sentences import Sentence, split_text, with_slips
from splendor_pbem.typed.tokens import colours_in
from splendor_pbem.typed.vocabulary import vocabulary_of
from splendor_pbem.typed.words import any_has

TEXT_LIMIT = 20_000
QUOTE_LIMIT = 200


def read_typed(
    text: str, position: Position | None, *, unfinished: Move | None = None, language: str = "en"
) -> Reading:
    """What a person's own words ask for. Never raises.

    `position` is the writer's view, with the writer as the mover. Without one, no move is read. `unfinished` is the
    move that an open question is about, which a choice alone completes.
    """
    if len(text) > TEXT_LIMIT:
        return Reading(fault=UnreadableMove("typed_too_long", limit=TEXT_LIMIT), is_attempt=True)
    if position and len(text) <= QUOTE_LIMIT and len(text.strip().splitlines()) == 1:
        with suppress(Refusal):
            return Reading(move=read_move(text, position), understood=shortened(text, QUOTE_LIMIT), is_attempt=True)
    sentences, remarks = split_text(text, vocabulary_of(language))
    clauses = _clauses(sentences)
    try:
        reading = _read_plan(clauses, position) or _read_move(sentences, clauses, position, unfinished)
        if not (reading.move or reading.proposal or reading.request) and (request := read_request(clauses, text)):
            reading = Reading(request=request, understood=_quoted([each for each in clauses if each.has("request")]))
    except Refusal as refusal:
        reading = _unclear(refusal, clauses)
    with suppress(Refusal):
        beside = reading.move and read_request([each for each in clauses if not is_attempt(each)], text)
        reading = replace(reading, request=beside) if beside and beside.name == "holiday" and beside.days else reading
    if not (reading.move or reading.proposal or reading.request or remarks) and " " in text and len(text) < 20:
        # The spaces may be in the wrong places.
        joined = read_typed(text.replace(" ", ""), position, unfinished=unfinished, language=language)
        if joined.move and position and is_open(joined.move, position):
            return replace(joined, move=None, proposal=joined.move, is_interpreted=True)
    if reading == Reading() and not remarks:
        return Reading(fault=UnreadableMove("typed_no_move"))
    return replace(reading, remarks=remarks)


def _clauses(sentences: list[Sentence]) -> list[Clause]:
    return [clause for sentence in sentences for clause in clauses_of(sentence)]


def _read_plan(clauses: list[Clause], position: Position | None) -> Reading | None:
    start = next((index for index, clause in enumerate(clauses) if any_has(clause.words[:1], "plan")), None)
    if start is None or clauses[start].unknown or any(map(is_attempt, clauses[:start])):
        return None
    own = [each for each in clauses[start:] if each.sentence.paragraph == clauses[start].sentence.paragraph]
    if any(map(is_attempt, clauses[start + len(own) :])):
        own = clauses[start:]
    return Reading(request=Request("plan", steps=find_plan(own, position) if position else ()), understood=_quoted(own))


def _read_move(
    sentences: list[Sentence], clauses: list[Clause], position: Position | None, unfinished: Move | None
) -> Reading:
    if position is None:
        return _unclear(UnreadableMove("typed_no_move"), clauses) if any(map(is_attempt, clauses)) else Reading()
    reading = _read_clauses(clauses, position, unfinished)
    if reading.move and is_open(reading.move, position):
        return reading
    proposal = reading if reading.proposal else None
    for variant in with_slips(sentences):
        repaired = _clauses(variant)
        if sum(each.unknown for each in repaired) > sum(each.unknown for each in clauses):
            continue
        other = _read_clauses(repaired, position, unfinished)
        if other.move and is_open(other.move, position):
            return replace(other, move=None, proposal=other.move, is_interpreted=True)
        proposal = proposal or (other if other.proposal and not reading.move else None)
    return proposal or reading


def _read_clauses(clauses: list[Clause], position: Position, unfinished: Move | None) -> Reading:
    try:
        found = find_order(clauses, position, unfinished)
    except Refusal as refusal:
        return _unclear(refusal, clauses)
    if found is None:
        is_bare_verb = any(any_has(each.words[:1], "take", "buy", "reserve") and not each.unknown for each in clauses)
        return Reading(fault=UnreadableMove("typed_no_move"), is_attempt=True) if is_bare_verb else Reading()
    (move, certainty), used, doubts = found
    reading = Reading(is_interpreted=certainty != Certainty.PLAIN, understood=_quoted(used), is_attempt=True)
    is_lone_colour = not used[0].verb and move.take is not None and move.take.total == 1 and not move.returned
    if not doubts and certainty != Certainty.GUESSED and not is_lone_colour:
        return replace(reading, move=move)
    if all(doubt.may_propose for doubt in doubts) and is_open(move, position):
        return replace(reading, proposal=move, is_interpreted=True)
    code = min(doubts, key=lambda doubt: doubt.may_propose).code if doubts else "typed_unclear"
    return _unclear(UnreadableMove(code), clauses)


def _unclear(fault: Refusal, clauses: list[Clause]) -> Reading:
    about = list(filter(is_attempt, clauses))
    colours = colours_in([word for clause in about for word in clause.words])
    return Reading(understood=_quoted(about), fault=fault, is_attempt=bool(about), colours=colours)


def _quoted(clauses: list[Clause]) -> str:
    return shortened(" / ".join(dict.fromkeys(clause.sentence.text for clause in clauses)), QUOTE_LIMIT)
