"""What the practice page loads: Pyodide, the bundled TypeScript, and zips of Python packages.

Each stage of the work is kept in the user's cache, under a digest of all that it is made from.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, to_text, under
from kata.dojo.mutation.cache import digest
from kata.dojo.pages.site import Runtime
from kata.dojo.shell import system
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import PACKAGE

INSTALLED = PACKAGE / "_web"  # Where a wheel has it; a checkout has it beside the package.
WEB = INSTALLED if INSTALLED.is_dir() else PACKAGE.parent / "web"

NOT_SOURCES = {"__pycache__", "node_modules", "dist", "_web", "_steps"}
NOT_IN_THE_PAGE = ("shell/", "server/", "authoring/")
NPM_FILES = ("package.json", "package-lock.json", ".npmrc")
PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
STDLIB = "python_stdlib.zip"
PYGMENTS = {  # The modules that are used, in its packages that have dozens.
    "lexers": ("diff.py", "python.py", "special.py"),
    "formatters": ("terminal.py",),
    "styles": ("default.py",),
}
# The same on every system. MarkupSafe has no pure wheel, but works without its compiled part.
WHEELS = ("--only-binary=:all:", "--platform=manylinux2014_x86_64", "--python-version=3.14")
KEPT_FOR = 7 * 24 * 60 * 60  # Seconds since the last use.

Tell = Callable[[str], None]


def runtime(tell: Tell, web: Path = WEB) -> Runtime:
    """All that the practice pages share. `tell` hears of each stage that is not in the cache."""
    sources = read_sources(web)
    packages = _npm_packages({name: sources[name] for name in NPM_FILES}, tell)
    bundle = read_sources(_bundle(sources, packages))
    zips = read_sources(_zips(sources, packages, tell))
    pyodide = packages / "node_modules" / "pyodide"
    return Runtime(
        pyodide={name: _read(pyodide / name) for name in PYODIDE} | {STDLIB: zips[STDLIB]},
        bundle=bundle,
        python=zips["python.zip"],
        hypothesis=zips["hypothesis.zip"],
        licences="\n\n\n".join(_licences(packages)) + "\n",
    )


# The stages


def _npm_packages(files: Tree, tell: Tell) -> Path:
    def install(folder: Path) -> None:
        npm = _find("npm")
        tell("Fetching Pyodide, the editor and the bundler with npm. This is done once.")
        write_tree(folder, files)
        _run(
            "npm ci",
            [npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"],
            folder,
        )

    return cached("npm", [files, sys.platform], install)


def _bundle(sources: Tree, packages: Path) -> Path:
    def bundle(folder: Path) -> None:
        with _scratch(packages) as scratch:  # Node finds the packages in a folder above.
            write_tree(Path(scratch), sources)
            _run("the bundler", [_find("npm"), "run", "build", "--", folder], Path(scratch))

    return cached("bundle", sources, bundle)


def _wheels(requirements: str, tell: Tell) -> Path:
    def install(folder: Path) -> None:
        pip = [sys.executable, "-P", "-m", "pip", "install", "--no-deps", "--no-compile"]
        pins = [line for line in requirements.splitlines() if line and not line.startswith("#")]
        tell(f"Fetching {len(pins)} Python packages for the page with pip. This is done once.")
        _run("pip", [*pip, "--no-user", *WHEELS, "--target", folder, *pins], folder)

    return cached("wheels", [requirements, WHEELS], install)


def _zips(sources: Tree, packages: Path, tell: Tell) -> Path:
    scripts = under(sources, "python/")
    ours = {
        f"kata/dojo/{path}": text
        for path, text in read_sources(PACKAGE / "dojo").items()
        if not (path.startswith(NOT_IN_THE_PAGE) or path.endswith((".css", ".js")))
    }

    def wanted(requirements: str) -> Tree:
        files = read_sources(_wheels(scripts[requirements], tell))
        return {path: text for path, text in files.items() if is_wanted(path)}

    def pack(folder: Path) -> None:
        trees = {
            "python": {**wanted("python/requirements.txt"), "kata/__init__.py": "", **ours},
            "hypothesis": wanted("python/hypothesis.txt"),
        }
        tell("Compiling the page's Python.")
        with _scratch(packages) as name:
            scratch, unpacked = Path(name), Path(name, "packages")
            write_tree(scratch, scripts)
            for each, tree in trees.items():
                write_tree(unpacked / each, tree)
            _run("Pyodide", [_find("node"), "python/precompile.js", unpacked], scratch)
            for each in trees:
                (folder / f"{each}.zip").write_bytes(_zipped(unpacked / each))
            (unpacked / STDLIB).rename(folder / STDLIB)

    return cached("zips", [scripts, ours, packages.name, _read(Path(__file__))], pack)


def is_wanted(path: str) -> bool:
    """Whether the page needs this file of an installed package.

    >>> [is_wanted(f"pygments/lexers/{name}.py") for name in ("python", "cobol")]
    [True, False]
    >>> [is_wanted(f"toolz-1.2.0.dist-info/{name}") for name in ("licenses/LICENSE", "RECORD")]
    [True, False]
    """
    match path.split("/"):
        case ["pygments", package, name] if package in PYGMENTS:
            return name in ("__init__.py", "_mapping.py", *PYGMENTS[package])
        case [top, *_] if top.endswith(".dist-info"):
            return "license" in path.lower()
        case ["bin", *_] | [_, "tests", *_]:
            return False
    return not path.endswith((".so", ".c", ".pyi"))


def _zipped(folder: Path) -> bytes:
    """The same files give the same bytes, since no date goes in."""
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for file in sorted(filter(Path.is_file, folder.rglob("*"))):
            entry = ZipInfo(file.relative_to(folder).as_posix())
            archive.writestr(entry, file.read_bytes(), ZIP_DEFLATED, compresslevel=9)
    return buffer.getvalue()


def _licences(packages: Path) -> Iterator[str]:
    yield "The practice page is made with these. Each zip has its own licences."
    for path, locked in json.loads(_read(packages / "package-lock.json"))["packages"].items():
        if path and not (locked.get("dev") or locked.get("optional")):
            about = json.loads(_read(packages / path / "package.json"))
            title = f"{about['name']} {about['version']}, {about.get('license', '')}"
            texts = map(_read, sorted((packages / path).glob("LICENSE*")))
            yield "\n\n".join(filter(None, [title, about.get("homepage"), *texts])).strip()


# The cache


def cached(kind: str, made_from: object, make: Callable[[Path], None]) -> Path:
    """A folder that `make` has filled, now or earlier.

    It gets its name in one rename, when it is whole. So a kill leaves nothing half made, and
    two commands may make it at once.
    """
    cache = (system.cache_folder() / "site").absolute()
    folder = cache / f"{kind}-{digest(made_from)}"
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with _scratch(cache) as scratch:
            draft = Path(scratch, kind)
            draft.mkdir()
            make(draft)
            try:
                draft.rename(folder)
            except OSError:
                if not folder.is_dir():  # Or else another command was quicker.
                    raise
            _move_unused(cache, kind, Path(scratch))
    os.utime(folder)
    return folder


def _move_unused(cache: Path, kind: str, trash: Path) -> None:
    """Folders of this kind, and what a killed command left."""
    for folder in [*cache.glob(f"{kind}-*"), *cache.glob("scratch-*")]:
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > KEPT_FOR:
                folder.rename(trash / folder.name)


def _scratch(parent: Path) -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(dir=parent, prefix="scratch-", ignore_cleanup_errors=True)


# Files and programs


def read_sources(root: Path) -> Tree:
    """A folder's files, without what tools have left in it."""
    files = {}
    for folder, folders, names in os.walk(root):
        folders[:] = [name for name in folders if name not in NOT_SOURCES and name[0] != "."]
        for file in filter(Path.is_file, (Path(folder, name) for name in names)):
            files[file.relative_to(root).as_posix()] = _read(file)
    return files


def _read(file: Path) -> str:
    return to_text(file.read_bytes())


def _find(program: str) -> str:
    if found := shutil.which(program):
        return found
    raise UsageError(
        f"the practice page is built with {program}, which is not on PATH. Install Node.js 20 or "
        "later, with npm. `kata site` without --play needs neither."
    )


def _run(name: str, command: list[str | Path], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, input=b"", capture_output=True)
    if done.returncode:
        said = to_text(done.stderr or done.stdout).strip().splitlines()
        if len(said) > 10:  # The cause comes first from npm, and last from Python.
            said[5:-5] = ["..."]
        heading = f"the practice page cannot be built, since {name} failed:"
        raise UsageError("\n  ".join([heading, *said]))
