"""Compiled code for the project's files, filed by their contents.

Python goes by a file's size and its date in whole seconds, so it would take a quick edit for the
code before it. This never does, and it writes nothing into the project.
"""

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


def compile_by_content(is_own: Callable[[str], bool], folder: Path) -> None:
    """Take over from Python's loader, and from pytest's, for the files that are the project's."""
    get_code, exec_module = SourceFileLoader.get_code, AssertionRewritingHook.exec_module

    def code_of(loader: SourceFileLoader, name: str) -> CodeType | None:
        if not is_own(loader.path):
            return get_code(loader, name)
        return _compiled(folder, loader.path, "code", lambda source: source)

    def run_rewritten(hook: AssertionRewritingHook, module: ModuleType) -> None:
        if not is_own(file := str(module.__spec__ and module.__spec__.origin)):
            return exec_module(hook, module)

        def rewritten(source: bytes) -> ast.Module:
            rewrite_asserts(tree := ast.parse(source, file), source, file, hook.config)
            return tree

        hook._rewritten_names[module.__name__] = Path(file)
        return exec(_compiled(folder, file, pytest.__version__, rewritten), vars(module))

    for loader, name, ours in (
        (SourceFileLoader, "get_code", code_of),
        (AssertionRewritingHook, "exec_module", run_rewritten),
    ):
        setattr(loader, name, ours)


def _compiled(
    folder: Path, file: str, way: str, prepare: Callable[[bytes], bytes | ast.Module]
) -> CodeType:
    """Each source file has one place in the folder, which holds its latest code."""
    with open(file, "rb") as stream:
        source = stream.read()
    place = os.path.join(folder, sha256(ascii((file, way, sys.version)).encode()).hexdigest())
    digest = sha256(source).digest()
    with suppress(OSError, EOFError, ValueError), open(place, "rb") as kept:
        if kept.read(len(digest)) == digest:
            known: CodeType = marshal.loads(kept.read())
            return known
    code = compile(prepare(source), file, "exec", dont_inherit=True)
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
        (draft := Path(f"{place}.{os.getpid()}")).write_bytes(digest + marshal.dumps(code))
        draft.replace(place)
    return code
