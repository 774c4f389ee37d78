"""The constraints of a code retreat, read from the source. They never change a verdict."""

import ast
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kata.dojo.core.parsing import parsed, statements
from kata.dojo.core.patches import new_lines
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Tree, as_source, changed
from kata.dojo.core.verdict import Place

Finds = Iterator[tuple[int, str]]  # A line, and what is on it.

EFFECTS = {"print", "input", "open"}
CHANGERS = {
    *("append", "extend", "insert", "remove", "pop", "popitem", "clear", "sort", "reverse"),
    *("update", "setdefault", "add", "discard", "write"),
}


class Breach(NamedTuple):
    place: Place
    rule: str
    what: str


def breaches(rules: Sequence[str], before: Tree, after: Tree, project: Project) -> list[Breach]:
    """In the lines of code that have been written since `before`."""
    paths = changed(before, after) if rules else []
    return sorted(
        {
            Breach(Place(path, line), rule, what)
            for path in paths
            if project.is_code(path) and path.endswith(".py") and path in after
            for new in [new_lines(as_source(before.get(path, "")), as_source(after[path]))]
            for rule in rules
            for line, what in RULES[rule](ast.Module(statements(after[path]), []))
            if line in new
        }
    )


class Offence(NamedTuple):
    """A breach, known by what stays the same when lines are added above it."""

    rule: str
    path: str
    function: str
    text: str  # Of its line.

    def continues(self, old: "Offence") -> bool:
        """Is it the old one, edited in its function or moved to another?"""
        return self.rule == old.rule and (self.function == old.function or self.text == old.text)


class BreachCounter:
    """Counts each breach in a history once, though it is edited, moved, undone or brought back."""

    def __init__(self) -> None:
        self._standing: dict[tuple[str, Sequence[str]], Counter[Offence]] = {}  # By path and rules.
        self._seen: Counter[Offence] = Counter()

    def count(self, rules: Sequence[str], before: Tree, after: Tree, code: Sequence[str]) -> int:
        """How many are new in a commit that changed these files of code."""
        was: Counter[Offence] = Counter()
        now: Counter[Offence] = Counter()
        for path in (path for path in code if rules and path.endswith(".py")):
            if (path, rules) not in self._standing:
                self._standing[path, rules] = _offences(rules, before, path) or Counter()
            if (found := _offences(rules, after, path)) is not None:
                was += self._standing[path, rules]
                now += found
                self._standing[path, rules] = found
        self._seen |= was
        new, gone = list((now - self._seen).elements()), (was - now).elements()
        self._seen |= now
        for old in gone:
            if successor := next((each for each in new if each.continues(old)), None):
                new.remove(successor)
        return len(new)


def _offences(rules: Sequence[str], tree: Tree, path: str) -> Counter[Offence] | None:
    """None if the file is not Python, as in the middle of an edit, or is nested too deeply."""
    source = as_source(tree.get(path, ""))
    if not (module := parsed(source)):
        return None
    lines = source.split("\n")
    functions = {  # An inner function comes later in the walk, and so wins.
        line: node.name
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for line in range(node.lineno, (node.end_lineno or 0) + 1)
    }
    try:
        found = [(rule, line) for rule in rules for line, _ in set(RULES[rule](module))]
    except RecursionError:
        return None
    return Counter(
        Offence(rule, path, functions.get(line, ""), lines[line - 1].strip())
        for rule, line in found
    )


def _loops(module: ast.Module) -> Finds:
    """A comprehension is no loop: it changes nothing as it goes."""
    for node in ast.walk(module):
        if isinstance(node, ast.For | ast.AsyncFor | ast.While):
            yield node.lineno, "a loop"


def _ifs(module: ast.Module) -> Finds:
    for node in ast.walk(module):
        match node:
            case (
                ast.If(test=test) | ast.IfExp(test=test) | ast.match_case(guard=ast.expr() as test)
            ):
                yield test.lineno, "an if"
            case ast.comprehension(ifs=tests):
                yield from ((test.lineno, "an if") for test in tests)


def _impurities(module: ast.Module) -> Finds:
    """A function may change what it has made, and nothing else."""
    imports = {
        (each.asname or each.name).partition(".")[0]
        for node in ast.walk(module)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for each in node.names
    }
    for function in _outermost_functions(module):
        nodes = [node for node in ast.walk(function) if isinstance(node, ast.expr | ast.stmt)]
        grown = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        names = (node for node in nodes if isinstance(node, ast.Name) and node not in grown)
        made = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        own = made | ({"self"} if getattr(function, "name", "").endswith("init__") else set())
        yield from ((n.lineno, what) for n in nodes if (what := _effect(n, own, imports)))


def _outermost_functions(node: ast.AST) -> Iterator[ast.AST]:
    for child in ast.iter_child_nodes(node):
        is_function = isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
        yield from [child] if is_function else _outermost_functions(child)


def _effect(node: ast.AST, own: set[str], imports: set[str]) -> str | None:
    match node:
        case ast.Global(names=[name, *_]) | ast.Nonlocal(names=[name, *_]):
            return f"a change to {name}"
        case ast.Call(func=ast.Name(id=name)) if name in EFFECTS:
            return f"a call of {name}"
        case ast.Attribute(value=ast.Name(id="sys"), attr="stdin" | "stdout" | "stderr" as stream):
            return f"a use of sys.{stream}"
        case (
            ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store() | ast.Del())
        ):
            owner = _owner(node)
            return f"a change to {owner}" if owner and owner not in own else None
        case ast.Call(func=ast.Attribute(attr=method) as called) if method in CHANGERS:
            owner = _owner(called)
            return f"a change to {owner}" if owner and owner not in own | imports else None
    return None


def _owner(node: ast.AST) -> str | None:
    """The `table` of `table.rows[0]`."""
    if isinstance(node, ast.Subscript | ast.Attribute):
        return _owner(node.value)
    return node.id if isinstance(node, ast.Name) else None


RULES: Mapping[str, Callable[[ast.Module], Finds]] = {
    "pure": _impurities,
    "no-loops": _loops,
    "no-ifs": _ifs,
}
