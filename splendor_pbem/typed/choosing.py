"""Finding the one order among the clauses of a text, and how sure it is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from splendor_pbem.refusals import Refusal
from splendor_pbem.rules import Move, Position, UnreadableMove, visitors
from splendor_pbem.rules.moves import excess
from splendor_pbem.text import shortened
from splendor_pbem.typed.clauses import Clause
from splendor_pbem.typed.doubts import HEDGE, UNCLEAR, Doubt, nearby_doubts, own_doubts
from splendor_pbem.typed.orders import Certainty, Order, is_choice, is_open, read_action, with_choice
from splendor_pbem.typed.tokens import colours_in, has_counts
from splendor_pbem.typed.words import CARD_WORDS, PIECES, VERBS, any_has

_MOST_CLAUSES = 40
#: An order, its clauses, and the doubts about it.
Found = tuple[Order, list[Clause], list[Doubt]]


def find_order(clauses: list[Clause], position: Position, unfinished: Move | None) -> Found | None:
    """None if nothing is about a move. Raises a Refusal for an attempt that can't be read."""
    doubts = {
        clause: own_doubts(clause, before)
        for before, clause in zip([None, *clauses], clauses, strict=False)
        if is_attempt(clause) or (unfinished and _is_bare_answer(clause))
    }
    if len(doubts) > _MOST_CLAUSES:
        raise UnreadableMove("typed_several_moves")
    possible = [clause for clause in doubts if all(doubt.may_propose for doubt in doubts[clause])]
    meant = [clause for clause in possible if clause.unknown <= (3 if clause.verb else 1)]
    wordy = (each for each in possible if each.verb or each.has("place") or has_counts(each.words))
    meant = meant or [clause for clause in wordy if clause.unknown <= 6 and _is_legal(clause, position)]
    # 'Ruby Green' under a move is a signature.
    names = [clause for clause in meant if clause.is_name and not _is_legal(clause, position)]
    if len(clauses) > 1:
        meant = [clause for clause in meant if clause not in names[bool(unfinished and meant == names) :]]
    if not meant:
        for clause, own in doubts.items():
            if doubt := next((doubt for doubt in own if not doubt.may_propose), None):
                raise UnreadableMove(doubt.code)
            if clause not in names and (word := next((word for word in clause.words if word.is_unknown), None)):
                raise UnreadableMove("typed_unknown_word", word=shortened(word.text))
        return None
    extra: list[Doubt] = []
    actions = [clause for clause in meant if not is_choice(clause)]
    choices = [clause for clause in meant if is_choice(clause) and (clause.verb or not clause.unknown)]
    if unfinished and not any(_is_new_order(clause, unfinished, position) for clause in actions):
        used = [clause for clause in meant if not clause.unknown] or meant
        order = _completed(unfinished, used, position)
    elif actions:
        order, used, extra = _chosen(actions, doubts, clauses, position)
        for clause in choices:
            order = with_choice(order, clause, position)
        used += choices
    elif any(clause.has("colour") and clause.verb == "take" for clause in choices):
        order, used = read_action(choices[0], position), choices
    else:
        raise UnreadableMove("typed_action_missing")
    extra += [doubt for clause in used for doubt in doubts[clause]]
    if _needs_quiet(used, clauses, is_answer=unfinished is not None and order.move.action == unfinished.action):
        extra.append(UNCLEAR)
    return order, used, [*extra, *nearby_doubts(used, clauses)]


def find_plan(clauses: Sequence[Clause], position: Position) -> tuple[Move, ...]:
    """The steps of a plan, which need not be legal yet. Raises a Refusal."""
    steps: list[Order] = []
    for clause in clauses:
        if clause.has("retraction", "correction") or (clause.has("condition") and clause.has("other", *PIECES)):
            raise UnreadableMove("typed_plan_unclear")
        if not clause.is_about_pieces or clause.is_name:
            continue
        if clause.unknown or clause.has("negation", "other", "past", "question"):
            raise UnreadableMove("typed_plan_unclear")
        if steps and is_choice(clause):
            steps[-1] = with_choice(steps[-1], clause, position)
            continue
        if steps and not clause.verb and clause.has("place"):
            clause.classes.add("reserve" if steps[-1].move.reserve else "buy")
        steps.append(read_action(clause, position))
    if any(step.certainty == Certainty.GUESSED for step in steps):
        raise UnreadableMove("typed_plan_unclear")
    return tuple(step.move for step in steps)


def is_attempt(clause: Clause) -> bool:
    is_specific = clause.has(*VERBS, "colour", "odd_colour", "initial", "place", "level") or not clause.unknown
    is_vague = clause.classes & set(PIECES) == {"all"} and (
        bool(clause.unknown) or not (clause.verb or clause.has("each", "token"))
    )
    is_signature = clause.is_name and clause.unknown and not any(word.slip and word.is_unknown for word in clause.words)
    is_other = is_vague or is_signature or (clause.sentence.is_small_print and clause.unknown)
    return clause.is_about_pieces and is_specific and not is_other


