"""Where a worker's code comes from: the project, which it tests, and the libraries around it."""

import sys
from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from .unpatched import lies_in, os

ENVIRONMENTS = ("site-packages", "dist-packages")
STANDARD_LIBRARY = os.path.dirname(os.__file__)
HYPOTHESIS, TOOLZ = "hypothesis.strategies", "toolz"
# To import one of these has an effect. The last is how a run is seen to start a program.
NOT_PRELOADED = {"antigravity", "idlelib", "readline", "rlcompleter", "this", "multiprocessing"}


class Layout:
    """Which files and modules are the project's own."""

    def __init__(self, root: str, paths: Sequence[str], original: str, is_kata: bool) -> None:
        """`original` is the folder that `root` is a copy of, if it is one."""
        self.root, self.original, self.is_kata = Path(root), original, is_kata
        self.sources = [os.path.normpath(os.path.join(root, path)) for path in paths]
        self.rootdir = root  # Pytest's, from which it names the tests. It may lie higher.
        self._folder = root

    def take_the_path(self) -> None:
        """The root goes first, as under `python -m pytest`, and folders such as `src` go last.

        In a copy, they go before the installed packages, which may hold the original code. The
        Pythons that the tests start are told of them too.
        """
        folders = [each for each in self.sources if each != self._folder and _holds_modules(each)]
        if self.original:
            sys.path[:] = map(self.in_the_copy, sys.path)
            folders += filter(self.is_own, sys.path)
            told = [self._folder, *folders, os.environ.get("PYTHONPATH")]
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, told))
        installed = (at for at, each in enumerate(sys.path) if is_installed(each))
        at = next(installed, len(sys.path)) if self.original else len(sys.path)
        sys.path[at:at] = folders
        sys.path.insert(0, self._folder)
        self.sources = list(dict.fromkeys([*self.sources, *folders]))

    def in_the_copy(self, path: str) -> str:
        return self._folder + path[len(self.original) :] if self.is_original(path) else path

    def is_own(self, file: str) -> bool:
        return _belongs_to(file, self._folder)

    def is_original(self, file: str) -> bool:
        return bool(self.original) and _belongs_to(file, self.original)

    def relative(self, file: str) -> str:
        return os.path.relpath(file, self._folder).replace(os.sep, "/")

    def name(self, node: str) -> str:
        """A test's id, with its path from the project's root."""
        if self.rootdir == self._folder:
            return node
        path, colons, rest = node.partition("::")
        return self.relative(os.path.join(self.rootdir, path)) + colons + rest

    def supplies(self, module: str) -> bool:
        """Has the project a module, or a package with an __init__.py, that this name is in?"""
        top = module.partition(".")[0]
        files = (f"{top}.py", f"{top}/__init__.py")
        return any(os.path.isfile(f"{source}/{file}") for source in self.sources for file in files)

    def has_folder(self, module: str) -> bool:
        """A folder is a package too, unless one with an __init__.py is installed."""
        top = module.partition(".")[0]
        return any(os.path.isdir(os.path.join(source, top)) for source in self.sources)

    def is_loaded(self) -> bool:
        """Has any of the project's code been imported, or a library that it would replace?"""
        is_imported = (self.is_own(file) or self.is_original(file) for _, file in loaded_modules())
        return any(is_imported) or self.shadows_a_library()

    def shadows_a_library(self) -> bool:
        names = (os.listdir(source) for source in self.sources if os.path.isdir(source))
        tops = {name.removesuffix(".py") for each in names for name in each}
        loaded = (tops & sys.modules.keys()) - {*sys.stdlib_module_names, "__main__"}
        return any(map(self.supplies, loaded))

    def forget_listings(self) -> None:
        """Python remembers which files a folder had at its last import."""
        for folder in list(sys.path_importer_cache):
            if lies_in(str(folder), self._folder):
                del sys.path_importer_cache[folder]

    def outsiders(self, preloaded: Set[str]) -> Iterator[str]:
        """Modules that the project should have supplied, but that came from somewhere else."""
        for name, file in loaded_modules(but=preloaded):
            is_the_tool = name == "kata" and (self.is_kata or self.has_folder(name))
            if (is_the_tool or self.is_original(file)) and not self.is_own(file):
                yield f"{name} is {file}"


class Libraries:
    """The libraries that a warm process has loaded, in order to tell when one changes on disk."""

    def __init__(self) -> None:
        self._stamps: dict[str, object] = {}

    def record(self) -> None:
        """A package that is newly installed shows in the listing of its folder."""
        files = (file for _, file in loaded_modules() if not is_standard(file))
        for path in {*files, *filter(is_installed, sys.path)} - self._stamps.keys():
            self._stamps[path] = _stamp(path)

    def have_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: str) -> object:
    with suppress(OSError):
        if os.path.isdir(path):
            return set(os.listdir(path)) - {"__pycache__"}
        status = os.stat(path)
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino
    return None


def is_installed(path: str) -> bool:
    return any(name in path for name in ENVIRONMENTS)


def is_standard(path: str) -> bool:
    return lies_in(path, STANDARD_LIBRARY) and not is_installed(path)


def can_be_preloaded(module: str) -> bool:
    """
    >>> [can_be_preloaded(name) for name in ("unittest.mock", "this", "django")]
    [True, False, False]
    """
    top = module.partition(".")[0]
    is_harmless = top in sys.stdlib_module_names and top not in NOT_PRELOADED
    return is_harmless or module in (HYPOTHESIS, TOOLZ)


def is_worth_preloading(module: str, file: str) -> bool:
    """For a mutant's run. The project's own module of the same name never is."""
    is_the_library = is_installed(file) if module == TOOLZ else is_standard(file)
    return is_the_library and can_be_preloaded(module)


def _holds_modules(folder: str) -> bool:
    """A `src` with an __init__.py is a package, and its modules are imported through it."""
    return not os.path.isfile(os.path.join(folder, "__init__.py"))


def _belongs_to(path: str, folder: str) -> bool:
    """An environment is no part of the project, even if it is kept in the project's folder."""
    if not lies_in(path, folder):
        return False
    is_pythons = sys.base_prefix.startswith(folder + os.sep) and path.startswith(sys.base_prefix)
    return not (is_pythons or is_installed(path[len(folder) :]))


def loaded_modules(but: Set[str] = frozenset()) -> Iterator[tuple[str, str]]:
    """Their names and files, apart from the worker's own. A lazy module is not woken."""
    for name in sorted(sys.modules.keys() - but):
        module = sys.modules.get(name)
        is_module = issubclass(type(module), ModuleType) and not name.startswith("_dojo")
        if is_module and (file := object.__getattribute__(module, "__dict__").get("__file__")):
            yield name, str(file)
