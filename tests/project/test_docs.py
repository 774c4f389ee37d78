"""The manual is true: its examples run, its links lead somewhere, and it leaves no command out."""

import doctest
import os
import re
import shutil
import sys
from importlib import import_module
from pathlib import Path

import click
import pytest

from kata.cli.main import kata as tool
from kata.dojo.steps.library import Library
from tests.commands import EXAMPLES, ROOT, posix_only, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMAND = re.compile(r"^\$ (.*(?:\n>(?: .*)?$)*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
BETWEEN = "-- exit status "
TOOLS = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


def text_of(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """Each command of the page's console blocks, with the output that the page shows for it."""
    blocks = re.findall(r"^```console\n(.*?)^```$", text_of(page), re.MULTILINE | re.DOTALL)
    found = (pair for block in blocks for pair in COMMAND.findall(block))
    return [(re.sub(r"\n> ?", "\n", command), shown) for command, shown in found]


@posix_only
@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_print_what_the_page_shows(page, tmp_path):
    """`...` stands for any text. A command that is shown with no output must succeed."""
    shutil.copytree(EXAMPLES, tmp_path / "tests/examples")
    script = "".join(f'{command}\necho "{BETWEEN}$?"\n' for command, _ in examples(page))
    output = run("bash", "-c", f"exec 2>&1\n{script}", cwd=tmp_path, env=TOOLS).stdout
    results = re.findall(rf"(.*?){BETWEEN}(\d+)\n", output, re.DOTALL)
    lenient = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    for (command, shown), (printed, status) in zip(examples(page), results, strict=True):
        agrees = doctest.OutputChecker().check_output(shown, printed, lenient)
        assert agrees if shown.strip() else status == "0", f"$ {command}\n{printed}"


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


@pytest.mark.parametrize("name", Library().names())
def test_every_public_name_is_on_its_katas_page(name):
    page = text_of(ROOT / f"docs/katas/{name}.md")
    assert [
        each
        for each in import_module(f"kata.{name}").__all__
        if not re.search(rf"[`.]{each}\b", page)
    ] == []


@posix_only
@pytest.mark.parametrize(
    ("line", "offer"),
    [
        ("kata rep", "replay"),
        ("kata replay fizz/02", "fizz/02-numbers"),
        ("kata start fizz dir --at n", "numbers"),
        ("kata start fizz dir --feature b", "buzz"),
        ("kata run ho", "holdem"),
    ],
)
def test_the_shell_completes_commands_steps_and_cards(steps, line, offer):
    script = f"""eval "$(_KATA_COMPLETE=bash_source kata)" 2>/dev/null
    COMP_WORDS=({line}); COMP_CWORD={line.count(" ")}
    _kata_completion kata; echo "${{COMPREPLY[@]}}" """
    assert run("bash", "-c", script, env=TOOLS).stdout.split() == [offer]
