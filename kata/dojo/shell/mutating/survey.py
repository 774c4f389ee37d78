"""From a subject to its mutants, and to its report."""

import gc
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence

from kata.dojo.core.errors import Refusal, unknown
from kata.dojo.core.options import Runner
from kata.dojo.core.verdict import Run
from kata.dojo.mutation.baseline import Flaky, baseline, both_ways
from kata.dojo.mutation.excuses import excused
from kata.dojo.mutation.judging import Judge
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.result import Fate, Result
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.cache import Cache, result_cache
from kata.dojo.shell.mutating.installed import installed
from kata.dojo.shell.pythons import install_command

# Passes the results on as they come, told how many there will be and whose they are.
Watch = Callable[[Iterable[Result], int, str], Iterable[Result]]


class Interrupted(KeyboardInterrupt):
    def __init__(self, report: Report) -> None:
        self.report = report  # As far as it got.


def unwatched(results: Iterable[Result], _total: int, _name: str) -> Iterable[Result]:
    return results


def survey(subject: Subject, runners: Runner, watch: Watch = unwatched) -> Report:
    is_new = any(_shelf(*file).get(file[0]) is None for file in subject.sources.items())
    begun = both_ways(subject, runners) if is_new else None  # They run while the mutants are made.
    mutants = mutants_of(subject)
    results: dict[Mutant, Result] = {}
    notes: list[str] = []

    def report() -> Report:
        in_order = [results[mutant] for mutant in mutants if mutant in results]
        return Report(
            subject.name,
            subject.written,
            in_order,
            remaining=len(mutants) - len(results),
            notes=notes,
            is_of_changes=subject.focus.lines is not None,
        )

    coming = judged(subject, mutants, runners, notes.append, begun)
    try:
        for result in watch(coming, len(mutants), f"Mutating {subject.name}"):
            results[result.mutant] = result
    except KeyboardInterrupt:
        raise Interrupted(report()) from None
    return report()


def judged(
    subject: Subject,
    mutants: Sequence[Mutant],
    runner: Runner,
    tell: Callable[[str], object] = bool,
    begun: Iterator[Run] | None = None,
) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""

    def is_installed() -> bool:
        project = subject.project
        return bool(project.folder and installed(project, subject.sources, subject.tree))

    yield from (Result(each, Fate.EXCUSED, reason=each.excuse) for each in mutants if each.excuse)
    if waiting := [mutant for mutant in mutants if not mutant.excuse]:
        known = result_cache(subject)
        try:
            first = baseline(subject, runner, known, is_installed, begun)
            if first.clash:
                tell(f"One mutant at a time, since {first.clash}.")
            yield from Judge(subject, first, known, runner).results(waiting)
        except Flaky:
            known.forget()
            raise


def survey_steps(subjects: Sequence[Subject], runners: Runner, watch: Watch = unwatched) -> Report:
    """The last subject's report, with the figures of them all."""
    mutants_of(subjects[-1])  # A stale excuse is better refused before the long work than after.
    steps = []
    for subject in subjects:
        report = survey(subject, runners, watch)
        steps.append((subject.name, report.tally))
    return report._replace(steps=steps)


def mutants_of(subject: Subject) -> list[Mutant]:
    """In the order of the text, and with their excuses."""
    made = (each for file in subject.sources.items() for each in _made(*file))
    wanted = [mutant for mutant in made if subject.settings.allows(mutant, subject.tree)]
    _hold_some(subject, wanted)
    here = [each for each in subject.excuses if subject.focus.has_file(each.file)]
    return [
        mutant
        for mutant in excused(wanted, here, subject.tree)
        if subject.focus.has(mutant, subject.tree)
    ]


def _hold_some(subject: Subject, mutants: Sequence[Mutant]) -> None:
    """It is no error that nothing has changed. It is one to ask for what is not there."""
    if subject.focus.lines is not None:
        return
    if not (mutants or subject.may_be_empty):
        places = " or ".join(subject.focus.paths or subject.settings.roots) or "any folder"
        raise Refusal(
            f"{subject.name} has nothing to mutate in {places}. "
            "Name a file of code, or set source_paths under [tool.mutmut] in pyproject.toml."
        )
    for name in subject.focus.functions:
        if not any(mutant.is_in(name) for mutant in mutants):
            raise unknown("function with a mutant called", name, {m.function for m in mutants})


def _shelf(path: str, source: str) -> Cache:
    return Cache("mutants", path, source)


def _made(path: str, source: str) -> list[Mutant]:
    known = _shelf(path, source)
    if known.get(path) is None:
        gc.disable()  # Libcst makes a host of objects and no garbage.
        try:
            known.put(path, _generate(path, source))
        finally:
            gc.enable()
    return [Mutant(*fields) for fields in known.get(path)]


def _generate(path: str, source: str) -> list[Mutant]:
    try:
        from kata.dojo.mutation.generate import generate
    except ImportError as error:
        raise Refusal(
            f"making mutants needs mutmut 3.10 and libcst, and here: {error}. "
            f"Install them with: {install_command(sys.executable, 'mutmut==3.10.*')}"
        ) from None
    latest = Cache("latest mutants", path)
    was, had = latest.get(path) or ("", [])
    made = generate(path, source, was, [Mutant(*fields) for fields in had])
    latest.clear()
    latest.put(path, (source, made))
    return made
