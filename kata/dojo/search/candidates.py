"""Candidates: what they are, and how they are run.

All runs go through `Evaluator`. It puts a probe, a pytest plugin, into a run of the tree.
"""

import posixpath
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache
from typing import Any, NamedTuple
from zlib import crc32

from kata.dojo.core.finding import what_went_wrong
from kata.dojo.core.runner import Limits, Options, Probe, Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Place, Trouble
from kata.dojo.search.source import synchronous, with_body

HOLE = "\0"

Slot = tuple[str, int | str]  # A function, and the position or the name of one of its arguments.


class Name(str):
    """An input that the test writes as a name, such as PART_2, and not as a literal."""

    def __repr__(self) -> str:
        return str(self)


class CheckKind(Enum):
    """What a test checks about a result."""

    VALUE = auto()
    TRUTH = auto()
    RELATION = auto()  # `a in b`, or `f(a) == g(b)`. Only an answer that a test has seen counts.
    EXCEPTION = auto()

    @property
    def is_boolean(self) -> bool:
        return self in (CheckKind.TRUTH, CheckKind.RELATION)


class Template(NamedTuple):
    """The code of an assertion, with a hole for each input: `fare(_, age=_)`."""

    path: str  # The test file that it comes from.
    preamble: str  # That file without its tests.
    code: str  # Any statements, and then an expression on the last line.
    check: CheckKind
    slots: tuple[Slot, ...] = ()  # One for each hole.
    is_inner: bool = False  # A call that the code made, and no test.
    host: str = ""  # If the code needs a test around it: its class, marks, fixtures and `with`s.


class Candidate(NamedTuple):
    """A template, and an input for each of its holes."""

    template: Template
    inputs: Sequence[Any] = ()
    is_odd: bool = False  # An input has a type that no test gave in its slot.

    @property
    def text(self) -> str:
        """
        >>> template = Template("", "", f"solve({HOLE}, {HOLE})", CheckKind.VALUE)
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


class Detail(NamedTuple):
    """Something else that a test could check, such as an attribute or a fixture's state."""

    expression: str  # In it, `{}` stands for the result or the exception.
    text: str


class Evaluation(NamedTuple):
    """What one version of the code did with a candidate."""

    kind: str = ResultKind.NONE
    text: str = ""  # The value, or the exception's class, as a test would write it.
    view: str = "{}"  # How a test makes the value comparable, such as "list({})".
    imports: str = ""  # The statement that `text` needs, if the preamble lacks it.
    details: tuple[Detail, ...] = ()  # If they were asked for.
    reached: tuple[Place, ...] = ()  # The lines that it ran, among the traced ones.

    @property
    def is_raised(self) -> bool:
        return self.kind in (ResultKind.REJECTED, ResultKind.CRASH)


Evaluated = Sequence[tuple[Candidate, Evaluation]]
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
    novelty: int = 0  # How many inputs are new. With the tests' own, a test is easier to read.
    outcome: str = ""  # What it expects, in words: "is 9".
    parts: Callable[[], Iterable["Claim"]] = tuple  # If it checks many things: a claim for each.


# Running candidates


MOST_RUNS = 4  # For one batch of candidates, if the process keeps ending early.
SECONDS = 30  # For one run.
LONGEST_QUOTE = 200
KATA_MEGABYTES, PROJECT_MEGABYTES = 200, 2048
HOST_BODY = "evaluate_the_candidate(globals(), locals())"  # The probe supplies this function.

Snippet = tuple[Template, str, str]  # Whose preamble to use, some statements, and an expression.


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
    wants_details: bool = False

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
        results = self._run_all(tree, list(map(_snippet, candidates)), traced)
        return list(zip(candidates, results, strict=True))

    def check(self, tree: Tree, claims: Sequence[Claim]) -> list[tuple[Claim, Evaluation]]:
        """Run each claim's body. A claim that is false on this tree raises an exception."""
        snippets = [(claim.candidate.template, claim.body, "") for claim in claims]
        return list(zip(claims, self._run_all(tree, snippets, ()), strict=True))

    def check_the_suspect(
        self, tree: Tree, claims: Sequence[Claim]
    ) -> list[tuple[Claim, Evaluation]]:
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
        self, tree: Tree, snippets: Sequence[Snippet], traced: Sequence[Span]
    ) -> list[Evaluation]:
        """If a snippet ends the process, go on without the other snippets of its template."""
        results: dict[int, Evaluation] = {}
        waiting = list(range(len(snippets)))
        for _ in range(MOST_RUNS):
            got = self._run_once(tree, [snippets[at] for at in waiting], traced) if waiting else []
            results.update(zip(waiting, got, strict=False))
            left = waiting[len(got) :]
            waiting = [at for at in left if snippets[at][0] != snippets[left[0]][0]]
        return [results.get(at, Evaluation()) for at in range(len(snippets))]

    def _run_once(
        self, tree: Tree, snippets: Sequence[Snippet], traced: Sequence[Span]
    ) -> list[Evaluation]:
        """One run. It gives results up to the snippet at which it stopped."""
        distinct = dict.fromkeys(template for template, _, _ in snippets)
        templates = {template: index for index, template in enumerate(distinct)}
        hosts = _host_files(templates)
        arguments = {
            "templates": [(each.path, each.preamble, hosts.get(each)) for each in templates],
            "candidates": [(templates[template], *code) for template, *code in snippets],
            "by_name": self.by_name,
            "traced": traced,
            "wants_details": self.wants_details,
        }
        project = self.options.project
        limits = Limits(SECONDS, KATA_MEGABYTES if project.is_kata else PROJECT_MEGABYTES)
        options = Options(project, Probe("evaluating", arguments), only=["no test"], limits=limits)
        files = {path: _host_source(each.preamble, each.host) for each, path in hosts.items()}
        run = self.run({**tree, **files}, options)
        notes = run.probed
        if len(notes) < len(snippets):
            _, setup, expression = snippets[len(notes)]
            self.fail(f"{run.trouble or Trouble.DIED}, at {_quoted(f'{setup} {expression}')}")
        elif not run.is_complete:
            self.fail(what_went_wrong(run))
        return [
            Evaluation(*fields)._replace(
                details=tuple(map(Detail._make, details)), reached=tuple(map(Place._make, lines))
            )
            for fields, details, lines in notes
        ]


def _host_files(templates: Iterable[Template]) -> dict[Template, str]:
    """A path for each host, beside its test, so that it finds the same fixtures."""

    def path(template: Template) -> str:
        number = crc32(ascii((template.path, template.preamble, template.host)).encode())
        return posixpath.join(posixpath.dirname(template.path), f"test_host_{number}.py")

    return {template: path(template) for template in templates if template.host}


@lru_cache(maxsize=256)
def _host_source(preamble: str, host: str) -> str:
    return f"{preamble}\nimport asyncio, pytest\n{with_body(host, HOST_BODY)}\n"


def _quoted(code: str) -> str:
    return f"`{textwrap.shorten(code, LONGEST_QUOTE)}`"


def _snippet(candidate: Candidate) -> Snippet:
    setup, _, expression = synchronous(candidate.text).rpartition("\n")
    is_boolean = candidate.template.check.is_boolean
    return candidate.template, setup, f"bool({expression})" if is_boolean else expression
