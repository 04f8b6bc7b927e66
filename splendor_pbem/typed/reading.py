"""Finding the one clear move or request among all the sentences of a text."""

from msgspec.structs import replace

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Move, Position, UnreadableMove, new_game
from splendor_pbem.text import shortened
from splendor_pbem.typed.doubts import MOVE_AND_REQUEST, REPORT, doubt_above, doubt_below, doubt_nearby
from splendor_pbem.typed.intents import hints_at_a_move, is_three_colours, move_words, request_in
from splendor_pbem.typed.phrases import read_phrases
from splendor_pbem.typed.results import Reading, Request
from splendor_pbem.typed.sentences import Sentence, split_sentences
from splendor_pbem.typed.vocabulary import GREETINGS, REPORTING_VERBS

TEXT_LIMIT = 20_000
QUOTE_LIMIT = 200


def read_typed(
    text: str, position: Position | None, *, unfinished: Move | None = None, language: str = "en"
) -> Reading:
    """What a person's own words ask for, given the mover's view of the position. Never raises."""
    if len(text) > TEXT_LIMIT:
        return Reading(fault=UnreadableMove("typed_too_long", limit=TEXT_LIMIT), is_attempt=True)
    sentences = split_sentences(text)
    remarks = tuple(sentence.text for sentence in sentences if sentence.is_remark and sentence.text)
    reading = _read_sentences(sentences, position or new_game(seed=0))
    if reading == Reading() and not remarks:
        return Reading(fault=UnreadableMove("typed_no_move"))
    return replace(reading, remarks=remarks)


def _read_sentences(sentences: list[Sentence], position: Position) -> Reading:
    words: list[str] = []
    stated: list[Sentence] = []
    chat: list[tuple[Sentence, bool]] = []
    requests: dict[str, Sentence] = {}
    for before, sentence in zip([None, *sentences], sentences, strict=False):
        if sentence.is_remark:
            continue
        if request := request_in(sentence):
            requests[request] = sentence
            continue
        try:
            phrase = move_words(sentence)
        except UnreadableMove as refusal:
            return _unclear(refusal, [*stated, sentence])
        if phrase is None:
            if stated and stated[-1] is before and (fault := doubt_below(stated[-1], sentence)):
                return _unclear(fault, [*stated, sentence])
            chat.append((sentence, bool(stated)))
            continue
        if before and not (stated and stated[-1] is before) and (doubt := _doubt_before_move(before, sentence)):
            return _unclear(UnreadableMove(doubt), [before, sentence])
        stated.append(sentence)
        words += phrase
    if not stated:
        return _without_move(requests, [sentence for sentence, _ in chat])
    if requests:
        return _unclear(UnreadableMove(MOVE_AND_REQUEST), [*stated, *requests.values()])
    for sentence, follows_move in chat:
        if doubt := doubt_nearby(sentence, follows_move=follows_move):
            return _unclear(UnreadableMove(doubt), [*stated, sentence] if follows_move else [sentence, *stated])
    try:
        return Reading(move=read_phrases(words, position), understood=_quoted(stated), is_attempt=True)
    except Refusal as refusal:
        return _unclear(refusal, stated)


def _doubt_before_move(before: Sentence, move: Sentence) -> str | None:
    runs_on = not (before.is_closed or move.starts_paragraph or before.is_remark)
    # Colours with no verb could be the end of any sentence.
    if runs_on and is_three_colours(move.words) and before.words[0] not in GREETINGS and before.words[-1] != ":":
        return REPORT
    return doubt_above(before, move)


def _without_move(requests: dict[str, Sentence], chat: list[Sentence]) -> Reading:
    if len(requests) > 1:
        return Reading(understood=_quoted([*requests.values()]), fault=UnreadableMove("typed_several_requests"))
    if requests:
        return Reading(request=Request(next(iter(requests))), understood=_quoted([*requests.values()]))
    if hints := [sentence for sentence in chat if hints_at_a_move(sentence)]:
        return _unclear(
            UnreadableMove(REPORT if REPORTING_VERBS.intersection(hints[0].words) else "typed_no_move"), hints
        )
    return Reading()


def _unclear(fault: Refusal, sentences: list[Sentence]) -> Reading:
    return Reading(understood=_quoted(sentences), fault=fault, is_attempt=True)


def _quoted(sentences: list[Sentence]) -> str:
    return shortened(" / ".join(sentence.text for sentence in sentences), QUOTE_LIMIT)
