"""The runs with no mutant in them. They must be green, repeatable, and about this very code."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from toolz import concat

from kata.dojo.core.errors import UsageError
from kata.dojo.core.runner import Mutating, Options, Runner, Tracing
from kata.dojo.core.verdict import ANY_CODE, UNKNOWN, Attempt, Coverage, Run, Trouble, coverage_of
from kata.dojo.mutation.cache import ResultCache, digest, is_function
from kata.dojo.mutation.target import Target

BROKEN = "raise ImportError('kata mutate checks that the tests meet this copy of the code')"

RUNS_ALONE = 3  # To tell a suite that needs to run alone from one that is flaky.


class Baseline(NamedTuple):
    """The first coverage in each list is that of the imports."""

    forward: Sequence[Coverage]
    backward: Sequence[Coverage]  # Empty if the tests need their order.
    clash: str  # Why two runs of the tests cannot go on at once, if they cannot.
    is_offline: bool  # They pass with no network at all.
    has_end_hooks: bool  # A plugin may fail a session at its end.


class Flaky(UsageError):
    """The same tests on the same code gave two answers."""


def flaky(run: Run, is_alone: bool = True) -> Flaky:
    test = (*run.red, run.where or "the suite")[0]
    cause = "is flaky" if is_alone else "is flaky, or cannot run beside itself"
    way_out = "Mend it or deselect it" if is_alone else "Try --jobs 1, or deselect it"
    return Flaky(f"{test} {cause}: it passed and failed on the same code. {way_out}.")


def start_traced_runs(target: Target, runner: Runner) -> Iterator[Run]:
    """The traced runs, forward and backward. A pool starts them at once, and this does not wait."""
    forward = _tracing(target)
    return _at_once(target, runner, forward, forward._replace(is_backward=True, is_offline=True))


def _tracing(target: Target) -> Tracing:
    return Tracing(list(target.sources), is_collected_first=target.is_large)


def _at_once(target: Target, runner: Runner, *kinds: Tracing) -> Iterator[Run]:
    return runner.map(lambda run, kind: run(target.tree, target.options._replace(kind=kind)), kinds)


def baseline(
    target: Target,
    runner: Runner,
    cache: ResultCache,
    is_installed: Callable[[], bool],
    begun: Iterator[Run] | None = None,
) -> Baseline:
    """`begun` is what `start_traced_runs` gave, if it has been called."""
    given = digest(list(target.sources))
    if not begun and (known := cache.recall("baseline", given)):
        forward, backward = (list(map(coverage_of, each)) for each in known[:2])
        return Baseline(forward, backward, *known[2:])
    found = _measured(target, runner, *(begun or start_traced_runs(target, runner)))
    _require_the_copy_to_run(target, found.forward)
    strays = [each.test for each in found.forward if each.test and each.has_stray_python]
    if strays and is_installed():
        _require_children_to_meet_the_copy(target, runner, strays)
    used = concat(each.used for each in (*found.forward, *found.backward))
    cache.keep("baseline", given, found, {ANY_CODE, *(use for use in used if not is_function(use))})
    return found


def _measured(target: Target, runner: Runner, forward: Run, backward: Run) -> Baseline:
    def alone(kind: Tracing) -> Run:
        return next(_at_once(target, runner, kind))

    tracing, clash = _tracing(target), _shared_by(forward, backward)
    if not forward.green:
        tracing, second_try = _green_somehow(target, tracing, alone)
        clash = clash or (_fails_beside_another(forward) if tracing == _tracing(target) else "")
        forward = second_try
    is_offline = backward.green and {*backward.passed} == {*forward.passed}
    starts_programs = any(UNKNOWN in each.used for each in forward.coverage)
    if starts_programs or clash or not is_offline:  # Then it may not bear a second run beside it.
        pair = list(_at_once(target, runner, tracing, tracing._replace(is_offline=is_offline)))
        if red := next((run for run in pair if not run.green), None):
            clash = clash or _fails_beside_another(red)
        if clash:
            for _ in range(RUNS_ALONE):
                if not (forward := alone(tracing)).green:
                    raise flaky(forward)
    if not is_offline:
        offline = alone(tracing._replace(is_offline=True))
        is_offline = offline.green and {*offline.passed} == {*forward.passed}
        backward = backward if is_offline else alone(tracing._replace(is_backward=True))
    backward_coverage = backward.coverage if backward.green else ()
    return Baseline(forward.coverage, backward_coverage, clash, is_offline, forward.has_end_hooks)


def _green_somehow(
    target: Target, usual: Tracing, alone: Callable[[Tracing], Run]
) -> tuple[Tracing, Run]:
    """Alone and with a fresh import; failing that, with no instrumentation either."""
    imported = usual._replace(is_collected_first=False)
    for kind in imported, imported._replace(is_instrumented=False):
        if (run := alone(kind)).green:
            return kind, run
    raise UsageError(f"{target.name} {_not_green(target, run)}")


def _fails_beside_another(run: Run) -> str:
    return f"{(*run.red, run.where)[0]} fails beside another run"


def _shared_by(*runs: Run) -> str:
    """Something outside their copies that these runs all used."""
    touched = [set(concat(each.shared for each in run.coverage)) for run in runs]
    return next((f"the tests share {each}" for each in sorted(set.intersection(*touched))), "")


def _require_the_copy_to_run(target: Target, coverage: Sequence[Coverage]) -> None:
    """Refuse if the tests run a file's twin, and never the file."""
    used = set(concat(each.used for each in coverage))
    run, others = dict(filter(is_function, used)), dict(used).keys() - target.sources.keys()
    unrun = {
        path: text for path, text in target.sources.items() if text.strip() and path not in run
    }
    for path, text in unrun.items():
        for other in others:
            is_alike = posixpath.basename(other) == posixpath.basename(path)
            is_original = other == f"{target.project.folder}/{path}"
            if is_original or (is_alike and target.tree.get(other) == text):
                raise UsageError(
                    f"the tests run {other} in place of the copy of {path}, so they would meet no "
                    "mutant. Have them find the code by a path from their own file, or by import."
                )


