"""`kata mutate`."""

import json
import math
import os
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import click

from kata.cli.long_runs import ProgressLog, Stopping
from kata.cli.output import say, say_json, warn
from kata.cli.views.mutation import choices, summary
from kata.cli.views.screen import Screen
from kata.dojo.core.errors import AnswerIsNo, UsageError, unknown
from kata.dojo.core.text import counted
from kata.dojo.core.tree import to_bytes, to_text
from kata.dojo.mutation.exports import MARKDOWN_MARK, annotations, markdown, stryker
from kata.dojo.mutation.mutant import patch, with_id
from kata.dojo.mutation.report import Report
from kata.dojo.mutation.target import PRACTICE, Focus, Target, mutmut_table, unheeded
from kata.dojo.shell import system
from kata.dojo.shell.disk import require_free_for_a_page, write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import (
    Interrupted,
    ShowProgress,
    mutants_of,
    run_mutation,
    run_mutation_by_step,
)
from kata.dojo.shell.pythons import python_for
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.suggestions import require_a_new_test_file, with_suggestions, write_suggestions
from kata.dojo.shell.targets import (
    as_saved,
    folder_target,
    root_of,
    step_targets,
    target_since,
    way_from_the_top,
)
from kata.dojo.steps.model import kata_name

REPORTS = (".json", ".md", ".html", ".htm")
FILE = click.Path(dir_okay=False, resolve_path=True, path_type=Path)


class Flags(NamedTuple):
    named: Sequence[str]
    functions: Sequence[str]
    since: str | None
    with_noise: bool
    shard: str
    suggest: bool
    write: Path | None
    patch_id: str | None
    each_step: bool
    as_json: bool
    reports: Sequence[Path]
    html: Path | None
    fail_under: float | None
    minutes: float | None
    jobs: int | None
    python: str | None

    @property
    def files(self) -> list[Path]:
        """All that the command is to write."""
        return [*self.reports, *filter(None, [self.html])]


class WithPytestArguments(click.Command):
    """What follows `--` is kept apart."""

    def parse_args(self, context: click.Context, words: list[str]) -> list[str]:
        at = words.index("--") if "--" in words else len(words)
        context.meta["for pytest"] = tuple(words[at + 1 :])
        return super().parse_args(context, words[:at])


