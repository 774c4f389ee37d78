"""Candidates: what they are, how they are run, and how one is written as a test.

All runs go through `Evaluator`. It puts a probe, a pytest plugin, into a run of the tree.
"""

import ast
import re
import textwrap
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple

from kata.dojo.core.finding import what_went_wrong
from kata.dojo.core.options import Limits, Options, Probe, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place, Trouble
from kata.dojo.search.source import needed, used

HOLE = "\0"

Slot = tuple[str, int | str]  # A function, and the position or the name of one of its arguments.


class Name(str):
    """An input that the test writes as a name, such as PART_2, and not as a literal."""

    def __repr__(self) -> str:
        return str(self)


class Check(Enum):
    """What a test checks about a result."""

    VALUE = auto()
    TRUTH = auto()
    RELATION = auto()  # `a in b`, or `f(a) == g(b)`. Only an answer that a test has seen counts.
    EXCEPTION = auto()

    @property
    def is_boolean(self) -> bool:
        return self in (Check.TRUTH, Check.RELATION)


class Template(NamedTuple):
    """The code of an assertion, with a hole for each input: `fare(_, age=_)`."""

    path: str  # The test file that it comes from.
    preamble: str  # That file without its tests.
    code: str  # Any statements, and then an expression on the last line.
    check: Check
    slots: tuple[Slot, ...] = ()  # One for each hole.
    is_inner: bool = False  # A call that the code made, and no test.


class Candidate(NamedTuple):
    """A template, and an input for each of its holes."""

    template: Template
    inputs: Sequence[Any] = ()
    is_odd: bool = False  # An input has a type that no test gave in its slot.

    @property
    def text(self) -> str:
        """
        >>> template = Template("", "", f"solve({HOLE}, {HOLE})", Check.VALUE)
        >>> Candidate(template, ["K", Name("UP")]).text
        "solve('K', UP)"
        """
        first, *rest = self.template.code.split(HOLE)
        return first + "".join(
            f"{each!r}{after}" for each, after in zip(self.inputs, rest, strict=True)
        )

    @property
    def key(self) -> tuple[Template, str]:
        """Two candidates with the same key are the same."""
        return self.template, self.text


class ResultKind(StrEnum):
    """How the evaluation of a candidate ended."""

    VALUE = "value"
    REJECTED = "rejected"  # The project's own code said `raise`.
    CRASH = "crash"  # Any other exception.
    EFFECT = "effect"  # It was stopped before it used a file, a program or the network.
    NONE = "none"  # It hung, died, ran out of memory, or gave a value that a test cannot write.


class Result(NamedTuple):
    """What one version of the code did with a candidate."""

    kind: str = ResultKind.NONE
    text: str = ""  # The value, or the exception's class, as a test would write it.
    view: str = "{}"  # How a test makes the value comparable, such as "list({})".
    message: str = ""
    reached: tuple[Place, ...] = ()  # The lines that it ran, among the traced ones.

    @property
    def is_raised(self) -> bool:
        return self.kind in (ResultKind.REJECTED, ResultKind.CRASH)


Evaluated = Sequence[tuple[Candidate, Result]]
Groups = list[list[Candidate]]  # One template's candidates, grouped by behaviour.


def templates_with(kind: ResultKind, evaluated: Evaluated) -> set[Template]:
    return {candidate.template for candidate, result in evaluated if result.kind == kind}


def without(templates: Set[Template], evaluated: Evaluated) -> Evaluated:
    return [pair for pair in evaluated if pair[0].template not in templates]


class Claim(NamedTuple):
    """A candidate with the oracle's result, written as the body of a test."""

    candidate: Candidate
    body: str
    is_a_crash: bool = False  # It expects an exception that the code did not raise on purpose.


# Running candidates


MOST_RUNS = 4  # For one batch of candidates, if the process keeps ending early.
SECONDS = 30  # For one run.
LONGEST_QUOTE = 200
KATA_MEGABYTES, PROJECT_MEGABYTES = 200, 2048

Script = tuple[Template, str, str]  # Whose preamble to use, some statements, and an expression.


class Span(NamedTuple):
    path: str
    first: int
    last: int

    def contains(self, place: Place) -> bool:
        return place.path == self.path and self.first <= place.line <= self.last


