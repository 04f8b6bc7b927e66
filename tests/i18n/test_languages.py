"""Messages in a language other than English, from a real compiled catalogue."""

import pickle
from functools import partial
from gettext import GNUTranslations
from io import BytesIO

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from jinja2 import DictLoader, Environment, select_autoescape
from markupsafe import Markup

from splendor_pbem.i18n import ENGLISH, Capitalised, Language, _, all_of, coded, ngettext, one_of, paragraph, pgettext
from splendor_pbem.i18n.jinja import translated
from splendor_pbem.refusals import NotFound, TooOften
from splendor_pbem.rules import BrokenRecord, Colour, Gems, IllegalMove


def compiled_polish():
    catalogue, compiled = Catalog(locale="pl"), BytesIO()
    catalogue.add(("%(num)s card", "%(num)s cards"), ("%(num)s karta", "%(num)s karty", "%(num)s kart"))
    catalogue.add("red", "czerwony")
    catalogue.add("red", "czerwona", context="card")
    catalogue.add("<b>%(name)s</b> has %(what)s.", "%(what)s ma <b>%(name)s</b>.")
    catalogue.add("The level %(level)s deck is empty.", "Talia %(level)s jest pusta.")
    write_mo(compiled, catalogue)
    return Language(
        "pl_PL",
        GNUTranslations(BytesIO(compiled.getvalue())),
        *[(last, "{0}; {1}", last) for last in ("{0} i {1}", "{0} lub {1}")],
    )


POLISH = compiled_polish()
has = partial(_, "<b>%(name)s</b> has %(what)s.")


def cards(count):
    return ngettext("%(num)s card", "%(num)s cards", count)


def environment_of(templates):
    return Environment(loader=DictLoader(templates), autoescape=select_autoescape(["html"]))


def rendered(name, source, /, **values):
    return translated(environment_of({name: source}), POLISH).get_template(name).render(values)


@pytest.mark.parametrize(
    ("count", "polish", "english"),
    [
        (0, "0 kart", "0 cards"),
        (1, "1 karta", "1 card"),
        (3, "3 karty", "3 cards"),
        (12, "12 kart", "12 cards"),
        (22, "22 karty", "22 cards"),
    ],
)
def test_each_language_chooses_among_its_own_plural_forms(count, polish, english):
    block = "{% trans num=count %}\n  {{ num }} card\n{% pluralize %}\n  {{ num }} cards\n{% endtrans %}"

    assert (POLISH.show(cards(count)), str(cards(count))) == (polish, english)
    assert rendered("page.html", block, count=count) == polish
    assert rendered("page.html", '{{ ngettext("%(num)s card", "%(num)s cards", count) }}', count=count) == polish


def test_a_context_gives_the_same_word_another_translation():
    assert POLISH.show(Colour.RED) == "czerwony"
    assert POLISH.show(pgettext("card", "red")) == rendered("page.html", '{{ pgettext("card", "red") }}') == "czerwona"


def test_values_are_translated_too_and_may_change_places():
    assert POLISH.show(has(name="red", what=cards(2))) == "2 karty ma <b>red</b>."


def test_a_message_with_no_translation_is_shown_in_english():
    assert POLISH.show(_("100%% of %(what)s", what=cards(5))) == "100% of 5 kart"


@pytest.mark.parametrize(
    ("series", "polish", "english"),
    [
        (all_of([]), "", ""),
        (all_of(["Ada"]), "Ada", "Ada"),
        (all_of(["Ada", "Bo", Colour.RED]), "Ada; Bo i czerwony", "Ada, Bo and red"),
        (one_of(["Ada", "Bo"]), "Ada lub Bo", "Ada or Bo"),
        (paragraph("One.", None, "", "Two."), "One. Two.", "One. Two."),
        (Capitalised(all_of([Colour.RED, "Bo"])), "Czerwony i Bo", "Red and Bo"),
    ],
)
def test_lists_are_joined_as_the_language_joins_them(series, polish, english):
    assert (POLISH.show(series), str(series)) == (polish, english)


@pytest.mark.parametrize(
    "source", ["{{ message }}", '{{ _("<b>%(name)s</b> has %(what)s.", name=name, what=things|all_of) }}']
)
def test_values_are_escaped_once_in_html_and_never_in_text(source):
    name, things = "<i>100%</i>", ["a&b", "%(name)s"]
    values = {"name": name, "things": things, "message": has(name=name, what=all_of(things))}

    assert rendered("page.html", source, **values) == "a&amp;b i %(name)s ma <b>&lt;i&gt;100%&lt;/i&gt;</b>."
    assert rendered("mail.txt", source, **values) == "a&b i %(name)s ma <b><i>100%</i></b>."


def test_a_value_that_is_markup_is_not_escaped():
    message = has(name=Markup("<bdi>{}</bdi>").format("A&B"), what="<")

    assert rendered("page.html", "{{ message }}", message=message) == "&lt; ma <b><bdi>A&amp;B</bdi></b>."


def test_two_languages_do_not_share_a_cached_macro():
    base = environment_of(
        {
            "macros.html": "{% macro plain(colour) %}{{ colour }}{% endmacro %}{% set name = plain|cached %}",
            "page.html": '{% import "macros.html" as macros %}{{ language.tag }} {{ macros.name(colour) }}',
        }
    )
    pages = [translated(base, language).get_template("page.html") for language in (POLISH, ENGLISH)]

    assert [page.render(colour=Colour.RED) for page in pages * 2] == ["pl-PL czerwony", "en-GB red"] * 2


def test_a_refusal_is_translated_by_its_code():
    refusal = IllegalMove("deck_empty", level=2)

    assert str(refusal) == "The level 2 deck is empty."
    assert POLISH.show(refusal) == POLISH.show(coded("deck_empty", level=2)) == "Talia 2 jest pusta."


def test_an_unknown_code_is_shown_as_it_is_and_is_not_markup():
    stored = "A sentence from <release 1.0>, 100% as it was."

    assert POLISH.show(coded(stored)) == str(NotFound(stored)) == stored
    assert rendered("page.html", "{{ message }}", message=coded(stored)) == Markup.escape(stored)


@pytest.mark.parametrize(
    "refusal",
    [
        IllegalMove("take_shape", gems=Gems(red=3)),
        IllegalMove("take_three", colours=all_of([Colour.RED, Colour.BLUE])),
        TooOften("deck_empty", level=1, seconds=60),
        BrokenRecord("deck_empty", 7, level=2),
    ],
    ids=lambda refusal: f"{type(refusal).__name__}-{refusal.code}",
)
def test_a_refusal_survives_pickling(refusal):
    copy = pickle.loads(pickle.dumps(refusal))

    assert (type(copy), copy.code, copy.values) == (type(refusal), refusal.code, refusal.values)
    assert (str(copy), POLISH.show(copy)) == (str(refusal), POLISH.show(refusal))
