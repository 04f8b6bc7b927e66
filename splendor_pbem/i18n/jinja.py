"""Translation in templates. Each language has an environment of its own, so macros need not know it."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial

from babel.numbers import format_decimal
from jinja2 import Environment, pass_eval_context
from jinja2.nodes import EvalContext
from markupsafe import Markup, escape

from splendor_pbem import i18n
from splendor_pbem.i18n import Language
from splendor_pbem.i18n.jinja_compiler import GETTEXT_FUNCTIONS, compile_for

_NUMBERS = frozenset([int])
#: For each piece of a board that is cached. Eight times as many save 6% of a turn's CPU, and take up to 10 MB.
PIECES_CACHED = 256


class _Html(Language):
    """A message is trusted as markup. Its values are escaped, unless they are markup too."""

    def show(self, value: object) -> Markup:
        if translate := getattr(type(value), "in_language", None):
            value = translate(value, self)
        return value if type(value) is Markup else escape(value)

    def fill(self, pattern: str, values: Mapping[str, object]) -> Markup:
        return Markup(super().fill(pattern, values))

    def join(self, separator: str, items: Iterable[object]) -> Markup:
        return Markup(super().join(separator, items))


def translated(base: Environment, language: Language) -> Environment:
    """A copy of `base` that shows every translatable value in `language`, and has gettext and `{% trans %}`."""
    html = _Html(language.locale, language.translations, language.and_patterns, language.or_patterns)

    @pass_eval_context
    def show(context: EvalContext, value: object) -> object:
        if hasattr(type(value), "in_language"):
            return (html if context.autoescape else language).show(value)
        return value

    def gettext_function(make_message: Callable[..., i18n.Message]) -> object:
        # A board repeats the same few labels hundreds of times.
        @lru_cache(maxsize=1024, typed=True)
        def show_plain(is_html: bool, /, *texts: object, **values: object) -> object:
            return (html if is_html else language).show(make_message(*texts, **values))

        @pass_eval_context
        def call(context: EvalContext, /, *texts: object, **values: object) -> object:
            if _NUMBERS.issuperset(map(type, values.values())):
                return show_plain(context.autoescape, *texts, **values)
            return show(context, make_message(*texts, **values))

        return call

    environment = base.overlay(extensions=["jinja2.ext.i18n"])
    compile_for(environment, language, html)
    environment.newstyle_gettext = True  # type: ignore[attr-defined]
    environment.policies = base.policies | {"ext.i18n.trimmed": True}
    environment.globals = {
        **base.globals,
        **{name: gettext_function(function) for name, function in GETTEXT_FUNCTIONS.items()},
        "language": language,
    }
    environment.filters = base.filters | {
        "translate": show,
        "all_of": i18n.all_of,
        "one_of": i18n.one_of,
        "commas": lambda items: i18n.Series(tuple(items), "commas"),
        "number": lru_cache(maxsize=PIECES_CACHED)(partial(format_decimal, locale=language.locale)),
        "cached": lru_cache(maxsize=PIECES_CACHED),
    }
    return environment
