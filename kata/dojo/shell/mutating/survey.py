"""From a subject to its mutants, and to its report."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import Options
from kata.dojo.mutation.excuses import excused
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.result import Result
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.mutating.cache import Cache
from kata.dojo.shell.mutating.trial import judged
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.shell.runner.runner import Runner

# Passes the results on as they come, told how many there will be and whose they are.
Watch = Callable[[Iterable[Result], int, str], Iterable[Result]]


def unwatched(results: Iterable[Result], _total: int, _name: str) -> Iterable[Result]:
    return results


def survey(subject: Subject, runners: Runner | Pool, watch: Watch = unwatched) -> Report:
    options = Options(subject.project)
    mutants = mutants_of(subject, meanwhile=cache(partial(runners.warm_up, subject.tree, options)))
    coming = watch(judged(subject, mutants, runners), len(mutants), f"Mutating {subject.name}")
    results = {result.mutant: result for result in coming}
    return Report(subject.name, subject.sources, [results[mutant] for mutant in mutants])


def survey_steps(
    subjects: Sequence[Subject], runners: Runner | Pool, watch: Watch = unwatched
) -> Report:
    """The last subject's report, with the figures of them all."""
    mutants_of(subjects[-1])  # A stale excuse is better refused before the long work than after.
    steps = []
    for subject in subjects:
        report = survey(subject, runners, watch)
        steps.append((subject.name, report.tally))
    return report._replace(steps=steps)


def mutants_of(subject: Subject, meanwhile: Callable[[], object] = bool) -> list[Mutant]:
    """In the order of the text, and with their excuses. `meanwhile` is called before slow work."""
    made = (each for file in subject.sources.items() for each in _made(*file, meanwhile))
    wanted = [mutant for mutant in made if subject.settings.allows(mutant, subject.tree)]
    if not (wanted or subject.may_be_empty):
        raise Refusal(
            f"{subject.name} has nothing to mutate in {' or '.join(subject.settings.roots)}. "
            "Check source_paths in the [tool.mutmut] table of its pyproject.toml."
        )
    return excused(wanted, subject.excuses, subject.tree)


def _made(path: str, source: str, meanwhile: Callable[[], object]) -> list[Mutant]:
    known = Cache("mutants", path, source)
    if known.get(path) is None:
        meanwhile()
        known.put(path, _generate(path, source))
    return [Mutant(*fields) for fields in known.get(path)]


def _generate(path: str, source: str) -> list[Mutant]:
    try:
        from kata.dojo.mutation.generate import generate
    except ImportError as error:
        raise Refusal(
            f"making mutants needs mutmut 3.10 and libcst, and here: {error}. "
            "Install them beside kata-dojo: pip install 'mutmut==3.10.*'"
        ) from None
    return generate(path, source)
