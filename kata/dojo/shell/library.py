"""A steps folder on disk, and the katas in it."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from kata.dojo.core.errors import UsageError, unknown
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Tree
from kata.dojo.steps.formats import (
    GIVEN_FILE,
    Card,
    is_kata_name,
    read_about,
    read_card,
    read_given,
    read_moves,
    read_outline,
)
from kata.dojo.steps.model import LARGEST_FILE, SLUG, About, Given, Kata, Move, Step, scaffold

PACKAGE = Path(__file__).parents[2]
INSTALLED = PACKAGE / "_steps"  # Where a wheel has them; a checkout has them beside the package.
SHIPPED = INSTALLED if INSTALLED.is_dir() else PACKAGE.parent / "steps"

STEP_FILE = re.compile(rf"([0-9]+)-{SLUG}\.md")


class Library:
    """One folder's katas, which are what its author publishes. `offered` adds the shipped ones."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder).absolute() if folder else SHIPPED
        self._katas: dict[str, Kata] = {}

    def names(self) -> list[str]:
        if not self.folder.is_dir():
            raise UsageError(
                f"there is no steps folder {self.folder}. Check --steps or KATA_STEPS."
            )
        found = (path.name.removeprefix(".old-") for path in self.folder.iterdir())
        return sorted({name for name in found if self.has(name)})

    def offered(self) -> list[str]:
        """The katas to learn from: this folder's, then the shipped ones that have other names."""
        own = self.names()
        return [*own, *(name for name in Library().names() if name not in own)]

    def offering(self, name: str) -> "Library":
        """The holder of a kata that the user names. A mistyped folder must not go unnoticed."""
        return self.holder(name) if self.folder.is_dir() else self

    def has(self, name: str) -> bool:
        return is_kata_name(name) and (self.home(name) / "kata.toml").exists()

    def home(self, name: str) -> Path:
        """A kata's folder. `record` swaps it whole; if killed halfway, the old one still counts."""
        home, old = self.folder / name, self.folder / f".old-{name}"
        return old if old.exists() and not home.exists() else home

    def abouts(self) -> list[About]:
        return sorted(map(self.about, self.names()), key=lambda about: about.order)

    def about(self, name: str) -> About:
        if not self.has(name):
            elsewhere = " (for a kata of your own, name --steps)" if self.folder == SHIPPED else ""
            raise UsageError(f"{unknown('kata', name, self.offered())}{elsewhere}")
        return read_about(*self.read(name, "kata.toml"), name)

    def outline(self, name: str) -> list[Step]:
        """The kata's steps without their moves, which is quick."""
        return [read_outline(*self._step_file(tag), tag) for tag in self._tags(name)]

    def kata(self, name: str) -> Kata:
        if name not in self._katas:
            moves = list(self.moves(name))
            steps = tuple(
                step._replace(moves=tuple(move for move in moves if move.tag == step.tag))
                for step in self.outline(name)
            )
            about = self.about(name)
            has_a_domain = (self.home(name) / "domain.py").exists()
            domain = self.read(name, "domain.py")[1] if has_a_domain else ""
            self._katas[name] = Kata(about, self.start(about), steps, self.given(about), domain)
        return self._katas[name]

    def katas(self) -> list[Kata]:
        return [self.kata(about.name) for about in self.abouts()]

    def moves(self, name: str) -> Iterator[Move]:
        """The kata's moves, up to the first that cannot be read."""
        about = self.about(name)
        tree = self.start(about)
        for tag in self._tags(name):
            for move in read_moves(*self._step_file(tag), tag, tree, about.folders):
                tree = move.tree
                yield move

    def start(self, about: About) -> Tree:
        bases, code = self.bases(about), self.given(about)
        needs = (need for each in self._lineage(about) for need in each.needs)
        empty = scaffold(about._replace(needs=tuple(needs)), bases[-1].tree if bases else {})
        return {**empty, **(code.files if code else {})}

    def given(self, about: About) -> Given | None:
        return read_given(*self.read(about.name, GIVEN_FILE), about) if about.given else None

    def require_runnable(self, name: str) -> None:
        """Refuse a kata that needs a package which is absent, or builds on one that does."""
        for about in self._lineage(self.about(name)):
            _require_installed(about)

    def bases(self, about: About) -> list[Kata]:
        """The katas that this one builds on, the earliest first. They may be shipped ones."""
        _, *bases = self._lineage(about)
        return [self.holder(base.name).kata(base.name) for base in reversed(bases)]

    def _lineage(self, about: About) -> Iterator[About]:
        """This kata, the one that it builds on, and so on."""
        names = [about.name]
        yield about
        while base := about.builds_on:
            if base in names:
                raise UsageError(
                    f"builds_on goes round in a circle: {' -> '.join([*names, base])}."
                )
            names.append(base)
            about = self.holder(base).about(base)
            yield about

    def holder(self, name: str) -> "Library":
        """This library, unless only the shipped one has the kata."""
        return Library() if not self.has(name) and Library().has(name) else self

    def strays(self, name: str) -> list[str]:
        """Markdown files in a kata's folder that are not named as steps are."""
        files = (file.name for file in self.home(name).glob("[!0-9]*.md"))
        expected = {"README.md", GIVEN_FILE} if self.about(name).given else {"README.md"}
        return sorted(set(files) - expected)

    def card_names(self, name: str) -> list[str]:
        files = (self.home(name) / "next").glob("*.md")
        return sorted(file.stem for file in files if re.fullmatch(SLUG, file.stem))

    def card(self, name: str, card: str) -> Card:
        if card not in self.card_names(name):
            raise unknown(f"{name} feature card", card, self.card_names(name))
        return read_card(*self.read(name, f"next/{card}.md"), name, card)

    def read(self, name: str, path: str) -> tuple[str, str]:
        """One of a kata's files: its name for messages, and its text."""
        file, shown = self.home(name) / path, f"{self.folder.name}/{name}/{path}"
        if file.parent.is_symlink():
            raise UsageError(f"{shown.rpartition('/')[0]} is a link. Put the folder itself there.")
        if file.is_symlink() or not file.is_file():
            raise UsageError(f"{shown} is a link, or not a file. Put a plain file there.")
        if file.stat().st_size > LARGEST_FILE:
            raise UsageError(f"{shown} is larger than 1 MB. Split it, or leave the data out.")
        return shown, decode(file.read_bytes(), shown)

    def _step_file(self, tag: str) -> tuple[str, str]:
        name, step = tag.split("/")
        return self.read(name, f"{step}.md")

    def _tags(self, name: str) -> list[str]:
        tags: dict[int, str] = {}
        for file in sorted(self.home(name).glob("[0-9]*.md")):
            shown = f"{self.folder.name}/{name}/{file.name}"
            if not (match := STEP_FILE.fullmatch(file.name)):
                raise UsageError(f"{shown}: name a step file as 04-two-pair.md is named.")
            if int(match[1]) in tags:
                raise UsageError(f"{shown} has the number of {tags[int(match[1])]}. Renumber one.")
            tags[int(match[1])] = f"{name}/{file.stem}"
        return [tags[number] for number in sorted(tags)]


def _require_installed(about: About) -> None:
    """These imports are slow, and few katas need a package."""
    if not about.needs:
        return
    from importlib.metadata import distributions

    from kata.dojo.shell.pythons import install_command

    if absent := [name for name in about.needs if not any(True for _ in distributions(name=name))]:
        install = install_command(sys.executable, *absent)
        raise UsageError(f"{about.name} needs {' and '.join(absent)}. Install with: {install}")
