"""Why a suite's word on mutants could not be taken."""

import posixpath
import re
from collections.abc import Sequence

from toolz import concat

from kata.dojo.core.errors import Refusal
from kata.dojo.core.verdict import Footprint, Run, Trouble
from kata.dojo.mutation.subject import Subject


class Unsteady(Refusal):
    """The same tests on the same code gave two answers."""


def unsteady(run: Run, is_alone: bool = True) -> Unsteady:
    test = (*run.red, run.where or "the suite")[0]
    cause = "is flaky" if is_alone else "is flaky, or cannot run beside itself"
    way_out = "Mend it or deselect it" if is_alone else "Try --jobs 1, or deselect it"
    return Unsteady(f"{test} {cause}: it passed and failed on the same code. {way_out}.")


def shared_by(*runs: Run) -> str:
    """Something outside their copies that these runs all laid hands on."""
    touched = [set(concat(each.shared for each in run.footprints)) for run in runs]
    return next((f"the tests share {each}" for each in sorted(set.intersection(*touched))), "")


def strays(footprints: Sequence[Footprint]) -> list[str]:
    return [each.test for each in footprints if each.test and each.strays]


def hold_loaded(subject: Subject, footprints: Sequence[Footprint]) -> None:
    """Refuse if the tests run a file's twin, and never the file."""
    used = set(concat(each.used for each in footprints))
    run, others = {path for path, name in used if name}, dict(used).keys() - subject.sources.keys()
    for path, text in subject.sources.items():
        for other in others if text.strip() and path not in run else ():
            is_alike = posixpath.basename(other) == posixpath.basename(path)
            is_original = other == f"{subject.project.folder}/{path}"
            if is_original or (is_alike and subject.tree.get(other) == text):
                raise Refusal(
                    f"the tests run {other} in place of the copy of {path}, so they would meet no "
                    "mutant. Have them find the code by a path from their own file, or by import."
                )


def not_green(subject: Subject, run: Run) -> str:
    if run.trouble is Trouble.NO_TESTS:
        return "has no test that runs, so nothing could kill a mutant. Write a test first."
    if run.trouble is Trouble.TIME:
        return f"cannot be judged: {run.summary}. If the tests are slow, raise KATA_TIME_LIMIT."
    if plugins := re.search("Missing required plugins: (.*)", run.output):
        return _lacks(subject, plugins[1].strip())
    if not run.failures:
        said = run.output.strip() if run.trouble is Trouble.DIED else ""
        return f"cannot be judged: {run.summary}." + (f" Its output:\n{said}" if said else "")
    failure = run.failures[0]
    cause = failure.gist + (f", at {failure.place}" if failure.place else "")
    if failure.error == "ModuleNotFoundError" and not failure.missing:
        return _lacks(subject, cause)
    what = "cannot be loaded" if run.trouble else "fails"
    return f"is not green: {failure.test} {what} ({cause}). Get to green, then mutate."


def _lacks(subject: Subject, what: str) -> str:
    python = subject.project.python or "kata-dojo's own Python"
    why = f" ({subject.why_python})" if subject.why_python else ""
    return (
        f"lacks a dependency ({what}). The tests ran in {python}{why}. "
        "Install it there, or name another Python with --python."
    )
