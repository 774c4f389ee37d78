"""A suite as partner: its tests are all there, and `next` reveals them in the order written."""

from collections.abc import Sequence

from kata.dojo.core.moves import NOTE, Kind, sentence
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.testid import TestId, file_of, name_in_file, without_case
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.core.written_tests import written_tests
from kata.dojo.practice import turns
from kata.dojo.practice.events import News, NotRun, Revealed, StillParked
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Commit, Outcome, Situation, including_the_work


def all_tests(tree: Tree, project: Project, collected: Sequence[TestId]) -> tuple[str, ...]:
    """Read from the source, since an exercise's tests often cannot be loaded at first.

    `collected` adds what only pytest knows: inherited tests, and those with other names.
    """
    files = {path: text for path, text in tree.items() if project.collects(path)}
    tests = written_tests(files, project).values()
    written = [test.id for test in tests if test.name.startswith("test") and not test.is_inherited]
    found = (without_case(test) for test in collected if name_in_file(test))
    return tuple(dict.fromkeys([*written, *found]))


def reveal(situation: Situation, run: Runs) -> Outcome:
    hidden, present = situation.state.hidden, run(situation.work)
    if not present.is_passing:
        return Outcome([present, News.GET_TO_GREEN], yes=False)
    given = {test for entry in situation.history for test in entry.tests("Revealed")}
    if parked := [
        test for test in situation.change(present).parked() if without_case(test) in given
    ]:
        return Outcome([present, StillParked(parked[0])], yes=False)
    if not hidden:
        skipped = _skipped(present)
        return Outcome(
            [present, NotRun(skipped) if skipped else News.ALL_REVEALED], yes=not skipped
        )
    trial = run(situation.work, Options(fail_fast=True, only=hidden, hidden=()))
    count = min(_up_to_the_first_failure(hidden, trial), _up_to_the_first_skip(hidden, trial))
    shown, left = hidden[:count], hidden[count:]
    verdict = run(situation.work, Options(hidden=left))
    state = situation.state._replace(hidden=left)
    state = state if verdict.is_passing else turns.after_red(state, situation.now)
    passed = {without_case(test) for test in verdict.passed} & {*shown}
    kind = (Kind.PIN if passed else NOTE) if verdict.is_passing else Kind.RED
    entry = Entry(kind, sentence(shown[-1])).settled(verdict).naming(Revealed=shown[-1:])
    commit = Commit(including_the_work(entry, situation, present, run), state)
    revealed = Revealed(shown, len(left), len(passed - {shown[-1]}))
    return Outcome([revealed, verdict, _advice(verdict, shown[-1], left)], commit)


def _advice(verdict: Run, last: TestId, left: Sequence[TestId]) -> News | NotRun:
    if not verdict.is_passing:
        return News.MAKE_IT_PASS
    if left:
        return News.NEXT_GOES_ON if last in map(without_case, verdict.passed) else NotRun([last])
    return NotRun(_skipped(verdict)) if verdict.skipped else News.ALL_REVEALED


def _skipped(run: Run) -> list[str]:
    return list(dict.fromkeys(map(without_case, run.skipped)))


def _up_to_the_first_skip(hidden: Sequence[TestId], trial: Run) -> int:
    """A whole file may be skipped too."""
    skipped = {*_skipped(trial)} - {without_case(test) for test in trial.passed}
    places = (at for at, test in enumerate(hidden, 1) if {test, file_of(test)} & skipped)
    return next(places, len(hidden))


def _up_to_the_first_failure(hidden: Sequence[TestId], trial: Run) -> int:
    """If a file does not load, the failure is that of its first hidden test."""
    if trial.is_passing:
        return len(hidden)
    culprit = without_case([*trial.red, trial.where][0])
    places = (at for at, test in enumerate(hidden, 1) if culprit in (test, file_of(test)))
    return next(places, 1)
