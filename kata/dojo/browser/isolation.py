"""Keeping one run from the next, where there is no fork: what a run changes is put back.

The tool and the learner's code are both called `kata`, so they take turns in `sys.modules`.
"""

import os
import random
import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, chdir, contextmanager, suppress
from importlib import import_module
from linecache import clearcache
from types import ModuleType
from typing import Any

from kata.dojo.core.tree import Tree
from kata.dojo.worker.layout import Layout, loaded_modules

IMPORT = re.compile(r"^[ \t]*(?:from|import) [^#\n]*", re.MULTILINE)
# Importing `this` or `antigravity` has an effect, which belongs to the run.
LIBRARIES = {*sys.stdlib_module_names, "toolz", "hypothesis"} - {"this", "antigravity"}


@contextmanager
def isolated(tree: Tree, layout: Layout) -> Iterator[None]:
    """Inside, the tree's folder is the current one, and its packages are the ones to import."""
    with ExitStack() as stack:
        for module in {sys.modules["builtins"], sys, *_libraries_of(tree)}:
            stack.callback(_put_back, vars(module), vars(module).copy())
        sys.path, sys.meta_path = sys.path.copy(), sys.meta_path.copy()
        stack.callback(_put_back, os.environ, dict(os.environ))
        stack.callback(sys.setrecursionlimit, sys.getrecursionlimit())
        stack.callback(sys.settrace, sys.gettrace())
        stack.callback(random.seed)
        stack.callback(clearcache)
        stack.enter_context(chdir(layout.root))
        stack.enter_context(_own_modules(layout))
        layout.take_the_path()
        layout.forget_listings()
        yield


def _libraries_of(tree: Tree) -> Iterator[ModuleType]:
    """Those that it imports, and so may patch. They are loaded now, in no test's time."""
    lines = (line for path in tree if path.endswith(".py") for line in IMPORT.findall(tree[path]))
    for name in sorted(set(re.findall(r"[\w.]+", " ".join(lines)))):
        if name.partition(".")[0] in LIBRARIES:
            with suppress(ImportError):  # The run will say so.
                yield import_module(name)


def _put_back(now: Any, before: Mapping[str, object]) -> None:
    """A package keeps the modules that were imported into it meanwhile."""
    now.update(before)
    for name in now.keys() - before.keys():
        if not isinstance(now[name], ModuleType):
            del now[name]


@contextmanager
def _own_modules(layout: Layout) -> Iterator[None]:
    before = sys.modules.copy()
    tools = {name for name in before if name.partition(".")[0] == "kata"}
    for name in tools:
        del sys.modules[name]
    try:
        yield
    finally:
        files = dict(loaded_modules(but=before.keys()))
        for name in sys.modules.keys() - before.keys():
            if layout.is_own(files.get(name, "")) or layout.has_folder(name):
                del sys.modules[name]
        sys.modules.update(before)
