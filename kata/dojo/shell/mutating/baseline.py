"""The runs with no mutant in them. They must be green, steady, and about this very code."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolz import concat

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import Options
from kata.dojo.core.verdict import ANY_CODE, ANYTHING, Footprint, Run, footprint_of
from kata.dojo.mutation.doubts import hold_loaded, not_green, shared_by, strays, unsteady
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.cache import digest
from kata.dojo.shell.mutating.installed import installed
from kata.dojo.shell.mutating.memory import Memory
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

BROKEN = "raise ImportError('kata mutate checks that the tests meet this copy of the code')"


class Baseline(NamedTuple):
    forward: Sequence[Footprint]
    backward: Sequence[Footprint]  # Empty if the tests need their order.
    clash: str  # Why they cannot run beside themselves, if they cannot.


def both_ways(subject: Subject, runners: Runner | Pool) -> Iterator[Run]:
    """The traced runs, forward and backward. A pool starts them at once, and this does not wait."""
    options = _tracing(subject)
    return _at_once(subject, runners, options, options._replace(backward=True))


def _tracing(subject: Subject) -> Options:
    base = subject.tree if subject.is_large else None
    return subject.options._replace(traced=list(subject.sources), wired=True, base=base)


def _at_once(subject: Subject, runners: Runner | Pool, *options: Options) -> Iterator[Run]:
    return runners.map(lambda runner, each: runner.run(subject.tree, each), options)


def baseline(
    subject: Subject, runners: Runner | Pool, memory: Memory, begun: Iterator[Run] | None
) -> Baseline:
    """`begun` is what `both_ways` gave, if it has been called."""
    given = digest(list(subject.sources))
    if not begun and (known := memory.recall("baseline", given)):
        forward, backward = (list(map(footprint_of, each)) for each in known[:2])
        return Baseline(forward, backward, known[2])
    found = _measured(subject, runners, *(begun or both_ways(subject, runners)))
    hold_loaded(subject, found.forward)
    _hold_met(subject, runners, strays(found.forward))
    read = {use for use in concat(each.used for each in found.forward) if not use[1]}
    memory.keep("baseline", given, found, {*read, ANY_CODE})
    return found


def _measured(subject: Subject, runners: Runner | Pool, forward: Run, backward: Run) -> Baseline:
    def at_once(*options: Options) -> list[Run]:
        return list(_at_once(subject, runners, *options))

    options, clash = _tracing(subject), shared_by(forward, backward)
    is_blind = any(ANYTHING in each.used for each in forward.footprints)
    if forward.green and backward.green and not is_blind:
        return Baseline(forward.footprints, backward.footprints, clash)
    if not forward.green:  # Try it alone: by the whole road, and then with no wires either.
        whole = options._replace(base=None)
        for options in whole, whole._replace(wired=False):
            if (alone := at_once(options)[0]).green:
                break
        else:
            raise Refusal(f"{subject.name} {not_green(subject, alone)}")
        forward = forward if options == _tracing(subject) else alone
    if red := next((run for run in (forward, *at_once(options, options)) if not run.green), None):
        clash = clash or f"{(*red.red, red.where)[0]} fails beside another run"
        for _ in range(3):
            if not (forward := at_once(options)[0]).green:
                raise unsteady(forward)
    footprints = backward.footprints if backward.green else ()
    return Baseline(forward.footprints, footprints, clash)


def _hold_met(subject: Subject, runners: Runner | Pool, tests: Sequence[str]) -> None:
    """A Python that is not told of the copy must still fail when the copy's files are broken."""
    if (
        tests
        and subject.project.folder
        and installed(subject.project, subject.sources, subject.tree)
    ):
        broken = {**subject.tree, **dict.fromkeys(subject.sources, BROKEN)}
        run = runners.run(broken, Options(subject.project, only=tests, base=subject.tree))
        if unmet := [test for test in tests if test not in run.failed]:
            raise Refusal(
                f"{unmet[0]} starts a Python without PYTHONPATH, which would import the "
                "installed code and never a mutant. Pass the variable on, with no -I or -E, or "
                "deselect the test."
            )
