"""`kata new`, `edit`, `record` and `journal`: writing a kata."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import click
from rich.console import RenderableType
from toolz import groupby

from kata.cli import completion
from kata.cli.commands.practice import practice
from kata.cli.commands.start import practice_options
from kata.cli.output import say
from kata.cli.views.screen import (
    Screen,
    coloured_diff,
    is_interactive,
    plain,
    progress,
    prose,
    verdict_line,
)
from kata.dojo.authoring.inherited import inherited, unfit
from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import counted
from kata.dojo.practice.positions import placed
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.authoring import (
    JOURNAL,
    SYLLABUS,
    FileChanges,
    Prompts,
    begin,
    journal_beside,
    require_new,
    require_writable,
)
from kata.dojo.shell.disk import read_as_found, write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.starting import start
from kata.dojo.shell.record import Rebase, give_up, record
from kata.dojo.shell.runner import PytestRunner
from kata.dojo.shell.store.repository import Repository
from kata.dojo.steps.model import About, Given, kata_name, select

FOLDER = click.Path(path_type=Path)


@click.command("new")
@click.argument("kata")
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--title", help="The kata's title. [default: its name]")
@click.option("--summary", default="", help="One sentence on what it teaches.")
@click.option("--builds-on", metavar="KATA", help="Start from another kata's finished files.")
@click.option(
    "--from",
    "source",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Start from the code in this folder, with or without tests.",
)
@practice_options
@click.pass_obj
def new_command(
    steps: str | None,
    kata: str,
    folder: Path,
    title: str | None,
    summary: str,
    builds_on: str | None,
    source: Path | None,
    settings: State,
    remote: str | None,
) -> None:
    """Start a kata in the practice folder DIR, from nothing or from given code.

    \b
    Examples:
      kata --steps my-steps new roman roman-work --title "Roman numerals"
      kata --steps my-steps new fares fares-work --from old-project
    """
    library = Library(steps)
    require_new(library, kata)
    about = About(kata, title or kata.replace("_", " ").capitalize(), summary, builds_on)
    about = library.about(kata) if library.has(kata) else about
    given = _given(library, about, source) if source else None
    run = begin(folder.absolute(), library, about, given, settings, remote)
    advice = (
        f"In `{folder}`, the given code is in `{about.code}`. Pin it with tests in "
        f"`{about.tests}`. Run `kata check` after each move, then `kata record`."
        if given or about.given
        else f"In `{folder}`, write tests in `{about.tests}` and code in `{about.code}`. "
        "Run `kata check` after each red, green and refactoring, then `kata record`."
    )
    Screen().show(verdict_line(run) if given else "", prose(advice))


def _given(library: Library, about: About, source: Path) -> Given:
    found = read_as_found(source, apart_from=library.folder.resolve())
    Screen().show(*_left_out(unfit(about, found)))
    return inherited(about, found, source.name)


def _left_out(reasons: Mapping[str, str], most: int = 5) -> Iterator[RenderableType]:
    """A line for each reason why a file is no part of the given code."""
    for why, paths in groupby(reasons.__getitem__, reasons).items():
        more = f" and {len(paths) - most:,} more" if len(paths) > most else ""
        yield plain(f"Left out ({why}): {', '.join(paths[:most])}{more}.")


@click.command("edit")
@click.argument("step", shell_complete=completion.targets)
@click.argument("folder", metavar="DIR", type=FOLDER)
@click.option("--move", "number", type=int, metavar="N", help="Its Nth move. [default: its last]")
@click.pass_obj
def edit_command(steps: str | None, step: str, folder: Path, number: int | None) -> None:
    """Open a recorded move in the practice folder DIR, for a change to its code or tests.

    `kata record` there carries the change through every later step. To change only words,
    edit the step file.

    \b
    Example:
      kata edit poker/3 fix --move 1
    """
    library, name = Library(steps), kata_name(step)
    chosen = select(library.offering(name).kata(name).steps, step)[-1]
    if number is not None and not 1 <= number <= len(chosen.moves):
        raise UsageError(f"{chosen.tag} has {counted(len(chosen.moves), 'move')}, so no {number}.")
    move = chosen.moves[number - 1] if number else chosen.moves[-1]
    state = placed(State(chosen.kata, Role.EDITOR), move)
    with PytestRunner() as runner:
        run = start(folder.absolute(), library, move.tree, state, runner)
    advice = f"`{folder}` is at {move.label}. Make your change there, then run `kata record`."
    Screen().show(verdict_line(run), prose(advice))


@click.command("record")
@click.option("--yes", is_flag=True, help="Write without asking.")
@click.option("--mend", is_flag=True, help="Go to a later move that your edit broke, to fix it.")
@click.option("--abort", is_flag=True, help="Give up a record that stopped at a later move.")
def record_command(yes: bool, mend: bool, abort: bool) -> None:
    """Write this practice folder's work into the steps folder.

    Nothing is written until every move verifies. After a conflict, resolve it and record again.

    \b
    Example:
      kata record --yes
    """
    screen = Screen()

    def agrees(change: FileChanges) -> bool:
        if yes:
            return True
        screen.show(coloured_diff(*change))
        if not is_interactive():
            raise UsageError("nothing was written: there is no terminal to ask in. Add --yes.")
        return click.confirm("Write this?")

    repository = Repository.around(Path.cwd())
    with repository.held():
        rebase = Rebase(repository)
        if abort or not rebase.awaits_the_user:  # A record may have been killed.
            rebase.end()
    with practice() as session:
        if abort:
            give_up(session)
            say("Given up. The folder is back at your change, and the steps are as they were.")
        else:
            screen.show(*map(prose, record(session, Prompts(progress, agrees), mend)))


@click.command("journal")
@click.pass_obj
def journal_command(steps: str | None) -> None:
    """Write JOURNAL.md beside the steps folder, from the step files.

    If steps mark their ideas, README.md in the steps folder says which kata teaches which.
    `kata record` keeps both current; run this after you change a title or a heading by hand.
    """
    library = Library(steps)
    require_writable(library)
    file = library.folder.parent / JOURNAL
    has_ideas = any(step.ideas for kata in library.katas() for step in kata.steps)
    pages = [file, library.folder / SYLLABUS] if has_ideas else [file]
    for page in pages:
        if not page.exists():
            page.touch()
    _, after = journal_beside(library, library)
    texts = {library.folder.parent / path: text for path, text in after.items()}
    for page, text in texts.items():
        write_whole(page, text)
        say(f"Wrote {page}")
    if foreign := [page for page in pages if page not in texts]:
        raise UsageError(f"{foreign[0]} was not written by kata, so it stays. Move it away first.")
