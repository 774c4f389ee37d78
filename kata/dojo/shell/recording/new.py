"""`new`: a kata with no steps yet, and a practice folder in which to make them."""

from pathlib import Path

from kata.dojo.authoring.inherited import hold_passing
from kata.dojo.core.errors import Refusal
from kata.dojo.core.verdict import Run
from kata.dojo.practice.state import Role, State
from kata.dojo.shell.disk import write_whole
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.starting import start
from kata.dojo.shell.recording.publish import hold_writable
from kata.dojo.shell.runner.runner import Runner
from kata.dojo.shell.store.creating import hold_empty
from kata.dojo.steps.about import is_kata_name, render_about, with_given
from kata.dojo.steps.given import FILE, render_given
from kata.dojo.steps.model import About, Given


def hold_new(library: Library, name: str) -> None:
    hold_writable(library)
    if not is_kata_name(name):
        raise Refusal(f"{name!r} cannot name a Python package. Use lower case, as in fizz_buzz.")
    if library.has(name) and library.outline(name):
        raise Refusal(f"{name} has steps already. Go on from its last with `kata start --at`.")


def begin(
    root: Path,
    library: Library,
    about: About,
    given: Given | None,
    seating: State,
    remote: str | None,
) -> Run:
    """Nothing is written unless the folder is free and any given tests pass."""
    without = about._replace(given=False) if given else about
    tree = {**library.start(without), **(given.files if given else {})}
    hold_empty(root)
    with Runner() as runner:
        if given:
            hold_passing(runner.run(tree))
        _write_down(library, about, given)
        state = seating._replace(kata=about.name, role=Role.AUTHOR)
        return start(root, library, tree, state, runner, remote)


def _write_down(library: Library, about: About, given: Given | None) -> None:
    """A kata that is begun again keeps its settings, and the words about its given code."""
    home, is_begun = library.home(about.name), library.has(about.name)
    settings = library.read(about.name, "kata.toml")[1] if is_begun else render_about(about)
    if given:
        earlier = (home / FILE).exists() and library.given(about._replace(given=True))
        write_whole(home / FILE, render_given((earlier or given)._replace(files=given.files)))
    if given or not is_begun:
        write_whole(home / "kata.toml", with_given(settings) if given else settings)
