"""`kata mutate`."""

import math
from contextlib import suppress
from pathlib import Path

import click

from kata.cli.output import say, say_json, warn
from kata.cli.views.mutation import summary
from kata.cli.views.screen import Screen, progress
from kata.dojo.core.errors import No, Refusal, unknown
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.stryker import stryker
from kata.dojo.mutation.subject import PRACTICE, Subject
from kata.dojo.shell.disk import hold_free_for_a_page, write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutating.survey import survey, survey_steps
from kata.dojo.shell.mutating.targets import folder_subject, root_above, step_subjects
from kata.dojo.shell.runner.pool import Pool
from kata.dojo.steps.targets import kata_name


@click.command("mutate")
@click.argument("target", metavar="[TARGET|DIR]", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the report in Stryker's format.")
@click.option(
    "--html",
    metavar="FILE",
    type=click.Path(dir_okay=False, resolve_path=True, path_type=Path),
    help="Also write the report as one web page.",
)
@click.option(
    "--fail-under",
    metavar="N",
    type=click.FloatRange(0, 100),
    default=0,
    help="Exit with 1 if under N percent are killed.",
)
@click.option("--each-step", is_flag=True, help="Score every step, and not just the last.")
@click.pass_obj
def mutate_command(
    steps: str | None,
    target: str | None,
    as_json: bool,
    html: Path | None,
    fail_under: float,
    each_step: bool,
) -> None:
    """Make small mistakes in the code, one at a time, and show those that no test notices.

    Name a kata, a step, or a folder with a [tool.mutmut] table. Without any, it is the folder
    that you are in. Your files are never changed.

    \b
    Examples:
      kata mutate
      kata mutate poker/4
      kata mutate poker --each-step --html poker.html
      kata mutate ./my-project --fail-under 90
    """
    if math.isnan(fail_under):
        raise Refusal("--fail-under needs a number from 0 to 100.")
    if html:
        hold_free_for_a_page(html)
    subjects = _subjects(steps, target, each_step, html)
    try:
        with Pool() as pool:
            if each_step:
                report = survey_steps(subjects, pool, progress)
            else:
                report = survey(subjects[-1], pool, progress)
    except KeyboardInterrupt:
        warn("Stopped. The results so far are kept: the same command goes on from here.")
        raise
    if as_json:
        say_json(stryker(report))
    else:
        Screen().show(*summary(report))
    if html:
        _write_page(report, html)
        (warn if as_json else say)(f"The page is {html}")
    if (score := report.tally.score) is not None and score < fail_under:
        raise No(f"the score, {report.tally.percent}, is under {fail_under:g}%.")


def _subjects(
    steps: str | None, target: str | None, each_step: bool, html: Path | None
) -> list[Subject]:
    library = Library(steps)
    if not target:
        root = root_above(Path.cwd().resolve())
    elif Path(target).is_dir() and not library.has(target):
        root = Path(target).resolve()
    elif library.has(kata_name(target)):
        if Path(target).is_dir():
            warn(f"This is the recorded kata. For the folder of that name: kata mutate ./{target}")
        return step_subjects(library, target)
    elif Path(target).exists():
        raise Refusal(f"{target} is a file. Name the folder that has the pyproject.toml.")
    else:
        raise unknown("kata or folder", target, library.names())
    if each_step:
        raise Refusal("a folder has no steps. Give --each-step a kata, as in `kata mutate poker`.")
    library = Library(steps or _remembered_steps(root))
    return [folder_subject(library, root, left_out=[html] if html else [])]


def _remembered_steps(root: Path) -> str | None:
    if (root / PRACTICE).exists():
        from kata.dojo.shell.store.repository import Repository

        with suppress(Refusal):  # A copy of a practice, without its history, can still be mutated.
            return Repository.around(root).recall().get("steps")
    return None


def _write_page(report: Report, file: Path) -> None:
    from kata.dojo.pages.mutation import mutation_page

    write_whole(file, mutation_page(report))
