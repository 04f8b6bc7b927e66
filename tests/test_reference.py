"""The reference names all that is offered, and nothing that isn't."""

import re
from pathlib import Path

from splendor_pbem.cli import COMMANDS, main
from splendor_pbem.services.core.notifications import KINDS
from splendor_pbem.settings import Settings

ROOT = Path(__file__).parents[1]
SECTIONS = dict(part.split("\n", 1) for part in (ROOT / "docs/reference.md").read_text("utf-8").split("\n## "))


def first_cells(section):
    return re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\| (.*?) \|", SECTIONS[section])))


def test_commands_and_their_options():
    commands = {}
    for name in COMMANDS:
        command = main.get_command(None, name)
        parts = getattr(command, "commands", None)
        commands |= {f"{name} {part}": each for part, each in parts.items()} if parts else {name: command}

    assert sorted(re.match("[a-z]+( [a-z]+)?", cell)[0] for cell in first_cells("Commands")) == sorted(commands)
    for name, command in commands.items():
        row = re.search(rf"(?m)^\| `{name}\b.*", SECTIONS["Commands"])[0]
        options = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
        assert options == set(re.findall(r"--[a-z-]+", row))


def test_settings():
    of_gunicorn = {"WEB_CONCURRENCY", "WEB_DATABASE_CONNECTIONS"}

    assert set(first_cells("Settings")) == {name.upper() for name in Settings.model_fields} | of_gunicorn


def test_routes(club):
    served = {re.sub("<[^>]+>", "*", rule.rule) for rule in club.app.url_map.iter_rules()}

    assert {re.sub("[A-Z]+", "*", cell.partition("?")[0]) for cell in first_cells("Routes")} <= served


def test_kinds_of_mail():
    assert set(KINDS) <= set(re.findall(r"`([a-z-]+)`", SECTIONS["Mail headers"]))


def test_links_between_the_docs():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", page.read_text("utf-8")):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name} links {target}"
            if anchor:
                headings = re.findall(r"(?m)^#+ (.*)", file.read_text("utf-8").lower())
                assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
