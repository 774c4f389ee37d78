"""The run with no mutant in it, which must be green, and which sets the limits for the others."""

from typing import NamedTuple

from kata.dojo.core.errors import Refusal
from kata.dojo.core.options import Options
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.mutation.subject import Subject
from kata.dojo.shell.runner.runner import Runner

MEGABYTES = (256, 2048)  # A mutant gets the first that the green run fits in with room to spare.


class Baseline(NamedTuple):
    """Processor time catches a loop, however busy the machine is. The clock catches a wait."""

    green: Run
    options: Options

    @property
    def quick(self) -> Options:
        """Limits for a first try. Passing them decides nothing."""
        effort, seconds = self.green.effort, self.green.seconds
        return self.options._replace(effort=effort + 0.05, seconds=5 * seconds + 1)

    @property
    def patient(self) -> Options:
        effort, seconds = self.green.effort, self.green.seconds
        return self.options._replace(effort=3 * effort + 0.25, seconds=10 * seconds + 5)


def baseline(runner: Runner, subject: Subject) -> Baseline:
    for megabytes in MEGABYTES:
        options = Options(subject.project, megabytes=megabytes, hasty=True)
        run = runner.run(subject.tree, options._replace(megabytes=megabytes * 3 // 4))
        if run.green:
            return Baseline(run, options)
        if run.trouble is Trouble.TIME:
            break
    raise Refusal(f"{subject.name} {_not_green(run)}")


def _not_green(run: Run) -> str:
    if run.trouble is Trouble.NO_TESTS:
        return "has no test that runs, so nothing could kill a mutant. Write a test first."
    if run.trouble is Trouble.TIME:
        return f"cannot be judged: {run.summary}. If the tests are slow, raise KATA_TIME_LIMIT."
    if not run.failures:
        said = run.output.strip() if run.trouble is Trouble.DIED else ""
        return f"cannot be judged: {run.summary}." + (f" Its output:\n{said}" if said else "")
    failure = run.failures[0]
    cause = failure.gist + (f", at {failure.place}" if failure.place else "")
    if failure.error == "ModuleNotFoundError" and not failure.missing:
        return f"lacks a dependency ({cause}). Install it in the environment that has kata-dojo."
    what = "cannot be loaded" if run.trouble else "fails"
    return f"is not green: {failure.test} {what} ({cause}). Get to green, then mutate."