@dataclass
class Evaluator:
    """Makes every run of one search, and remembers the first that did not finish."""

    run: Runs
    options: Options
    by_name: Sequence[Slot] = ()  # Where tests write a constant by its name.
    failure: str = ""

    def fail(self, why: str) -> None:
        self.failure = self.failure or why

    def listen(self, tree: Tree, arguments: Mapping[str, object]) -> Sequence[Any]:
        """Run the tests with the listening probe. It must not change which of them fail."""
        probe = Probe("listening", {**arguments, "by_name": self.by_name})
        run = self.run(tree, self.options._replace(kind=probe))
        is_disturbed = run.failed and run.failed != self.run(tree, self.options).failed
        if is_disturbed or not run.is_complete:
            self.fail(what_went_wrong(run))
        return run.probed

    def evaluate(
        self, tree: Tree, candidates: Sequence[Candidate], traced: Sequence[Span] = ()
    ) -> Evaluated:
        """Each candidate with its result on this tree, and which of the traced lines it ran."""
        results = self._run_all(tree, list(map(_script, candidates)), traced)
        return list(zip(candidates, results, strict=True))

    def check(self, tree: Tree, claims: Sequence[Claim]) -> list[tuple[Claim, Result]]:
        """Run each claim's body. A claim that is false on this tree raises an exception."""
        scripts = [(claim.candidate.template, claim.body, "") for claim in claims]
        return list(zip(claims, self._run_all(tree, scripts, ()), strict=True))

    def check_the_suspect(self, tree: Tree, claims: Sequence[Claim]) -> list[tuple[Claim, Result]]:
        """The oracle had a result for each claim. Where the suspect has none, a bug may hide."""
        checked = self.check(tree, claims)
        if lost := next((claim for claim, got in checked if got.kind == ResultKind.NONE), None):
            self.fail(
                f"the code gave no result within the limits for {_quoted(lost.candidate.text)}"
            )
        return checked

    def require_a_result(self, seeds: Evaluated) -> None:
        """The tests' own inputs do have results. If a file gave none, the probe did not work."""
        working = {seed.template.path for seed, result in seeds if result.kind != ResultKind.NONE}
        if broken := {seed.template.path for seed, _ in seeds} - working:
            self.fail(f"no assertion of {min(broken)} could be run outside its test")

    def _run_all(
        self, tree: Tree, scripts: Sequence[Script], traced: Sequence[Span]
    ) -> list[Result]:
        """If a script ends the process, go on without the other scripts of its template."""
        results: dict[int, Result] = {}
        waiting = list(range(len(scripts)))
        for _ in range(MOST_RUNS):
            got = self._run_once(tree, [scripts[at] for at in waiting], traced) if waiting else []
            results.update(zip(waiting, got, strict=False))
            left = waiting[len(got) :]
            waiting = [at for at in left if scripts[at][0] != scripts[left[0]][0]]
        return [results.get(at, Result()) for at in range(len(scripts))]

    def _run_once(
        self, tree: Tree, scripts: Sequence[Script], traced: Sequence[Span]
    ) -> list[Result]:
        """One run. It gives results up to the script at which it stopped."""
        distinct = dict.fromkeys(template for template, _, _ in scripts)
        templates = {template: index for index, template in enumerate(distinct)}
        arguments = {
            "templates": [(template.path, template.preamble) for template in templates],
            "candidates": [(templates[template], *code) for template, *code in scripts],
            "by_name": self.by_name,
            "traced": traced,
        }
        project = self.options.project
        limits = Limits(SECONDS, KATA_MEGABYTES if project.is_kata else PROJECT_MEGABYTES)
        options = Options(project, Probe("evaluating", arguments), only=["no test"], limits=limits)
        run = self.run(tree, options)
        notes = run.probed
        if len(notes) < len(scripts):
            _, setup, expression = scripts[len(notes)]
            self.fail(f"{run.trouble or Trouble.DIED}, at {_quoted(f'{setup} {expression}')}")
        elif not run.is_complete:
            self.fail(what_went_wrong(run))
        return [
            Result(*fields)._replace(reached=tuple(map(Place._make, lines)))
            for fields, lines in notes
        ]


def _quoted(code: str) -> str:
    return f"`{textwrap.shorten(code, LONGEST_QUOTE)}`"


def _script(candidate: Candidate) -> Script:
    setup, _, expression = candidate.text.rpartition("\n")
    is_boolean = candidate.template.check.is_boolean
    return candidate.template, setup, f"bool({expression})" if is_boolean else expression


# Writing a candidate as a test


TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'""")
FLOAT = re.compile(r"-?\d+(\.\d+|(\.\d+)?e[-+]\d+)")
OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}


def claim_of(candidate: Candidate, result: Result, *, with_message: bool = False) -> Claim:
    """With `with_message`, a claim about an exception also checks its message."""
    *setup, last = candidate.text.split("\n")
    if result.is_raised:
        raises, body = (
            f"with pytest.raises({result.text})",
            [f"    {line}" for line in (*setup, last)],
        )
        if with_message:
            lines = [
                f"{raises} as raised:",
                *body,
                f"assert str(raised.value) == {result.message!r}",
            ]
        else:
            lines = [f"{raises}:", *body]
    elif candidate.template.check.is_boolean:
        lines = [*setup, f"assert {last}" if result.text == "True" else f"assert not ({last})"]
    else:
        lines = [*setup, f"assert ({result.view.format(last)}) {_comparison_with(result.text)}"]
    return Claim(candidate, "\n".join(lines))


def _comparison_with(value: str) -> str:
    if FLOAT.fullmatch(value):
        return f"== pytest.approx({value})"
    return "is None" if value == "None" else f"== {value}"


def file_of(claim: Claim, name: str) -> str:
    """A whole file with one test. It needs no other test file."""
    body = _Tidier().visit(ast.parse(claim.body))
    preamble = claim.candidate.template.preamble
    above = dict.fromkeys(needed(f"import pytest\n{preamble}", used([body])))
    imports = [each for each in above if each.startswith(("import ", "from "))]
    test = f"def {name}():\n{textwrap.indent(_double_quoted(ast.unparse(body)), '    ')}"
    blocks = ["\n".join(imports), *(each for each in above if each not in imports), test]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


@lru_cache(maxsize=256)
def preamble_size(template: Template) -> int:
    """About how many characters of the preamble a test of this template needs."""
    return len("".join(needed(template.preamble, {*re.findall(r"\w+", template.code)})))


def _double_quoted(source: str) -> str:
    """
    >>> print(_double_quoted('''f('a', "it's", 'say "b"')'''))
    f("a", "it's", 'say "b"')
    """
    return TEXT.sub(lambda text: text[0] if '"' in text[0] else f'"{text[0][1:-1]}"', source)


class _Tidier(ast.NodeTransformer):
    """Writes `not (a == b)` as `a != b`, and likewise for `is` and `in`."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        match node.test:
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [op], right)) if type(op) in OPPOSITES:
                return ast.Assert(ast.Compare(left, [OPPOSITES[type(op)]()], right))
        return node
