"""`kata tags` and `site`: publish the recorded katas, in git or as web pages."""

import shlex
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import click

from kata.cli.output import say, warn
from kata.cli.views.screen import progress
from kata.dojo.browser.kata_json import kata_data, step_previews
from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.runner import Runs
from kata.dojo.core.text import counted
from kata.dojo.pages.site import Chapter, paths, site
from kata.dojo.practice.session import Recording
from kata.dojo.shell import bundling
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.git import Git
from kata.dojo.shell.library import PACKAGE, SHIPPED, Library
from kata.dojo.shell.mutation import run_mutation
from kata.dojo.shell.pythons import packages
from kata.dojo.shell.runner import Pool
from kata.dojo.shell.site import require_free, write_site
from kata.dojo.shell.store.tags import write_tags
from kata.dojo.shell.targets import step_targets
from kata.dojo.shell.verification import verify
from kata.dojo.steps.model import Kata


@click.command("tags")
@click.pass_obj
def tags_command(steps: str | None) -> None:
    """Write every step into this repository as a git tag.

    No branch, index or file is touched, and a tag of your own is never moved.

    \b
    Example:
      kata tags && git tag --list 'poker/*'
    """
    written, current, foreign = write_tags(Library(steps), Git(Path.cwd()))
    for tag in foreign:
        warn(f"kata: left your own tag {tag} alone. Delete it to get the step's tag instead.")
    say(f"{counted(len(written), 'tag')} written, {len(current)} already current.")


@click.command("site")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--play", is_flag=True, help="Add a page for practice in the browser. It needs npm.")
@click.option("--no-mutation", is_flag=True, help="Leave out the mutation reports, which are slow.")
@click.option("--source", metavar="URL", help="Where readers' pip finds kata-dojo: git+https://...")
@click.pass_obj
def site_command(
    steps: str | None, folder: Path, play: bool, no_mutation: bool, source: str | None
) -> None:
    """Write every kata into DIR as web pages, with the results of real test runs.

    Only the practice pages need a web server. A file that this command did not write is never
    overwritten.

    \b
    Examples:
      kata site public --play
      kata --steps my-steps site public --no-mutation
    """
    library = Library(steps)
    chapters = _outlines(library, library.katas())
    require_free(folder, paths(chapters, reports=not no_mutation, play=play))
    runtime = bundling.runtime(warn) if play else None
    folder.mkdir(parents=True, exist_ok=True)  # If it cannot be, say so before the long wait.
    with Pool() as pool:
        chapters = [_played(chapter, pool, say) for chapter in chapters]
        if not no_mutation:
            chapters = [_mutated(library, chapter, pool) for chapter in chapters]
        if play:
            chapters = list(_with_data(chapters, pool))
    files = site(chapters, _command(library), source and shlex.quote(source), runtime)
    write_site(folder, files)
    pages = counted(sum(path.endswith(".html") for path in files), "page")
    say(f"Wrote {pages}. Open {(folder / 'index.html').resolve().as_uri()}")
    if play:
        serve = shlex.join(["python", "-m", "http.server", "-b", "127.0.0.1", "-d", str(folder)])
        say(f"The practice pages need a web server, such as: {serve}")


def cached_site(library: Library, names: Collection[str] = ()) -> Path:
    """A folder with the site of these katas, or of all: with practice pages, and no reports.

    It is built again only when something that it is made from has changed.
    """

    def build(folder: Path) -> None:
        chapters = _outlines(library, list(map(library.kata, chosen)))
        runtime = bundling.runtime(warn)
        warn("Building the site. That takes a minute or so, and later starts need not wait.")
        with Pool() as pool:
            chapters = list(_with_data([_played(each, pool, warn) for each in chapters], pool))
        write_tree(folder, site(chapters, _command(library), runtime=runtime))

    chosen = [about.name for about in library.abouts() if not names or about.name in names]
    ours = [PACKAGE / "dojo", PACKAGE / "cli", bundling.WEB, SHIPPED]
    sources = list(map(bundling.read_sources, [*ours, *map(library.home, library.names())]))
    return bundling.cached("site", [chosen, _command(library), sources, packages(Project())], build)


def _outlines(library: Library, katas: Sequence[Kata]) -> list[Chapter]:
    if not katas:
        raise UsageError(f"there is no kata in {library.folder} to make a site of. See `kata new`.")
    return [_outline(library, kata) for kata in katas]


def _outline(library: Library, kata: Kata) -> Chapter:
    name = kata.about.name
    library.require_runnable(name)
    return Chapter(kata, [library.card(name, card) for card in library.card_names(name)])


def _played(chapter: Chapter, pool: Pool, tell: Callable[[str], None]) -> Chapter:
    name, moves = chapter.kata.about.name, chapter.kata.moves
    scenes = list(progress(verify(moves, pool), len(moves), f"Running {name}"))
    for move, run, fault in (scene for scene in scenes if scene.fault):
        warn(f"warning: {move.label} is shown as {run.verdict}: {fault}.")
    tell(f"{name}: ran {counted(len(moves), 'move')}.")
    return chapter._replace(scenes=scenes)


def _with_data(chapters: Sequence[Chapter], pool: Pool) -> Iterator[Chapter]:
    """A kata with no steps has no practice page."""
    following = dict(pairwise(each.kata.about.name for each in chapters if each.kata.steps))

    def with_data(run: Runs, chapter: Chapter) -> Chapter:
        kata, cards = chapter.kata, [card.name for card in chapter.cards]
        recording = Recording(kata, cards, following.get(kata.about.name, ""))
        if not kata.steps:
            return chapter
        previews = step_previews(recording, run)
        return chapter._replace(data=kata_data(recording, run), previews=previews)

    return pool.map(with_data, chapters)


def _mutated(library: Library, chapter: Chapter, pool: Pool) -> Chapter:
    """A kata that cannot be mutated still has its pages."""
    name = chapter.kata.about.name
    if not chapter.kata.steps:
        return chapter
    try:
        report = run_mutation(step_targets(library, name)[-1], pool, progress)
    except UsageError as error:
        warn(f"warning: {name} has no mutation report: {error}")
        return chapter._replace(no_report=str(error))
    say(f"{name}: killed {report.tally.killed} of {counted(report.tally.judged, 'mutant')}.")
    return chapter._replace(report=report)


def _command(library: Library) -> str:
    """What a reader types, with a copy of the steps folder, to practise these katas."""
    if library.folder.resolve() == SHIPPED.resolve():
        return "kata"
    return shlex.join(["kata", "--steps", library.folder.resolve().name])