def _move_of(clause: Clause, position: Position) -> Move | None:
    with suppress(Refusal):
        return read_action(clause, position).move
    return None


def _is_legal(clause: Clause, position: Position) -> bool:
    move = _move_of(clause, position)
    return move is not None and is_open(move, position)


def _chosen(actions: list[Clause], doubts: dict[Clause, list[Doubt]], clauses: list[Clause], view: Position) -> Found:
    """The order that stands out, its clauses, and the doubts that the others raise."""

    def strength(clause: Clause) -> tuple[bool, bool, bool]:
        return not doubts[clause], clause.verb not in ("", "choose"), bool(clause.verb) or _is_legal(clause, view)

    changes = [index for index, clause in enumerate(clauses) if clause.has("retraction", "correction", "refusal")]
    last = actions[-1]
    since = range(clauses.index(actions[-2]) + 1, clauses.index(last) + 1) if len(actions) > 1 else ()
    is_changed = any(index in since for index in changes) and not actions[-2].has("past")
    if is_changed and _is_legal(last, view) and not last.unknown:
        return read_action(last, view), [last], [HEDGE]
    if len(actions) > 1 and all(colours_in(clause.words).total == 1 for clause in actions):
        whole = Clause(last.sentence, last.link)
        whole.add(*(word for clause in actions for word in clause.words))
        if not whole.has(*CARD_WORDS, "or") and _is_legal(whole, view):
            return read_action(whole, view), list(actions), [UNCLEAR]
    best = max(actions, key=strength)
    order = read_action(best, view)
    same = [clause for clause in actions if clause is best or _move_of(clause, view) == order.move]
    rivals = [clause for clause in actions if clause not in same and _is_rival(clause)]
    if any(strength(clause) == strength(best) for clause in rivals):
        raise UnreadableMove("typed_several_moves")
    repeated = [clause for clause in same if clause is not best and clause.verb and not doubts[clause]]
    return order, [best, *repeated], [UNCLEAR][: len(rivals)]


def _is_rival(clause: Clause) -> bool:
    """It could be a second order, where other talk of pieces gives a reason or tells of the game."""
    if clause.has("past", "copula") or not (clause.verb or not clause.unknown or any(w.slip for w in clause.words[:1])):
        return False
    return not (clause.verb and clause.words[0].is_unknown)


def _needs_quiet(used: list[Clause], clauses: list[Clause], *, is_answer: bool) -> bool:
    """Colours with no verb, or with a vague one, are an order only where they can't be part of the chat."""
    main = used[0]
    if main.verb not in ("", "choose") or is_choice(main):
        return False
    chat = [clause for clause in clauses if clause.is_chat and clause not in used]
    is_conclusion = any_has(main.sentence.words[-1:], "and") and main.has("number")
    if main.verb or is_conclusion or any_has(main.sentence.words, "please", "token", "move"):
        is_asked = main.has("please") and not main.verb and not any(each.link.has("and") for each in chat)
        chat = [each for each in chat if not is_asked or each in clauses[: clauses.index(main)]]
        return any(clause.sentence is main.sentence for clause in chat) and not main.link.has("so", "but", "colon")
    names = [each for each in clauses if each.unknown and each.is_name and not each.has("device")]
    chat += [each for each in names if main.sentence.text.endswith(("!", "！")) or each.unknown > 2]
    return bool(chat) or (not is_answer and main.is_inferred)


def _is_bare_answer(clause: Clause) -> bool:
    is_counted = any(word.has("number", "ordinal", "side") and not word.has("filler") for word in clause.words)
    return is_counted and not clause.unknown and not clause.has("social")


def _is_new_order(clause: Clause, unfinished: Move, position: Position) -> bool:
    if clause.verb in ("", "choose") and not clause.has(*CARD_WORDS):
        return colours_in(clause.words).total == 3 != excess(position, unfinished) and _is_legal(clause, position)
    return clause.has(*PIECES, "pass", "card")


def _completed(unfinished: Move, clauses: list[Clause], position: Position) -> Order:
    order = Order(unfinished, Certainty.PLAIN)
    # 'Green and black back' is one answer.
    if [each.verb for each in clauses] == ["", "return"] and clauses[0].has("colour") and clauses[1].link.has("and"):
        return with_choice(
            order, replace(clauses[1], words=[*clauses[0].words, clauses[1].link, *clauses[1].words]), position
        )
    for clause in clauses:
        owes = excess(position, unfinished) > order.move.returned.total
        is_return = clause.has("colour", "initial") and (owes or len(visitors(position, unfinished)) < 2)
        kind = "" if is_choice(clause) else "return" if is_return else "noble"
        order = with_choice(order, clause, position, kind=kind)
    if order.move == unfinished:
        raise UnreadableMove("typed_no_move")
    return order
