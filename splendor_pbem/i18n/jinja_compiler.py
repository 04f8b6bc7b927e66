"""Compiling templates for one language. A board shows about 500 values, so what each costs is worth sparing."""

from collections.abc import Callable
from typing import Any, cast

from jinja2 import Environment, nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.visitor import NodeTransformer
from markupsafe import Markup

from splendor_pbem import i18n
from splendor_pbem.i18n import Language

GETTEXT_FUNCTIONS: dict[str, Callable[..., i18n.Message]] = {
    "_": i18n._,
    "gettext": i18n._,
    "ngettext": i18n.ngettext,
    "pgettext": i18n.pgettext,
}


class _TranslateConstants(NodeTransformer):
    """A message with no values becomes part of the template's own text."""

    def __init__(self, language: Language) -> None:
        self.language = language

    def visit_Call(self, node: nodes.Call) -> nodes.Node:
        make_message = GETTEXT_FUNCTIONS.get(node.node.name) if isinstance(node.node, nodes.Name) else None
        texts = [each.value for each in node.args if isinstance(each, nodes.Const)]
        if not make_message or len(texts) < len(node.args) or node.kwargs or node.dyn_args or node.dyn_kwargs:
            return self.generic_visit(node)
        shown = nodes.MarkSafeIfAutoescape(nodes.Const(self.language.show(make_message(*texts))))
        return shown.set_lineno(node.lineno).set_environment(node.environment)  # type: ignore[arg-type]


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        language = cast(Language, self.environment.globals["language"])
        super().visit_Template(_TranslateConstants(language).visit(node), frame)

    def _output_child_pre(self, node: nodes.Expr, frame: Frame, finalize: object) -> None:
        """One call translates and escapes, where Jinja's `finalize` would take two and copy the text."""
        self.write("environment.show_html(" if frame.eval_ctx.autoescape else "environment.show_text(")


def compile_for(environment: Environment, language: Language, html: Language) -> None:
    """`html` is the same language, escaping what it shows. Globals must be set before a template is loaded."""

    def show_html(value: Any) -> str:
        kind = type(value)
        return value if kind is Markup else str(value) if kind is int else html.show(value)

    def show_text(value: Any) -> str:
        return value if type(value) is str else language.show(value)

    # Each render and each import copies a template's globals, which is slow with Jinja's own ChainMap.
    def make_globals(own: dict[str, Any] | None) -> dict[str, Any]:
        return environment.globals | (own or {})

    environment.code_generator_class = _Generator
    vars(environment).update(show_html=show_html, show_text=show_text, make_globals=make_globals)
