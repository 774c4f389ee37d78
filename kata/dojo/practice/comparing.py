"""`compare`: the learner's files beside the recording's, paired by what they define."""

import ast
from collections.abc import Iterator, Mapping, Set

from kata.dojo.core.parsing import lines_of, statements
from kata.dojo.core.tree import Tree, changed
from kata.dojo.practice.events import Comparison, Excerpt
from kata.dojo.practice.positions import code_of, step_of, tree_at
from kata.dojo.steps.model import Kata

CommonNames = Mapping[str, Set[str]]  # By a file of the other side: what both files define.


def comparison(kata: Kata, at: int, work: Tree) -> Comparison:
    """A file with no counterpart is only named, unless it holds some of this step's answer."""
    move = kata.moves[at] if at >= 0 else None
    mine, recorded = code_of(kata, work), code_of(kata, tree_at(kata, at))
    before = code_of(kata, step_of(kata, move).moves[0].before) if move else recorded
    pairs = paired(mine, recorded)
    only_mine = _unpaired(mine, {left.path for left, _ in pairs})
    unpaired = _unpaired(recorded, {right.path for _, right in pairs})
    answers = [path for path in unpaired if path in changed(before, recorded)]
    pairs += [(Excerpt("", ""), Excerpt(path, recorded[path])) for path in answers]
    differing = [(left, right) for left, right in pairs if left.text != right.text]
    return Comparison(differing, move, only_mine, [p for p in unpaired if p not in answers])


def _unpaired(code: Tree, paired: Set[str]) -> list[str]:
    return [path for path in sorted(code) if path not in paired and code[path].strip()]


def paired(mine: Tree, recorded: Tree) -> list[tuple[Excerpt, Excerpt]]:
    r"""Files that define the same names go together. Of the rest, those with the same path do.

    >>> [(mine, recorded)] = paired({"a.py": "X = 1\n"}, {"a.py": "Y = 1\n", "b.py": "X = 2\n"})
    >>> mine.path, recorded.path
    ('a.py', 'b.py')
    """
    ours = {path: _shared(source, recorded) for path, source in mine.items()}
    theirs = {path: _shared(source, mine) for path, source in recorded.items()}
    by_names = [(left, right) for left in mine for right in ours[left]]
    by_path = [(path, path) for path in mine if path in recorded and not ours[path] | theirs[path]]
    return [
        (
            Excerpt(left, _part_for(right, mine[left], ours[left])),
            Excerpt(right, _part_for(left, recorded[right], theirs[right])),
        )
        for left, right in sorted([*by_names, *by_path])
    ]


def _shared(source: str, others: Tree) -> dict[str, set[str]]:
    names = _names(source)
    return {path: both for path in sorted(others) if (both := names & _names(others[path]))}


def _part_for(other: str, source: str, shared: CommonNames) -> str:
    """A file with several counterparts is shared out. The likest gets what no other one defines."""
    if len(shared) < 2:
        return source
    lines, definitions = source.split("\n"), list(_definitions(source))
    if other != max(shared, key=lambda path: len(shared[path])):
        wanted = (span for name, span in definitions if name in shared[other])
        return "\n\n".join("".join(f"{lines[at]}\n" for at in span) for span in wanted)
    elsewhere = set().union(*shared.values()) - shared[other]
    cut = {at for name, span in definitions if name in elsewhere for at in _padded(span, lines)}
    return "\n".join(line for at, line in enumerate(lines) if at not in cut)


def _padded(span: range, lines: list[str]) -> range:
    """With the blank lines above it."""
    start = span.start
    while start and not lines[start - 1].strip():
        start -= 1
    return range(start, span.stop)


def _names(source: str) -> set[str]:
    return {name for name, _ in _definitions(source) if not name.startswith("__")}


def _definitions(source: str) -> Iterator[tuple[str, range]]:
    """A module's functions, classes and constants, each with its lines, counted from 0."""
    for statement in statements(source):
        lines = lines_of(statement)
        from_zero = range(lines.start - 1, lines.stop - 1)
        match statement:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield statement.name, from_zero
            case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                yield name, from_zero
