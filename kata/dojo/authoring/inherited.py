"""`kata new --from`: a folder of code as the given code of a kata, with its imports rewritten."""

import re
import sys
from collections.abc import Iterator, Mapping
from enum import StrEnum

from toolz import groupby

from kata.dojo.authoring.editing import LARGEST_TEXT, require_plain_text
from kata.dojo.core.errors import UsageError
from kata.dojo.core.excluded import is_litter, is_secret
from kata.dojo.core.project import KATA, SETTINGS
from kata.dojo.core.text import decode
from kata.dojo.core.tree import Link, Opaque, Tree, to_bytes, under
from kata.dojo.core.verdict import Run
from kata.dojo.steps.formats import GIVEN_FILE, render_given
from kata.dojo.steps.model import LARGEST_FILE, About, Given

TITLE = "The code that you inherit"
WORDS = "<!-- to write: what this code does, and why someone wants it changed -->"
FROM = re.compile(r"^([ \t]*from +)([\w.]+)(?= +import\b)", re.MULTILINE)
IMPORT = re.compile(r"^([ \t]*import +)([\w., ]*\w)", re.MULTILINE)

Renames = Mapping[str, str]  # Each top-level name that was imported, and what it is called now.


class Unfit(StrEnum):
    """Why a file is left out."""

    SECRET = "a secret, by its name"
    LITTER = "left by a tool"
    SETTING = "hidden, or a project's settings"
    LINK = "a link"
    LARGE = "over half a megabyte"
    BINARY = "not UTF-8 text"
    OUTSIDE = "outside the kata's two folders"


def inherited(about: About, found: Tree, folder: str) -> Given:
    """The given code of a kata. `folder` is the name of the one that the files were found in."""
    left = unfit(about, found)
    fit = {path: decode(to_bytes(text), path) for path, text in found.items() if path not in left}
    given = Given(TITLE, WORDS, moved(about, fit, folder))
    _require_usable(about, given, folder)
    return given


def unfit(about: About, found: Tree) -> dict[str, Unfit]:
    """The files that are left out, and why."""
    left = {path: why for path, text in found.items() if (why := _why_unfit(path, text))}
    rest = {path: text for path, text in found.items() if path not in left}
    return left | dict.fromkeys(sorted(rest.keys() - places(about, rest)), Unfit.OUTSIDE)


def _why_unfit(path: str, text: str) -> Unfit | None:
    reasons = {
        Unfit.SECRET: is_secret(path),
        Unfit.LITTER: is_litter(path),
        Unfit.SETTING: "/." in f"/{path}" or path in (*SETTINGS, "setup.py"),
        Unfit.LINK: isinstance(text, Link),
        Unfit.LARGE: isinstance(text, Opaque) or len(to_bytes(text)) > LARGEST_TEXT,
        Unfit.BINARY: not (path.endswith(".py") or _is_text(text)),  # Such code is refused.
    }
    return next((why for why, holds in reasons.items() if holds), None)


def _is_text(text: str) -> bool:
    try:
        decode(to_bytes(text), "")
    except UsageError:
        return False
    return True


def _require_usable(about: About, given: Given, folder: str) -> None:
    if not any(
        text for path, text in under(given.files, about.code).items() if path.endswith(".py")
    ):
        raise UsageError(f"{folder} has no Python code that a kata could start from.")
    require_plain_text(given.files.items())
    if len(to_bytes(render_given(given))) > LARGEST_FILE:
        raise UsageError(
            f"{folder} would make a {GIVEN_FILE} of over 1 MB. Copy out the part to work on."
        )


def require_passing(run: Run) -> None:
    """The given tests must pass, since no move could answer a red one."""
    if not run.is_passing:
        cause = "".join(f" ({each.test}: {each.gist})" for each in run.failures[:1])
        raise UsageError(
            f"in the kata's folders the given tests are {run.verdict}: {run.summary}{cause}. "
            "A kata starts on green, or with no tests. Mend them, or take them out."
        )


def places(about: About, tree: Tree) -> dict[str, str]:
    """Where each file goes. A folder in the kata's own layout is taken as it is."""
    if under(tree, about.code):
        return {path: path for path in under(tree, *about.folders)}
    found = {path: _place(about, path) for path in tree}
    for place, paths in groupby(lambda path: found[path], found).items():
        if len(paths) > 1:
            raise UsageError(f"{' and '.join(paths)} would both become {place}. Rename one.")
    return found


def _place(about: About, path: str) -> str:
    inner = re.sub(rf"^(src/)?({about.name}/)?", "", path)
    inner = re.sub(r"\btests?\.py$", f"test_{about.name}.py", inner)  # So that pytest finds it.
    if KATA.is_test(inner):
        return about.tests + re.sub("^tests?/", "", inner)
    return about.code + inner


def moved(about: About, tree: Tree, folder: str) -> Tree:
    """The files in their new places."""
    to = places(about, tree)
    sources = [old for old, new in to.items() if old != new and old.endswith(".py")]
    renames = dict(rename for path in sources for rename in _renames(about, path, folder))
    if "__init__.py" in tree:  # Inside a package, `import types` never meant its own types.py.
        renames = {
            name: rename for name, rename in renames.items() if name not in sys.stdlib_module_names
        }
    return {
        new: _with_new_imports(renames, tree[old]) if old in sources else tree[old]
        for old, new in to.items()
    }


def _renames(about: About, path: str, folder: str) -> Iterator[tuple[str, str]]:
    """The names by which this file could be imported, and what they become."""
    code, tests = f"kata.{about.name}", f"tests.{about.name}"
    match path.removeprefix("src/").removesuffix(".py").split("/"):
        case ["__init__"]:
            yield folder, code
        case ["tests" | "test" as top, name, *_]:
            yield from [(top, tests), (name, f"{tests}.{name}")]
        case [top, _, *_] if top == about.name:
            yield top, code
        case [top] if KATA.is_test(path):
            yield top, f"{tests}.{top}"
        case [top, *_]:
            yield top, f"{code}.{top}"


def _with_new_imports(renames: Renames, source: str) -> str:
    def imports(found: re.Match[str]) -> str:
        return found[1] + re.sub(
            r"[\w.]+( +as +\w+)?", lambda one: _import(renames, one[0]), found[2]
        )

    return FROM.sub(
        lambda found: found[1] + _renamed(renames, found[2]), IMPORT.sub(imports, source)
    )


def _import(renames: Renames, clause: str) -> str:
    """One clause of an `import`, which binds the name that it did before.

    >>> _import({"shop": "kata.till.shop"}, "shop")
    'kata.till.shop as shop'
    """
    name, *alias = clause.split()
    top = name.partition(".")[0]
    if alias or top not in renames:
        return _renamed(renames, name) + clause.removeprefix(name)
    binding = f"{renames[top]} as {top}"
    return binding if name == top else f"{_renamed(renames, name)}, {binding}"


def _renamed(renames: Renames, name: str) -> str:
    top, dot, rest = name.partition(".")
    return renames.get(top, top) + dot + rest
