"""A mutation run: make the mutants, and judge them."""

import gc
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.runner import Runner
from kata.dojo.core.verdict import Run
from kata.dojo.mutation.baseline import Flaky, baseline, start_traced_runs
from kata.dojo.mutation.excuses import excused
from kata.dojo.mutation.judging import Judge
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Report, Result, Status
from kata.dojo.mutation.target import Target
from kata.dojo.shell.cache import Cache, result_cache
from kata.dojo.shell.pythons import install_command, installed

# Given the results, their number and a label, it passes each result on as it comes.
ShowProgress = Callable[[Iterable[Result], int, str], Iterable[Result]]


class Interrupted(KeyboardInterrupt):
    def __init__(self, report: Report) -> None:
        self.report = report  # As far as it got.


def no_progress(results: Iterable[Result], _total: int, _name: str) -> Iterable[Result]:
    return results


def run_mutation(
    target: Target, runner: Runner, show_progress: ShowProgress = no_progress
) -> Report:
    mutants: list[Mutant] = []
    noise: Counter[str] = Counter()
    results: dict[Mutant, Result] = {}
    notes: list[str] = []

    def report() -> Report:
        return Report(
            target.name,
            target.written,
            [results[mutant] for mutant in mutants if mutant in results],
            remaining=len(mutants) - len(results),
            notes=notes,
            left_alone=dict(noise.most_common()),
            is_of_changes=target.focus.lines is not None,
        )

    try:
        is_new = any(_cached_mutants(*file).get(file[0]) is None for file in target.sources.items())
        # The baseline's runs go on while the mutants are made.
        begun = start_traced_runs(target, runner) if is_new else None
        in_focus = _in_focus(target)
        noise.update(filter(None, (target.focus.noise_in(each, target.tree) for each in in_focus)))
        mutants += _worth_judging(target, in_focus)
        coming = judged(target, mutants, runner, notes.append, begun)
        for result in show_progress(coming, len(mutants), f"Mutating {target.name}"):
            results[result.mutant] = result
    except KeyboardInterrupt:
        raise Interrupted(report()._replace(is_cut_short=True)) from None
    return report()


def judged(
    target: Target,
    mutants: Sequence[Mutant],
    runner: Runner,
    tell: Callable[[str], object] = lambda _: None,
    begun: Iterator[Run] | None = None,
) -> Iterator[Result]:
    """The mutants' results as they come, known ones first. Stop asking, and the work stops."""

    def is_installed() -> bool:
        project = target.project
        return bool(project.folder and installed(project, target.sources, target.tree))

    yield from (Result(each, Status.EXCUSED, reason=each.excuse) for each in mutants if each.excuse)
    if waiting := [mutant for mutant in mutants if not mutant.excuse]:
        known = result_cache(target)
        try:
            first = baseline(target, runner, known, is_installed, begun)
            if first.clash:
                tell(f"One mutant at a time, since {first.clash}.")
            yield from Judge(target, first, known, runner).results(waiting)
        except Flaky:
            known.forget()
            raise


def run_mutation_by_step(
    targets: Sequence[Target], runner: Runner, show_progress: ShowProgress = no_progress
) -> Report:
    """The last target's report, with the figures of them all."""
    mutants_of(targets[-1])  # A stale excuse is better refused before the long work than after.
    steps = []
    for target in targets:
        report = run_mutation(target, runner, show_progress)
        steps.append((target.name, report.tally))
    return report._replace(steps=steps)


def mutants_of(target: Target) -> list[Mutant]:
    """Those that are to be judged, in the order of the text, and with their excuses."""
    return _worth_judging(target, _in_focus(target))


def _worth_judging(target: Target, mutants: Sequence[Mutant]) -> list[Mutant]:
    focus = target.focus
    return focus.share_of([each for each in mutants if not focus.noise_in(each, target.tree)])


def _in_focus(target: Target) -> list[Mutant]:
    made = (each for file in target.sources.items() for each in _mutants_of_file(*file))
    wanted = [mutant for mutant in made if target.settings.allows(mutant, target.tree)]
    _require_some(target, wanted)
    here = [each for each in target.excuses if target.focus.has_file(each.file)]
    return [
        mutant
        for mutant in excused(wanted, here, target.tree)
        if target.focus.has(mutant, target.tree)
    ]


def _require_some(target: Target, mutants: Sequence[Mutant]) -> None:
    """It is no error that nothing has changed. It is one to ask for what is not there."""
    if target.focus.lines is not None:
        return
    if not (mutants or target.may_be_empty):
        places = " or ".join(target.focus.paths or target.settings.roots) or "any folder"
        raise UsageError(
            f"{target.name} has nothing to mutate in {places}. "
            "Name a file of code, or set source_paths under [tool.mutmut] in pyproject.toml."
        )
    for name in target.focus.functions:
        if not any(mutant.is_in(name) for mutant in mutants):
            raise unknown("function with a mutant called", name, {m.function for m in mutants})


def _cached_mutants(path: str, source: str) -> Cache:
    return Cache("mutants", path, source)


def _mutants_of_file(path: str, source: str) -> list[Mutant]:
    known = _cached_mutants(path, source)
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
        raise UsageError(
            f"making mutants needs mutmut 3.10 and libcst, and here: {error}. "
            f"Install them with: {install_command(sys.executable, 'mutmut==3.10.*')}"
        ) from None
    latest = Cache("latest mutants", path)
    was, had = latest.get(path) or ("", [])
    made = generate(path, source, was, [Mutant(*fields) for fields in had])
    latest.clear()
    latest.put(path, (source, made))
    return made
