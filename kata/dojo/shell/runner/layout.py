"""The worker's view of the project: which files and modules are its own."""

import os
import sys
from collections.abc import Iterator, Sequence, Set
from pathlib import Path
from types import ModuleType

ENVIRONMENTS = ("site-packages", "dist-packages")


class Layout:
    def __init__(self, root: str, paths: Sequence[str], original: str, is_kata: bool) -> None:
        """`original` is the folder that `root` is a copy of, if it is one."""
        self.root, self.original = Path(root), original
        self.is_kata = is_kata
        self.sources = [self.root / path for path in paths]
        self.rootdir = self.root  # Pytest's, from which it names the tests. It may lie higher.

    def take_the_path(self) -> None:
        """The project's code comes first. In a copy, so it does for the tests' own Pythons."""
        if self.original:
            installed = (Path(each) for each in sys.path if _lies_in(each, self.original))
            self.sources += [self.root / each.relative_to(self.original) for each in installed]
            paths = [*map(str, self.sources), os.environ.get("PYTHONPATH")]
            os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        sys.path[:0] = map(str, self.sources)

    def is_own(self, file: str) -> bool:
        return _lies_in(file, str(self.root))

    def relative(self, file: str) -> str:
        return os.path.relpath(file, self.root).replace(os.sep, "/")

    def name(self, node: str) -> str:
        """A test's id, with its path from the project's root."""
        if self.rootdir == self.root:
            return node
        path, colons, rest = node.partition("::")
        return self.relative(str(self.rootdir / path)) + colons + rest

    def supplies(self, module: str) -> bool:
        """Has the project a module, or a package with an __init__.py, that this name is in?"""
        top = module.partition(".")[0]
        files = (f"{top}.py", f"{top}/__init__.py")
        return any(os.path.isfile(f"{source}/{file}") for source in self.sources for file in files)

    def has_folder(self, module: str) -> bool:
        """A folder is a package too, unless one with an __init__.py is installed."""
        return any((source / module.partition(".")[0]).is_dir() for source in self.sources)

    def has_loaded_code(self) -> bool:
        return any(self.is_own(file) for _, file in _loaded())

    def shadowed(self) -> list[str]:
        """Libraries that are loaded already, and that the project has its own version of."""
        names = (os.listdir(source) for source in self.sources if source.is_dir())
        tops = {name.removesuffix(".py") for each in names for name in each}
        loaded = (tops & sys.modules.keys()) - {*sys.stdlib_module_names, "__main__"}
        return [name for name in loaded if self.supplies(name)]

    def outsiders(self, preloaded: set[str]) -> Iterator[str]:
        """Modules that the project should have supplied, but that came from somewhere else."""
        for name, file in _loaded(but=preloaded):
            is_the_tool = name == "kata" and (self.is_kata or self.has_folder(name))
            is_the_original = self.original and _lies_in(file, self.original)
            if (is_the_tool or is_the_original) and not self.is_own(file):
                yield f"{name} is {file}"


def _lies_in(path: str, folder: str) -> bool:
    """An environment is no part of the project, even if it is kept in the project's folder."""
    if not f"{path}{os.sep}".startswith(f"{folder}{os.sep}"):
        return False
    is_pythons = sys.base_prefix.startswith(folder + os.sep) and path.startswith(sys.base_prefix)
    return not (is_pythons or any(name in path[len(folder) :] for name in ENVIRONMENTS))


def _loaded(but: Set[str] = frozenset()) -> Iterator[tuple[str, str]]:
    """The modules' names and files. A lazy module is not woken."""
    for name in sorted(sys.modules.keys() - but):
        module = sys.modules.get(name)
        is_module = issubclass(type(module), ModuleType) and not name.startswith("_dojo")
        if is_module and (file := object.__getattribute__(module, "__dict__").get("__file__")):
            yield name, str(file)
