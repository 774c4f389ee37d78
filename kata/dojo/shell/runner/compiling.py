"""Compiled code for the project's files, filed by their contents.

Python goes by a file's size and its date in whole seconds, so it would take a quick edit for the
code before it. This never does, and it writes nothing into the project.
"""

import _imp
import ast
import gc
import marshal
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

import pytest
from _pytest.assertion.rewrite import AssertionRewritingHook, rewrite_asserts

from .. import system
from .layout import Layout
from .tripwires import wired

Prepare = Callable[[bytes], bytes | ast.Module]


def compile_by_content(layout: Layout, folder: Path, is_wired: Callable[[], bool]) -> None:
    """Take over from Python's loader, and from pytest's, for the files that are the project's."""
    get_code, exec_module = SourceFileLoader.get_code, AssertionRewritingHook.exec_module
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)

    def compiled(file: str, config: pytest.Config | None = None) -> CodeType:
        """Each source file has one place, which holds its latest code. Its copies share it."""
        path, way = layout.relative(file), (config and pytest.__version__, is_wired(), sys.version)

        def prepare(source: bytes) -> bytes | ast.Module:
            if not (config or is_wired()):
                return source
            module = ast.parse(source, file)
            if is_wired():
                wired(module, path)
            if config:
                rewrite_asserts(module, source, file, config)
            return module

        return _compiled(folder / sha256(ascii((path, way)).encode()).hexdigest(), file, prepare)

    def code_of(loader: SourceFileLoader, name: str) -> CodeType | None:
        return compiled(loader.path) if layout.is_own(loader.path) else get_code(loader, name)

    def run_rewritten(hook: AssertionRewritingHook, module: ModuleType) -> None:
        if not layout.is_own(file := str(module.__spec__ and module.__spec__.origin)):
            return exec_module(hook, module)
        hook._rewritten_names[module.__name__] = Path(file)
        return exec(compiled(file, hook.config), vars(module))

    for loader, name, ours in (
        (SourceFileLoader, "get_code", code_of),
        (AssertionRewritingHook, "exec_module", run_rewritten),
    ):
        setattr(loader, name, ours)


def _compiled(place: Path, file: str, prepare: Prepare) -> CodeType:
    with open(file, "rb") as stream:
        source = stream.read()
    digest = sha256(source).digest()
    if known := _recalled(place, digest, file):
        return known
    with system.turn(place.with_name("turns"), digest):  # Another worker may be at the same file.
        return _recalled(place, digest, file) or _kept(place, digest, _made(file, source, prepare))


def _recalled(place: Path, digest: bytes, file: str) -> CodeType | None:
    with suppress(OSError, EOFError, ValueError), open(place, "rb") as kept:
        if kept.read(len(digest)) == digest:
            known: CodeType = marshal.loads(kept.read())
            _imp._fix_co_filename(known, file)  # type: ignore[attr-defined]
            return known
    return None


def _made(file: str, source: bytes, prepare: Prepare) -> CodeType:
    was_collecting = gc.isenabled()
    gc.disable()  # A syntax tree is a host of objects, and no garbage.
    try:
        return compile(prepare(source), file, "exec", dont_inherit=True)
    finally:
        if was_collecting:
            gc.enable()


def _kept(place: Path, digest: bytes, code: CodeType) -> CodeType:
    with suppress(OSError):
        (draft := Path(f"{place}.{os.getpid()}")).write_bytes(digest + marshal.dumps(code))
        draft.replace(place)
    return code
