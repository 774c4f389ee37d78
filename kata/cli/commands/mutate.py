"""`kata mutate`."""

import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from kata.cli.output import say, say_json, warn
from kata.cli.views.mutation import choices, summary
from kata.cli.views.screen import Screen, progress
from kata.dojo.core.errors import AnswerIsNo, UsageError, unknown
from kata.dojo.core.tree import to_bytes
from kata.dojo.mutation.mutant import patch, with_id
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.stryker import stryker
from kata.dojo.mutation.target import PRACTICE, Focus, Target, mutmut_table, unheeded
from kata.dojo.shell import system
from kata.dojo.shell.disk import require_free_for_a_page, write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import (
    Interrupted,
    mutants_of,
    run_mutation,
    run_mutation_by_step,
)
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.suggestions import with_suggestions
from kata.dojo.shell.targets import as_saved, folder_target, lines_since, root_of, step_targets
from kata.dojo.steps.model import kata_name


@click.command("mutate")
@click.argument("named", metavar="[TARGET|DIR|FILE...]", nargs=-1)
@click.option(
    "--function", "functions", metavar="NAME", multiple=True, help="Only this function or class."
)
@click.option("--since", metavar="REF", help="Only lines changed since this commit.")
@click.option("--jobs", metavar="N", type=click.IntRange(1, 256), help="Judge N mutants at a time.")
@click.option("--python", metavar="PATH", help="Run the tests in this Python or environment.")
@click.option("--patch", "patch_id", metavar="ID", help="Print one mutant as a diff, and run none.")
@click.option("--suggest", is_flag=True, help="Look for a test that kills each survivor.")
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
    named: tuple[str, ...],
    functions: tuple[str, ...],
    since: str | None,
    jobs: int | None,
    python: str | None,
    patch_id: str | None,
    suggest: bool,
    as_json: bool,
    html: Path | None,
    fail_under: float,
    each_step: bool,
) -> None:
    """Make small mistakes in the code, one at a time, and show those that no test notices.

    Name a kata, a step, a project's folder, or some of its files. Without any, it is the project
    that you are in. Your files are never changed.

    \b
    Examples:
      kata mutate
      kata mutate src/fares.py --function price
      kata mutate --suggest
      kata mutate --since main --fail-under 90
      kata mutate --patch 3f9c2a | git apply
      kata mutate poker --each-step --html poker.html
    """
    if math.isnan(fail_under):
        raise UsageError("--fail-under needs a number from 0 to 100.")
    if html:
        require_free_for_a_page(html)
    focus, chosen = Focus(functions=functions), list[str]()
    if _is_a_kata(library := Library(steps), named):
        if since is not None or python:
            raise UsageError(f"--since and --python are for a folder, and {named[0]} is a kata.")
        targets = step_targets(library, named[0], focus)
    elif each_step:
        raise UsageError(
            "a folder has no steps. Give --each-step a kata, as in `kata mutate poker`."
        )
    else:
        target, chosen = _folder(steps, named, focus, since, python, html)
        targets = [target]
    if patch_id is not None:
        return _print_patch(targets[-1], patch_id)
    try:
        with Pool(jobs, keep=system.cache_folder() / "mutation-runs") as pool:
            if each_step:
                report = run_mutation_by_step(targets, pool, progress)
            else:
                report = run_mutation(targets[-1], pool, progress)
            if suggest:
                report = with_suggestions(report, targets[-1], pool, progress)
    except Interrupted as stop:
        _show(stop.report, chosen, as_json, html)
        left = stop.report.remaining
        remain = f"{left:,} of the mutants still to judge" if left else "no test suggested yet"
        warn(f"Stopped, with {remain}. The results so far are kept: the same command goes on.")
        raise
    _show(report, chosen, as_json, html)
    if (score := report.tally.score) is not None and score < fail_under:
        raise AnswerIsNo(f"the score, {report.tally.percent}, is under {fail_under:g}%.")
    return None


def _is_a_kata(library: Library, named: Sequence[str]) -> bool:
    match named:
        case [name] if library.has(name) or (
            library.has(kata_name(name)) and not Path(name).exists()
        ):
            if Path(name).is_dir():
                warn(
                    f"This is the recorded kata. For the folder of that name: kata mutate ./{name}"
                )
            return True
    for name in named:
        if not Path(name).exists():
            if "/" in name or name.endswith(".py") or named[1:]:
                raise UsageError(f"there is no file or folder {name!r}.")
            raise unknown("kata or folder", name, library.names())
    return False


def _folder(
    steps: str | None,
    named: Sequence[str],
    focus: Focus,
    since: str | None,
    python: str | None,
    html: Path | None,
) -> tuple[Target, list[str]]:
    """The target, and what was chosen for it."""
    places = [Path(name).resolve() for name in named]
    root = root_of(places, Path.cwd().resolve())
    paths = [place.relative_to(root).as_posix() for place in places if place != root]
    lines = None if since is None else lines_since(root, since)
    notes = _notes_of_a_practice(root)
    library = Library(steps or notes.get("steps"))
    chosen = python_for(root, python or notes.get("python"))
    focus = focus._replace(paths=paths, lines=lines)
    target = folder_target(library, root, chosen.path, focus, [html] if html else [])
    if keys := unheeded(target.tree):
        warn(f"warning: in {mutmut_table(target.tree)[0]}, these are not obeyed: {', '.join(keys)}")
    return target._replace(why_python=chosen.why), [choices(target, chosen.why)]


def _print_patch(target: Target, start: str) -> None:
    mutant = with_id(mutants_of(target), start)
    sys.stdout.buffer.write(to_bytes(patch(mutant, *as_saved(target, mutant.path))))


def _show(report: Report, chosen: Sequence[str], as_json: bool, html: Path | None) -> None:
    report = report._replace(notes=[*chosen, *report.notes])
    if as_json:
        say_json(stryker(report))
    else:
        Screen().show(*summary(report))
    if html:
        _write_page(report, html)
        (warn if as_json else say)(f"The page is {html}")


def _notes_of_a_practice(root: Path) -> Mapping[str, Any]:
    if (root / PRACTICE).exists():
        from kata.dojo.shell.store.repository import Repository

        with suppress(
            UsageError
        ):  # A copy of a practice, without its history, can still be mutated.
            return Repository.around(root).recall()
    return {}


def _write_page(report: Report, file: Path) -> None:
    from kata.dojo.pages.mutation import mutation_page

    write_whole(file, mutation_page(report))
