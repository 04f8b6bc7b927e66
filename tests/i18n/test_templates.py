"""The templates, checked by reading them, so that branches that no test renders are covered too."""

import re

import pytest
from jinja2 import Environment, nodes

from splendor_pbem.i18n import ENGLISH
from splendor_pbem.i18n.jinja import translated
from splendor_pbem.resources import TEMPLATES
from tests.support.pseudo_language import untranslated, visible_text

#: The host's pages are in English alone.
FOR_PLAYERS = [path for path in sorted(TEMPLATES.rglob("*.*")) if path.parent.name != "host"]
SOURCES = {path.relative_to(TEMPLATES).as_posix(): path.read_text("utf-8") for path in FOR_PLAYERS}
#: How many of each function's arguments are text.
TEXT_ARGUMENTS = {"_": 1, "gettext": 1, "ngettext": 2, "pgettext": 2}
#: Blocks and macros that fill in a class or a style, so what they write is not text.
STYLING = {
    block or macro
    for source in SOURCES.values()
    for block, macro in re.findall(r'(?:class|style)="[^"]*?(?:\{% block (\w+)|\{\{ (\w+)\()', source)
}
#: Macros that write a tag's attributes.
ATTRIBUTES = {macro for source in SOURCES.values() for macro in re.findall(r'<a class="[^"]*" \{\{ (\w+)\(', source)}
parse = translated(Environment(), ENGLISH).parse


def is_message(node):
    return isinstance(node, nodes.Call) and getattr(node.node, "name", None) in TEXT_ARGUMENTS


def literal_output(node):
    """What a template could write by itself, with all its branches in a row and 0 for each value or message."""
    match node:
        case nodes.TemplateData(data=text) | nodes.Const(value=str(text)):
            return text
        case nodes.Block(name=name) | nodes.Macro(name=name) if name in STYLING:
            return ""
        case nodes.Macro(name=name, body=body) if name in ATTRIBUTES:
            return f"<a {''.join(map(literal_output, body))}></a>"
        case nodes.Output(nodes=parts) | nodes.Concat(nodes=parts) | nodes.List(items=parts):
            pass
        case nodes.CondExpr(expr1=one, expr2=other) | nodes.Or(left=one, right=other):
            parts = filter(None, (one, other))
        case nodes.Getitem(node=inner):
            parts = [inner]
        case nodes.Mod(left=pattern):
            return re.sub(r"%[-+.\d]*[a-z]", "0", literal_output(pattern))
        case nodes.Expr():
            return "0"
        case _:
            parts = [child for child in node.iter_child_nodes() if isinstance(child, nodes.Stmt)]
    return "".join(map(literal_output, parts))


def string_literals(node):
    """Those outside messages, but for keys and what is only compared."""
    match node:
        case nodes.Const(value=str(text)):
            yield text
        case nodes.Getitem(node=inner):
            yield from string_literals(inner)
        case nodes.Compare():
            pass
        case _:
            for child in node.kwargs if is_message(node) else node.iter_child_nodes():
                yield from string_literals(child)


def text_outside_messages(name, source):
    template = parse(source)
    written = literal_output(template)
    # An argument or a variable may be a class or a field's name. With a capitalised word, it is taken as text.
    passed = [line for text in string_literals(template) for line in untranslated(text)]
    labels = [line for line in passed if re.search(r"(?:^|\s)[A-Z][a-z]+\b", line)]
    return list(dict.fromkeys(untranslated(visible_text(written) if name.endswith(".html") else written) + labels))


@pytest.mark.parametrize("name", SOURCES)
def test_a_template_has_no_text_outside_a_message(name):
    found = text_outside_messages(name, SOURCES[name])

    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "source",
    [
        "<p>{{ count }} left</p>",
        "{% if false %}{% else %}<b>left</b>{% endif %}",
        '<a aria-label="left">{{ _("Back") }}</a>',
        "<img alt=\"{{ 'left' if x }}\">",
        '{{ count ~ " left" }}',
        '{{ name or "left" }}',
        '{{ field("side", "Turn left") }}',
        '{{ _("Go %(way)s", way="Far left") }}',
    ],
)
def test_text_outside_a_message_is_noticed(source):
    assert any("left" in line for line in text_outside_messages("page.html", source))


def test_markup_and_messages_are_not_taken_for_text():
    source = """<a class="{{ 'big' if x }}" title="{{ _('Back') }}">{% trans %}Go {{ x }}{% endtrans %} · 2B</a>"""

    assert text_outside_messages("page.html", source) == []


@pytest.mark.parametrize("name", SOURCES)
def test_every_message_of_a_template_is_a_literal_and_is_given_its_values(name):
    faults = []
    for call in filter(is_message, parse(SOURCES[name]).find_all(nodes.Call)):
        texts = call.args[: TEXT_ARGUMENTS[call.node.name]]
        given = {keyword.key for keyword in call.kwargs} | ({"num"} if call.node.name == "ngettext" else set())
        if not all(isinstance(text, nodes.Const) for text in texts):
            faults.append(f"line {call.lineno}: not a literal")
        elif not call.dyn_kwargs:
            needed = {value for text in texts for value in re.findall(r"%\((\w+)\)", text.value)}
            faults += [f"line {call.lineno}: no value for {value}" for value in needed - given]

    assert faults == []
