"""The manual is true: its examples run, its links lead somewhere, and it leaves no command out."""

import doctest
import re
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from kata.cli.main import kata as tool
from kata.dojo.shell.library import Library
from tests.commands import ROOT, posix_only, run
from tests.e2e.project.console import disagreements, examples, path_with

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# The coach's page runs in test_fresh.py, with nothing but the installed command.
SESSIONS = [page for page in PAGES if examples(page) and page.name != "write-a-kata.md"]
TOOLS = Path(sys.executable).parent


def text_of(page):
    return page.read_text(encoding="utf-8")


@posix_only
@pytest.mark.parametrize("page", SESSIONS, ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    assert disagreements(page, tmp_path, TOOLS) == []


@pytest.mark.parametrize("page", [p for p in PAGES if ">>> " in text_of(p)], ids=lambda p: p.name)
def test_the_python_examples_run(page):
    test = doctest.DocTestParser().get_doctest(text_of(page).replace("```", ""), {}, "", "", 0)
    assert doctest.DocTestRunner().run(test).failed == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!\w+:|#)([^)#]+)", text_of(page))
    assert [link for link in links if not (page.parent / link).exists()] == []


def commands(group):
    context = click.Context(group)
    for command in (group.get_command(context, name) for name in group.list_commands(context)):
        yield from commands(command) if isinstance(command, click.Group) else [command]


def test_every_command_and_flag_is_in_the_reference():
    rows = text_of(ROOT / "docs/commands.md").splitlines()
    for command in commands(tool):
        own = " ".join(row for row in rows if re.match(rf"\| `(run )?{command.name}\b", row))
        flags = [flag for each in command.params for flag in each.opts if flag.startswith("--")]
        assert [word for word in (command.name, *flags) if word not in own] == []


def test_every_released_command_and_flag_is_still_there():
    offered = {
        command.name: {flag for each in command.params for flag in each.opts}
        for command in commands(tool)
    }
    for line in text_of(ROOT / "tests/e2e/project/released-flags.txt").splitlines():
        name, *flags = line.removeprefix("run ").split()
        assert offered[name] >= set(flags), line


@pytest.mark.parametrize("name", Library().names())
def test_every_public_name_is_on_its_katas_page(name):
    page = text_of(ROOT / f"docs/katas/{name}.md")
    public = ["slug"] if name == "slug" else import_module(f"kata.{name}").__all__
    assert [each for each in public if not re.search(rf"[`.]{each}\b", page)] == []


@posix_only
@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("kata rep", "replay"),
        ("kata replay fizz/02", "fizz/02-numbers"),
        ("kata start fizz dir --at n", "numbers"),
        ("kata start fizz dir --feature b", "buzz"),
        ("kata start poker dir --feature om", "omaha"),
        ("kata run ho", "holdem"),
    ],
)
def test_the_shell_completes_commands_steps_and_cards(steps, line, offer):
    script = f"""eval "$(_KATA_COMPLETE=bash_source kata)" 2>/dev/null
    COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}
    _kata_completion kata; echo "${{COMPREPLY[@]}}" """
    assert run("bash", "-c", script, env=path_with(TOOLS)).stdout.split() == [offer]
