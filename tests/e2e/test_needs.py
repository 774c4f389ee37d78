"""A kata that needs a package."""

import tomllib

import pytest

from kata.dojo.shell.library import Library
from kata.dojo.steps.formats import read_about, render_about
from tests.commands import kata
from tests.sample import FIZZ_KATA


def declare(steps, *packages):
    (steps / "fizz/kata.toml").write_text(render_about(FIZZ_KATA.about._replace(needs=packages)))


def test_only_a_kata_with_needs_is_written_in_format_2():
    needy = FIZZ_KATA.about._replace(needs=("numpy",))
    assert render_about(FIZZ_KATA.about).startswith("format = 1")
    assert render_about(needy).startswith("format = 2")
    assert read_about("kata.toml", render_about(needy), "fizz") == needy


@pytest.mark.parametrize("name", ["fizz", "loud"])
def test_the_scaffold_lists_what_a_kata_and_its_base_need(steps, name):
    declare(steps, "Markdown_It.py", "toolz")
    library = Library(steps)
    library.require_runnable(name)
    project = tomllib.loads(library.kata(name).start["pyproject.toml"])["project"]
    assert project["dependencies"] == ["Markdown_It.py", "pytest", "toolz"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    ["replay loud", "verify", "site out", "mutate fizz", "start fizz out", "edit fizz/1 out"],
)
def test_a_command_that_would_run_the_kata_names_the_absent_package(steps, tmp_path, command):
    declare(steps, "toolz", "no-such-package")
    said = kata(*command.split(), cwd=tmp_path, code=2).stderr
    assert "fizz needs no-such-package." in said
    assert said.endswith("-m pip install no-such-package\n")
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_practice_names_a_package_that_this_machine_lacks(steps, tmp_path):
    kata("start", "fizz", tmp_path / "mine")
    declare(steps, "no-such-package")
    for command in ("next", "check", "skip", "watch"):
        assert "fizz needs no-such-package." in kata(command, cwd=tmp_path / "mine", code=2).stderr


def test_a_kata_is_listed_without_its_package(steps):
    declare(steps, "no-such-package")
    assert "fizz/01-one" in kata("list").stdout
