"""The katas that ship, against the files that they own on main."""

import sys
from functools import cache
from statistics import median

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.core.tree import under
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.steps.diffs import diff
from kata.dojo.steps.journal import journal, syllabus
from kata.dojo.steps.model import judges_learners
from kata.dojo.steps.verification import unwritten
from tests.commands import ROOT, git, kata, read_folder, run

SHIPPED = Library()
NAMES = SHIPPED.names()
TAGS = [step.tag for name in NAMES for step in SHIPPED.outline(name)]
CARDS = [(name, card) for name in NAMES for card in SHIPPED.card_names(name)]


@cache
def main():
    return read_folder(ROOT)


def step_at(tag):
    return next(step for step in SHIPPED.kata(tag.partition("/")[0]).steps if step.tag == tag)


@pytest.mark.parametrize("name", NAMES)
def test_the_last_step_is_what_main_has(name):
    finished = SHIPPED.kata(name)
    owned = (*finished.about.folders, "kata/__init__.py")
    assert under(finished.tree, *owned) == under(main(), *owned)


def test_the_journal_is_current():
    assert main()["JOURNAL.md"] == journal(SHIPPED.katas(), "steps"), "run `kata journal`"


def test_the_syllabus_is_current():
    assert main()["steps/README.md"] == syllabus(SHIPPED.katas()), "run `kata journal`"


def test_every_released_tag_keeps_its_name():
    assert set(main()["tests/e2e/project/released-tags.txt"].split()) == set(TAGS)


@pytest.mark.parametrize("name", NAMES)
def test_every_move_has_its_words_and_every_green_its_hints(name):
    told = SHIPPED.kata(name)
    assert [step.tag for step in told.steps if unwritten(step) or not step.intro] == []
    assert [move.subject for move in told.moves if not move.dialogue] == []
    assert [move.subject for move in told.moves if move.kind is Kind.GREEN and not move.hints] == []


def changed_lines(move):
    lines = diff(move.before, move.tree)
    return sum(line.startswith(("+", "-")) and line[:4] not in ("+++ ", "--- ") for line in lines)


@pytest.mark.parametrize("name", ["slug", "reminders"])
def test_a_median_move_changes_at_most_six_lines(name):
    assert median(map(changed_lines, SHIPPED.kata(name).moves)) <= 6


def test_slug_comes_first_and_is_short():
    first = SHIPPED.katas()[0]
    assert first.about.name == "slug"
    assert len(first.moves) <= 20
    assert "".join(under(first.tree, first.about.code).values()).count("\n") < 20


@pytest.mark.parametrize(("name", "card_name"), CARDS)
def test_every_card_is_unsolved_and_can_be_solved(runner, name, card_name):
    card, module = SHIPPED.card(name, card_name), card_name.replace("-", "_")
    finished = SHIPPED.kata(name).tree
    solution = {f"kata/{name}/{module}.py": main()[f"tests/solutions/{name}/{module}.py"]}
    assert not runner.run(card.trial(finished)).green
    solved = runner.run(card.trial({**finished, **solution}))
    assert (solved.verdict, len(solved.passed)) == ("green", len(card.examples))


@pytest.mark.slow
def test_bowlings_tests_are_fair_to_another_design(runner):
    finished = SHIPPED.kata("bowling")
    tests = {p: t for p, t in under(finished.tree, "tests/").items() if judges_learners(p)}
    code = {"kata/bowling/__init__.py": main()["tests/solutions/bowling_another_way.py"]}
    assert runner.run({**finished.start, **tests, **code}).green


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tagged")
    git("init", "--quiet", cwd=folder)
    kata("tags", cwd=folder)
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("tag", TAGS)
def test_at_a_tag_bare_pytest_judges_the_tags_own_code(tagged, tmp_path, tag):
    """The tool is installed here, with a finished kata that could answer for a broken one."""
    git("worktree", "add", "--quiet", "--detach", tmp_path / "visit", tag, cwd=tagged)
    pytest_there = {"cwd": tmp_path / "visit", "env": {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": 1}}
    assert run(sys.executable, "-P", "-m", "pytest", **pytest_there).returncode == 0
    (tmp_path / "visit/kata" / step_at(tag).kata / "__init__.py").write_text("")
    assert run(sys.executable, "-P", "-m", "pytest", **pytest_there).returncode in (1, 2)


@pytest.mark.slow
@pytest.mark.parametrize("tag", TAGS)
def test_edit_and_record_with_no_change_rewrite_no_byte(practice, tmp_path, tag):
    copy = under(main(), "steps/", "kata/", "tests/", "JOURNAL.md")
    write_tree(tmp_path / "dojo", copy)
    practice.edit(tmp_path / "dojo/steps", step_at(tag).moves[-1]).record()
    assert read_folder(tmp_path / "dojo") == copy


@pytest.mark.slow
def test_every_recorded_tree_is_formatted_and_typed_as_main_is(tmp_path):
    trees = [move.tree for each in SHIPPED.katas() for move in each.moves]
    for number, tree in enumerate(trees):
        write_tree(tmp_path / f"tree{number}", under(tree, "kata/", "tests/"))
    settings = ("--config", ROOT / "pyproject.toml", "--no-cache", tmp_path)
    for check in (["check"], ["format", "--check"]):
        done = run(sys.executable, "-m", "ruff", *check, *settings)
        assert done.returncode == 0, done.stdout
    sources = {frozenset(under(tree, "kata/").items()): n for n, tree in enumerate(trees)}
    for files, number in sources.items():
        renamed = {p[5:]: text.replace("from kata.", f"from kata{number}.") for p, text in files}
        write_tree(tmp_path / "typed" / f"kata{number}", renamed)
    packages = sorted((tmp_path / "typed").iterdir())
    done = run(sys.executable, "-m", "mypy", f"--cache-dir={tmp_path}/cache", *packages, cwd=ROOT)
    assert done.returncode == 0, done.stdout
