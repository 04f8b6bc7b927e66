"""Each catalogue has every message and no other, with the same placeholders and markup."""

import re
from functools import cache
from importlib import resources
from random import Random

import pytest
from babel.messages.plurals import get_plural
from babel.messages.pofile import read_po

from splendor_pbem.board.examples import as_typed
from splendor_pbem.i18n import languages
from splendor_pbem.rules import checked, completions, legal_actions, new_game, play, write_move
from splendor_pbem.typed import read_typed
from tests.support.pseudo_language import catalogue as template
from tests.support.scenes import eager_move

TRANSLATED = languages.CODES[1:]


@cache
def catalogue_of(code):
    with (resources.files("splendor_pbem.i18n") / f"catalogues/{code}.po").open("rb") as file:
        return read_po(file, abort_invalid=True)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def parts(text):
    """Its placeholders, and its tags and stray signs with how often each comes."""
    return set(re.findall(r"%\(\w+\)s|\{\w+\}", text)), sorted(re.findall(r"<[^<>]*>|[<>&]|%(?!\()%?", text))


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_message_is_missing_or_stale(code):
    """If one is, run `scripts/extract-messages --update`, and translate what it has added."""
    wanted = {(each.context, *forms(each.id)) for each in template() if each.id}
    done = {
        (each.context, *forms(each.id))
        for each in catalogue_of(code)
        if each.id and all(forms(each.string)) and not each.fuzzy
    }

    assert (wanted - done, done - wanted) == (set(), set())
    assert catalogue_of(code).plural_expr == get_plural(code).plural_expr


@pytest.mark.parametrize("code", TRANSLATED)
def test_placeholders_and_markup_are_those_of_the_english(code):
    wrong = []
    for message in filter(lambda each: each.id, catalogue_of(code)):
        names, markup = parts(forms(message.id)[-1])
        # A singular may spell its number out, as the English may.
        optional = {"%(num)s"} if message.pluralizable and len(message.string) > 1 else set()
        for number, form in enumerate(forms(message.string)):
            found, found_markup = parts(form)
            spared = optional if number == 0 else set()
            wrong += [form] * (found | spared != names | spared or found_markup != markup)

    assert wrong == []


@pytest.mark.parametrize("code", languages.CODES)
def test_every_example_of_a_move_is_read_back_as_that_move(code):
    position, random, language = new_game(2, seed=3), Random(3), languages.language_for(code)
    while not position.over:
        for action in (*random.choices(legal_actions(position), k=3), eager_move(position, random).action):
            move = checked(position, random.choice(list(completions(position, action))))
            typed = language.show(as_typed(move, position))

            found = read_typed(typed, position, language=code)

            assert (found.move and checked(position, found.move), found.is_interpreted) == (move, False), typed
            assert code != "en" or typed == write_move(move, position)
        position = play(position, eager_move(position, random))


@pytest.mark.parametrize("code", TRANSLATED)
def test_every_reply_that_a_message_quotes_or_lists_is_understood_as_the_english_one_is(code):
    position, wrong = new_game(2, seed=3), []

    def meanings(text, context, language):
        listed = (
            re.split("[,\uff0c\u3001]", text)
            if context == "reply" and not re.search(r"\d[a-d]", text)
            else [text] * (context == "reply")
        )
        quoted = re.findall("[“„«「]\\s*(.*?)\\s*[”“»」]", re.sub(r"%\(\w+\)s[:\uff1a\s]*", "", text))
        readings = [read_typed(each.strip(), position, language=language) for each in listed or quoted]
        return sorted(
            str(
                each.request.name
                if each.request
                else (each.move and write_move(each.move)) or "say" * bool(each.remarks)
            )
            for each in readings
            if each.request or each.move or each.remarks
        )

    for message in filter(lambda each: each.id, catalogue_of(code)):
        english, translated = forms(message.id)[-1], forms(message.string)[-1]
        if (wanted := meanings(english, message.context, "en")) and meanings(
            translated, message.context, code
        ) != wanted:
            wrong.append(translated)

    assert wrong == []
