"""Compiling the project's files: cached by their contents, and instrumented for coverage.

Python's own cache goes by a file's size and its date in whole seconds, so it would take a quick
edit for the code before it. This one never does, and it writes nothing into the project.
"""

import _imp
import ast
import gc
import marshal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from types import CodeType
from typing import Any
from zlib import crc32

import pytest

from . import internals
from .layout import Layout
from .unpatched import os, read_bytes

CALLS, LINES = "_kata_calls", "_kata_lines"  # Built-in names. Each marker is a look-up in one.
BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
SCOPES = ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
PYTHONS_OWN = SourceFileLoader.source_to_code


class Compiler:
    """It takes over from Python's loader and from pytest's. Any other loader is left alone."""

    def __init__(self, layout: Layout, folder: str, instruments: Callable[[], bool]) -> None:
        self.layout, self.folder, self.instruments = layout, folder, instruments

    def install(self) -> None:
        get_code = SourceFileLoader.get_code

        def code_of(loader: SourceFileLoader, name: str) -> CodeType | None:
            is_usual = getattr(loader.source_to_code, "__func__", None) is PYTHONS_OWN
            is_ours = is_usual and type(loader) is SourceFileLoader and self.caches(loader.path)
            return self.compiled(loader.path) if is_ours else get_code(loader, name)

        SourceFileLoader.get_code = code_of  # type: ignore[method-assign,assignment]
        internals.compile_tests_with(self.rewritten)

    def caches(self, file: str) -> bool:
        """A library's file too, if Python has no bytecode for it and may write none."""
        if self.layout.is_own(file):
            return True
        return sys.dont_write_bytecode and not os.path.exists(cache_from_source(file))

    def rewritten(self, file: str, config: pytest.Config) -> CodeType | None:
        """Pytest rewrites the assertions of every plugin's package too, which is slow.

        Where it may keep the result, that is left to it. A kata does without.
        """
        if self.layout.is_own(file):
            return self.compiled(file, config)
        if not sys.dont_write_bytecode:
            return None
        if self.layout.is_kata:
            return SourceFileLoader("plugin", file).get_code("plugin")
        return self.compiled(file, config)

    def compiled(self, file: str, config: pytest.Config | None = None) -> CodeType:
        """Each source file has one place, which holds its latest code. Its copies share it."""
        is_own, source = self.layout.is_own(file), read_bytes(file)
        path, instruments = self.layout.relative(file) if is_own else file, self.instruments()
        rewriting = config and (pytest.__version__, config.getini("enable_assertion_pass_hook"))
        key = ascii((path, rewriting, is_own and instruments, sys.version, sys.flags.optimize))

        def make() -> CodeType:
            code: Any = ast.parse(source, file) if config or instruments else source
            if is_own and instruments:
                instrument(code, path)
            if config:
                internals.rewrite_asserts(code, source, file, config)
            return compile(code, file, "exec", dont_inherit=True)

        place, digest = os.path.join(self.folder, _hash(key.encode()).hex()), _hash(source)
        if known := _recall(place, digest, file):
            return known
        with _one_at_a_time(os.path.join(self.folder, "lock"), digest):
            return _recall(place, digest, file) or _make_and_keep(place, digest, make)


def _hash(data: bytes) -> bytes:
    return sha256(data).digest()


def _recall(place: str, digest: bytes, file: str) -> CodeType | None:
    with suppress(OSError, EOFError, ValueError):
        if (kept := read_bytes(place)).startswith(digest):
            code: CodeType = marshal.loads(kept[len(digest) :])
            _imp._fix_co_filename(code, file)  # type: ignore[attr-defined]
            return code
    return None


def _make_and_keep(place: str, digest: bytes, make: Callable[[], CodeType]) -> CodeType:
    """Code that draws a warning is not kept, since the settings may make an error of that."""
    with _without_collecting(), warnings.catch_warnings(record=True) as drawn:
        warnings.simplefilter("always")
        code = make()
    if drawn:
        return make()
    with suppress(OSError):
        with open(draft := f"{place}.{os.getpid()}", "wb") as file:
            file.write(digest + marshal.dumps(code))
        os.replace(draft, place)
    return code


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A syntax tree is a host of objects, and no garbage."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@contextmanager
def _one_at_a_time(file: str, job: bytes) -> Iterator[None]:
    """Wait while another worker does the same job. Where that cannot be told, both do it."""
    with ExitStack() as held:
        with suppress(OSError, AttributeError):
            held.callback(os.close, locks := os.open(file, os.O_WRONLY | os.O_CREAT))
            os.lseek(locks, crc32(job), os.SEEK_SET)
            os.lockf(locks, os.F_LOCK, 1)
        yield


def instrument(module: ast.Module, path: str) -> ast.Module:
    """Every statement gets a marker. So do the module and its outermost functions, by name.

    Python's tracing would tell what has run too, but it slows all code several times.

    >>> print(ast.unparse(instrument(ast.parse("def f():\\n return 1"), "a.py")))
    _kata_calls[('a.py', '<module>')]
    _kata_lines[('a.py', 1)]
    <BLANKLINE>
    def f():
        _kata_calls[('a.py', 'f')]
        _kata_lines[('a.py', 2)]
        return 1
    """
    waiting: list[tuple[Any, bool]] = [(module, False)]
    for node, is_local in waiting:
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        for block in filter(vars(node).get, BLOCKS):
            parts = getattr(node, block)
            waiting += ((part, is_local or is_function) for part in parts)
            first = _head(node) if isinstance(node, SCOPES) else 0
            if isinstance(parts[0], ast.stmt):
                markers = [_marker(LINES, (path, part.lineno), part) for part in parts]
                rest = zip(markers[first:], parts[first:], strict=True)
                parts[first:] = [*markers[:first], *(each for pair in rest for each in pair)]
            if node is module or (is_function and not is_local):
                key = path, getattr(node, "name", "<module>")
                parts.insert(first, _marker(CALLS, key, parts[min(first, len(parts) - 1)]))
    return module


def _head(scope: Any) -> int:
    """How many statements must stay first: a docstring, and imports from the future."""
    futures = sum(getattr(each, "module", "") == "__future__" for each in scope.body)
    return futures if ast.get_docstring(scope, clean=False) is None else futures + 1


def _marker(name: str, key: Any, beside: ast.stmt) -> ast.stmt:
    at: Any = {"lineno": beside.lineno, "col_offset": beside.col_offset}
    table = ast.Name(name, ast.Load(), **at)
    return ast.Expr(ast.Subscript(table, ast.Constant(key, **at), ast.Load(), **at), **at)
