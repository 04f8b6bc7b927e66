"""Text that is put into its reader's language when it is shown. It needs only the standard library.

`_("%(name)s won", name=name)` does not translate: it gives a Message, which `Language.show` or a template renders.
"""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from gettext import NullTranslations
from importlib import resources


@dataclass(frozen=True)
class Language:
    #: As Babel spells it.
    locale: str
    translations: NullTranslations = field(default_factory=NullTranslations)
    #: How two items are joined, how one is put before others, and how the last two of more are joined.
    and_patterns: tuple[str, ...] = ("{0} and {1}", "{0}, {1}", "{0} and {1}")
    or_patterns: tuple[str, ...] = ("{0} or {1}", "{0}, {1}", "{0} or {1}")

    @property
    def tag(self) -> str:
        """As HTML and mail headers spell it."""
        return self.locale.replace("_", "-")

    def show(self, value: object) -> str:
        """Anything with an `in_language` method is translated, and the rest is shown as it is."""
        translate = getattr(type(value), "in_language", None)
        return translate(value, self) if translate else str(value)

    def fill(self, pattern: str, values: Mapping[str, object]) -> str:
        return pattern % {name: self.show(value) for name, value in values.items()}

    def join(self, separator: str, items: Iterable[object]) -> str:
        return separator.join(map(self.show, items))


ENGLISH = Language("en_GB")


class Translatable:
    __slots__ = ()

    def in_language(self, language: Language) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        """In English, for logs and commands."""
        return self.in_language(ENGLISH)


#: A plain string is what a person typed, or a sentence that release 1.0 stored.
Text = Translatable | str


@dataclass(slots=True)
class Message(Translatable):
    """One gettext message with its values. The value `num` chooses the plural form."""

    text: str
    values: Mapping[str, object]
    plural: str | None = None
    context: str | None = None

    def in_language(self, language: Language) -> str:
        catalogue = language.translations
        if self.plural:
            pattern = catalogue.ngettext(self.text, self.plural, self.values["num"])  # type: ignore[arg-type]
        else:
            pattern = catalogue.pgettext(self.context, self.text) if self.context else catalogue.gettext(self.text)
        return language.fill(pattern, self.values)


def _(text: str, /, **values: object) -> Message:
    return Message(text, values)


def ngettext(singular: str, plural: str, num: int, /, **values: object) -> Message:
    return Message(singular, {**values, "num": num}, plural)


def pgettext(context: str, text: str, /, **values: object) -> Message:
    return Message(text, values, context=context)


@dataclass(slots=True)
class CodedMessage(Translatable):
    """A stable code and its values, so it can be stored. Its wording is in the folder `sentences`."""

    code: str
    values: Mapping[str, object] = field(default_factory=dict)

    def in_language(self, language: Language) -> str:
        wording = sentences().get(self.code)
        if wording is None:
            return str(self.code)
        singular, plural = (wording, None) if isinstance(wording, str) else wording
        return Message(singular, self.values, plural).in_language(language)


def coded(code: str, /, **values: object) -> CodedMessage:
    return CodedMessage(code, values)


@cache
def sentences() -> dict[str, str | list[str]]:
    """The English of each code: one message, or a singular and a plural."""
    files = (resources.files(__name__) / "sentences").iterdir()
    return {code: text for file in files for code, text in tomllib.loads(file.read_text("utf-8")).items()}


@dataclass(slots=True)
class Series(Translatable):
    """Items in a row: "a, b and c" or "a, b or c", or with only "commas" or "spaces" between them."""

    items: tuple[object, ...]
    style: str

    def in_language(self, language: Language) -> str:
        if self.style == "spaces":
            # Translators: leave the space out if your language has none between words or sentences.
            return language.join(
                language.translations.pgettext("one after another", "{0} {1}").format("", ""), self.items
            )
        pair, middle, end = language.or_patterns if self.style == "or" else language.and_patterns
        if len(self.items) < 2 or self.style == "commas":
            return language.join(middle.format("", ""), self.items)
        if len(self.items) == 2:
            return language.join(pair.format("", ""), self.items)
        others = Series(self.items[:-1], "commas")
        return language.join(end.format("", ""), (others, self.items[-1]))


@dataclass(slots=True)
class Capitalised(Translatable):
    text: Text

    def in_language(self, language: Language) -> str:
        shown = language.show(self.text)
        return shown[:1].upper() + shown[1:]


def all_of(items: Iterable[object]) -> Series:
    return Series(tuple(items), "and")


def one_of(items: Iterable[object]) -> Series:
    return Series(tuple(items), "or")


def paragraph(*whole_sentences: object) -> Series:
    """One sentence after another. Any that is None or empty is left out."""
    return Series(tuple(filter(None, whole_sentences)), "spaces")