@click.command("mutate", cls=WithPytestArguments)
@click.argument("named", metavar="[TARGET|DIR|FILE...] [-- PYTEST ARGS]", nargs=-1)
@click.option(
    "--function", "functions", metavar="NAME", multiple=True, help="Only this function or class."
)
@click.option("--since", metavar="REF", help="Only what this branch has changed since it left REF.")
@click.option(
    "--all", "with_noise", is_flag=True, help="Also mutate logging, messages and settings."
)
@click.option("--shard", metavar="K/N", default="1/1", help="Judge only part K of N, from 1.")
@click.option("--suggest", is_flag=True, help="Look for a test that kills each survivor.")
@click.option(
    "--write",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="Suggest tests, and write them as one new file.",
)
@click.option("--patch", "patch_id", metavar="ID", help="Print one mutant as a diff, and run none.")
@click.option("--each-step", is_flag=True, help="Score every step, and not just the last.")
@click.option("--json", "as_json", is_flag=True, help="Print the report in Stryker's format.")
@click.option(
    "--report",
    "reports",
    metavar="FILE",
    type=FILE,
    multiple=True,
    help="Also write a .json, .md or .html file.",
)
@click.option("--html", metavar="FILE", type=FILE, help="Also write the report as one web page.")
@click.option(
    "--fail-under",
    metavar="N",
    type=click.FloatRange(0, 100),
    help="Exit with 1 if under N percent are killed.",
)
@click.option(
    "--minutes",
    metavar="N",
    type=click.FloatRange(0, 10**5, min_open=True),
    help="Stop then, and report what is judged.",
)
@click.option("--jobs", metavar="N", type=click.IntRange(1, 256), help="Judge N mutants at a time.")
@click.option("--python", metavar="PATH", help="Run the tests in this Python or environment.")
@click.pass_context
def mutate_command(context: click.Context, /, **given: Any) -> None:
    """Make small mistakes in the code, one at a time, and show those that no test notices.

    Name a kata, a step, a project's folder, or some of its files. Without any, it is the project
    that you are in. Your files are never changed.

    \b
    Examples:
      kata mutate
      kata mutate src/fares.py --function price
      kata mutate --suggest --write tests/test_more.py
      kata mutate --since main --fail-under 90 --report mutants.md
      kata mutate -- -m "not slow"
      kata mutate --patch 3f9c2a | git apply
      kata mutate poker --each-step --html poker.html
    """
    flags = Flags(**given)
    _require_sound(flags)
    with (
        Stopping(flags.minutes) as stopping,
        Pool(flags.jobs, system.cache_folder() / "runs") as pool,
    ):
        targets = _targets(context.obj, flags, context.meta["for pytest"], pool)
        if flags.patch_id is not None:
            return _print_patch(targets[-1], flags.patch_id)
        if flags.write:
            require_a_new_test_file(flags.write, targets[-1])
        notes = [choices(targets[-1], targets[-1].why_python)] if targets[-1].project.folder else []
        try:
            with ProgressLog(notes) as progress:
                report = _report(targets, flags, pool, progress.watch)
        except Interrupted as interrupted:
            report = interrupted.report
        stopping.no_more()
    _show(report._replace(notes=[*notes, *report.notes]), targets[-1], flags)
    if flags.write:
        _write_the_tests(report, targets[-1], flags.write, warn if flags.as_json else say)
    return _conclude(report, flags, stopping)


def _require_sound(flags: Flags) -> None:
    if math.isnan(flags.fail_under or 0):
        raise UsageError("--fail-under needs a number from 0 to 100.")
    if math.isnan(flags.minutes or 0):
        raise UsageError("--minutes needs a number.")
    if flags.html:
        require_free_for_a_page(flags.html)
    for file in flags.reports:
        if file.suffix not in REPORTS:
            raise UsageError(
                f"--report goes by the suffix. End {file.name} in .json, .md or .html."
            )
        if file.exists() and not _may_be_replaced(file):
            raise UsageError(f"{file} exists and is no report, so it stays. Give another name.")


def _may_be_replaced(file: Path) -> bool:
    """By an earlier report, or an empty file such as mktemp makes."""
    with open(file, "rb") as stream:
        start = to_text(stream.read(4000))
    return not start or any(mark in start for mark in (MARKDOWN_MARK, '"kata-dojo"', "Mutants of"))


def _shard(text: str) -> tuple[int, int]:
    if (found := re.fullmatch(r"(\d{1,6})/(\d{1,6})", text)) and 1 <= int(found[1]) <= int(
        found[2]
    ):
        return int(found[1]), int(found[2])
    raise UsageError(f"--shard needs K/N, with K from 1 to N, as in 2/4. It was given {text!r}.")


def _targets(
    steps: str | None, flags: Flags, arguments: tuple[str, ...], pool: Pool
) -> list[Target]:
    focus = Focus(functions=flags.functions, with_noise=flags.with_noise, shard=_shard(flags.shard))
    library = Library(steps).offering(kata_name(flags.named[0]) if flags.named else "")
    if _is_a_kata(library, flags.named):
        if flags.since is not None or flags.python:
            raise UsageError(
                f"--since and --python are for a folder, and {flags.named[0]} is a kata."
            )
        return [
            each.with_arguments(arguments) for each in step_targets(library, flags.named[0], focus)
        ]
    if flags.each_step:
        raise UsageError(
            "a folder has no steps. Give --each-step a kata, as in `kata mutate poker`."
        )
    return [_folder(steps, flags, focus, arguments, pool)]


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
            raise unknown("kata or folder", name, library.offered())
    return False


