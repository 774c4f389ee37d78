"""Which lines to mutate on a branch: those that it changed, and those that lost a test."""

import ast
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from kata.dojo.core.parsing import Def, lines_of, nodes, statements
from kata.dojo.core.patches import new_lines
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Options, Runs, Tracing
from kata.dojo.core.testid import file_of
from kata.dojo.core.tree import Tree, changed
from kata.dojo.mutation.target import Target

Lines = Mapping[str, set[int]]

SIMILAR = 0.5  # As git has it: a new file that is so like one that is gone has been moved.
TOKEN = re.compile(r"\w+|\S")
EXCUSES_A_TEST = re.compile("skip|skipif|skipIf|skipUnless|importorskip|xfail|return|or|except")


def changed_lines(before: Tree, now: Tree) -> Lines:
    r"""Code that has only moved, with its file or to another, has not changed.

    >>> f, g = "def f():\n    return 1\n", "def g():\n    return 2\n"
    >>> changed_lines({"a.py": f + g}, {"b.py": g + f.replace("1", "3")})
    {'b.py': {4}}
    """
    paths = changed(before, now)
    gone = [before[path] for path in paths if path not in now]
    had, has = (_functions(tree, paths) for tree in (before, now))
    moved_away, lines = had - has, {}
    for path in filter(now.__contains__, paths):
        was = before[path] if path in before else _most_like(now[path], gone)
        moved = (lines_of(node) for node, text in _defs(now[path]) if has[text] <= had[text])
        lines[path] = new_lines(was, now[path]).difference(*moved) - _kept_lines(
            now[path], moved_away
        )
    return lines


def _kept_lines(source: str, had: Counter[str]) -> set[int]:
    """The lines that a function has kept, if it was both moved and changed."""
    kept: set[int] = set()
    for node, text in _defs(source):
        twins = [old for old in had if f"def {node.name}(" in old.partition(":\n")[0]]
        if len(twins) == 1 and SequenceMatcher(None, twins[0], text).ratio() >= SIMILAR:
            own, fresh = lines_of(node), new_lines(twins[0], text)
            kept |= {line for at, line in enumerate(own, start=1) if at not in fresh}
    return kept


def _most_like(source: str, others: Sequence[str]) -> str:
    ratios = {
        each: SequenceMatcher(None, each.split("\n"), source.split("\n")).ratio() for each in others
    }
    return max(
        (each for each in others if ratios[each] >= SIMILAR), key=ratios.__getitem__, default=""
    )


def _functions(tree: Tree, paths: Iterable[str]) -> Counter[str]:
    return Counter(text for path in paths for _, text in _defs(tree.get(path, "")))


def _defs(source: str) -> Iterator[tuple[Def, str]]:
    """The outermost functions and methods, each with its text."""
    lines = source.split("\n")
    for _, node in _named(statements(source), ""):
        yield node, "\n".join(lines[lines_of(node).start - 1 : node.end_lineno])


def _named(body: Sequence[ast.stmt], prefix: str) -> Iterator[tuple[str, Def]]:
    for statement in body:
        if isinstance(statement, Def):
            yield prefix + statement.name, statement
        elif isinstance(statement, ast.ClassDef):
            yield from _named(statement.body, f"{prefix}{statement.name}::")


def weakened_tests(before: Tree, now: Tree, project: Project) -> list[str]:
    r"""The tests that are gone, or that check less than they did. One may be moved or renamed.

    >>> old = "def test_a():\n    assert f(1) == 2\n"
    >>> news = old + "    assert f(0)\n", old.replace("_a", "_b"), old.replace(" == 2", "")
    >>> [weakened_tests({"test_f.py": old}, {"test_f.py": new}, Project()) for new in news]
    [[], [], ['test_f.py::test_a']]
    """
    paths = [path for path in changed(before, now) if project.collects(path)]
    old, new = (dict(test for p in paths for test in _tests(p, tree)) for tree in (before, now))
    others = [words for test, words in new.items() if test not in old]
    return [
        test
        for test, words in old.items()
        if not any(_keeps(words, each) for each in ([new[test]] if test in new else others))
    ]


def _tests(path: str, tree: Tree) -> Iterator[tuple[str, list[str]]]:
    """Each test's words, with those of its marks and of the tables and helpers it names."""
    body = statements(tree.get(path, ""))
    shared = {name: statement for statement in body for name in _names_bound_by(statement)}
    for name, test in _named(body, ""):
        if test.name.startswith("test"):
            own = [*test.decorator_list, test.args, *test.body]
            named = {"pytestmark", *TOKEN.findall(" ".join(map(ast.unparse, own)))}
            owner = getattr(shared.get(name.partition("::")[0]), "decorator_list", [])
            parts = [*(shared[each] for each in sorted(named & shared.keys())), *owner, *own]
            yield f"{path}::{name}", TOKEN.findall(" ".join(map(ast.unparse, parts)))


def _names_bound_by(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Assign(targets=[ast.Name(name)]) | ast.AnnAssign(target=ast.Name(name)):
            return [name]
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
    return []


def _keeps(old: Sequence[str], new: Sequence[str]) -> bool:
    """Words were only added, and none that lets a test off."""
    remaining = iter(new)
    added = Counter(new) - Counter(old)
    return all(word in remaining for word in old) and not any(map(EXCUSES_A_TEST.fullmatch, added))


def lines_reached_by(tests: Sequence[str], before: Tree, target: Target, run: Runs) -> Lines:
    """As the tests were before. One that fails on the new code had to change anyway."""
    project = target.project
    old_tests = {path: before[path] for path in {file_of(test) for test in tests}}
    ran = run({**target.tree, **old_tests}, Options(project, Tracing(list(target.sources)), tests))
    reached: dict[str, set[int]] = {path: set() for path in target.sources}
    for coverage in (each for each in ran.coverage if each.test in ran.passed):
        for path, lines in coverage.lines.items():
            reached[path].update(lines)
    return {
        path: whole_statements(target.sources[path], its) for path, its in reached.items() if its
    }


def whole_statements(source: str, first_lines: set[int]) -> set[int]:
    """Of a statement with a body, only the head."""
    found = (node for node in nodes(source) if isinstance(node, ast.stmt))
    reached = (each for each in found if each.lineno in first_lines)
    return {line for each in reached for line in (each.lineno, *_head_of(each))}


def _head_of(statement: ast.stmt) -> range:
    if isinstance(statement, ast.Match):
        return range(statement.lineno, statement.cases[0].pattern.lineno)
    body = getattr(statement, "body", None)
    return range(statement.lineno, body[0].lineno) if body else lines_of(statement)
