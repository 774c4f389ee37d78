"""Compiled code for the project's files, filed by their contents.

Python goes by a file's size and its date in whole seconds, so it would take a quick edit for the
code before it. This never does, and it writes nothing into the project.
"""

import _imp
import ast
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

from .layout import Layout
from .tripwires import wired


def compile_by_content(layout: Layout, folder: Path, is_wired: Callable[[], bool]) -> None:
    """Take over from Python's loader, and from pytest's, for the files that are the project's."""
    get_code, exec_module = SourceFileLoader.get_code, AssertionRewritingHook.exec_module

    def compiled(file: str, way: str, parse: Callable[[bytes], bytes | ast.Module]) -> CodeType:
        """Each source file has one place, which holds its latest code. Its copies share it."""
        path = layout.relative(file)
        place = folder / sha256(ascii((path, way, is_wired(), sys.version)).encode()).hexdigest()
        if is_wired():
            return _compiled(
                place, file, lambda source: wired(ast.parse(parse(source), file), path)
            )
        return _compiled(place, file, parse)

    def code_of(loader: SourceFileLoader, name: str) -> CodeType | None:
        if not layout.is_own(loader.path):
            return get_code(loader, name)
        return compiled(loader.path, "code", lambda source: source)

    def run_rewritten(hook: AssertionRewritingHook, module: ModuleType) -> None:
        if not layout.is_own(file := str(module.__spec__ and module.__spec__.origin)):
            return exec_module(hook, module)

        def rewritten(source: bytes) -> ast.Module:
            rewrite_asserts(tree := ast.parse(source, file), source, file, hook.config)
            return tree

        hook._rewritten_names[module.__name__] = Path(file)
        return exec(compiled(file, pytest.__version__, rewritten), vars(module))

    for loader, name, ours in (
        (SourceFileLoader, "get_code", code_of),
        (AssertionRewritingHook, "exec_module", run_rewritten),
    ):
        setattr(loader, name, ours)


def _compiled(place: Path, file: str, prepare: Callable[[bytes], bytes | ast.Module]) -> CodeType:
    with open(file, "rb") as stream:
        source = stream.read()
    digest = sha256(source).digest()
    with suppress(OSError, EOFError, ValueError), open(place, "rb") as kept:
        if kept.read(len(digest)) == digest:
            known: CodeType = marshal.loads(kept.read())
            _imp._fix_co_filename(known, file)  # type: ignore[attr-defined]
            return known
    tracer = sys.gettrace()
    sys.settrace(None)  # It would slow the rewriting of asserts fivefold.
    try:
        code = compile(prepare(source), file, "exec", dont_inherit=True)
    finally:
        sys.settrace(tracer)
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        (draft := Path(f"{place}.{os.getpid()}")).write_bytes(digest + marshal.dumps(code))
        draft.replace(place)
    return code