def _require_children_to_meet_the_copy(target: Target, runner: Runner, tests: list[str]) -> None:
    """A Python that is not told of the copy must still fail when the copy's files are broken."""
    broken = {**target.tree, **dict.fromkeys(target.sources, BROKEN)}
    kind = Mutating(target.tree, is_collected_first=True)
    for test in tests:
        if runner.run(broken, Options(target.project, kind, only=[test])).is_passing:
            raise UsageError(
                f"{test} starts a Python without PYTHONPATH, which would import the installed "
                "code and never a mutant. Pass the variable on, with no -I or -E, or deselect "
                "the test."
            )


def _stopped(test: str, attempt: Attempt) -> str:
    if attempt.kind != "write":
        return f"cannot be judged: {test} tries to {attempt} in some runs, and not in others."
    return (
        f"cannot be judged: {test} writes to {attempt.what}, outside its copy of the "
        "project. A mutant could do harm there, so none was run. Have the test use tmp_path. Or "
        "allow that path, or its folder, with this line in kata.toml: "
        f"writable = [{json.dumps(attempt.what, ensure_ascii=False)}]"
    )


def _not_green(target: Target, run: Run) -> str:
    for failure in run.failures:
        if failure.refused:
            return _stopped(failure.test, failure.refused)
    if run.attempts and run.trouble in (Trouble.DIED, Trouble.OBJECTION):
        return _stopped("the suite", run.attempts[-1])
    if run.trouble is Trouble.NO_TESTS:
        return "has no test that runs, so nothing could kill a mutant. Write a test first."
    if run.trouble is Trouble.TIME:
        return f"cannot be judged: {run.summary}. If the tests are slow, raise KATA_TIME_LIMIT."
    if plugins := re.search("Missing required plugins: (.*)", run.output):
        return _lacks(target, plugins[1].strip())
    if not run.failures:
        said = run.output.strip() if run.trouble in (Trouble.DIED, Trouble.OBJECTION) else ""
        return f"cannot be judged: {run.summary}." + (f" Its output:\n{said}" if said else "")
    failure = run.failures[0]
    cause = failure.gist + (f", at {failure.place}" if failure.place else "")
    if failure.error == "ModuleNotFoundError" and not failure.missing:
        return _lacks(target, cause)
    what = "cannot be loaded" if run.trouble else "fails"
    return f"is not green: {failure.test} {what} ({cause}). Get to green, then mutate."


def _lacks(target: Target, what: str) -> str:
    python = target.project.python or "kata-dojo's own Python"
    why = f" ({target.why_python})" if target.why_python else ""
    return (
        f"lacks a dependency ({what}). The tests ran in {python}{why}. "
        "Install it there, or name another Python with --python."
    )