def _folder(
    steps: str | None, flags: Flags, focus: Focus, arguments: tuple[str, ...], pool: Pool
) -> Target:
    places = [Path(name).resolve() for name in flags.named]
    root = root_of(places, Path.cwd().resolve())
    focus = focus._replace(
        paths=[each.relative_to(root).as_posix() for each in places if each != root]
    )
    notes = _notes_of_a_practice(root)
    library = Library(steps or notes.get("steps"))
    python = python_for(root, flags.python or notes.get("python"))

    def target_for(focus: Focus) -> Target:
        target = folder_target(library, root, python.path, focus, flags.files)
        return target.with_arguments(arguments)._replace(why_python=python.why)

    target = (
        target_for(focus)
        if flags.since is None
        else target_since(root, flags.since, focus, target_for, pool.run)
    )
    if keys := unheeded(target.tree):
        warn(f"warning: in {mutmut_table(target.tree)[0]}, these are not obeyed: {', '.join(keys)}")
    return target


def _notes_of_a_practice(root: Path) -> Mapping[str, Any]:
    if (root / PRACTICE).exists():
        from kata.dojo.shell.store.repository import Repository

        with suppress(UsageError):  # A copy of a practice, with no history, can still be mutated.
            return Repository.around(root).recall()
    return {}


def _print_patch(target: Target, start: str) -> None:
    """Of any mutant, whichever flags showed it."""
    mutant = with_id(
        mutants_of(target._replace(focus=target.focus._replace(with_noise=True))), start
    )
    sys.stdout.buffer.write(to_bytes(patch(mutant, *as_saved(target, mutant.path))))


def _report(
    targets: Sequence[Target], flags: Flags, pool: Pool, show_progress: ShowProgress
) -> Report:
    if flags.each_step:
        report = run_mutation_by_step(targets, pool, show_progress)
    else:
        report = run_mutation(targets[-1], pool, show_progress)
    wants_tests = flags.suggest or flags.write
    return with_suggestions(report, targets[-1], pool, show_progress) if wants_tests else report


def _write_the_tests(
    report: Report, target: Target, file: Path, tell: Callable[[str], None]
) -> None:
    if count := write_suggestions(report, target, file):
        tell(f"Wrote {counted(count, 'test')} to {file}. Read each before you commit it.")
    else:
        tell(f"There is no test to suggest, so {file} was not written.")


def _show(report: Report, target: Target, flags: Flags) -> None:
    """Under --json, standard output has nothing else."""
    tell = warn if flags.as_json else say
    for file in flags.files:
        write_whole(file, _written(report, ".html" if file == flags.html else file.suffix))
    if os.environ.get("GITHUB_ACTIONS") == "true" and target.project.folder:
        for command in annotations(report, way_from_the_top(target)):
            tell(command)
    if flags.as_json:
        say_json(stryker(report))
    else:
        Screen().show(*summary(report))
    for file in flags.files:
        tell(f"The {'page' if file == flags.html else 'report'} is {file}")


def _written(report: Report, suffix: str) -> str:
    if suffix == ".json":
        return json.dumps(stryker(report)) + "\n"
    if suffix == ".md":
        return markdown(report)
    from kata.dojo.pages.mutation import mutation_page  # It is slow to import.

    return mutation_page(report)


def _conclude(report: Report, flags: Flags, stopping: Stopping) -> None:
    if stopping.reason:
        left = report.remaining
        rest = f"{left:,} of the mutants still to judge" if left else "some work still to do"
        warn(f"Stopped, with {rest}. The results so far are kept: the same command goes on.")
    if stopping.exit_code:
        raise click.exceptions.Exit(stopping.exit_code)
    if flags.fail_under is None:
        return
    if report.is_cut_short:
        raise AnswerIsNo("a run that was cut short cannot pass --fail-under.")
    if (score := report.tally.score) is not None and score < flags.fail_under:
        raise AnswerIsNo(f"the score, {report.tally.percent}, is under {flags.fail_under:g}%.")
