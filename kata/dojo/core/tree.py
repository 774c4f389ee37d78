"""A tree is a folder as a value: paths, with forward slashes, mapped to their contents.

Contents are text. Bytes that are not UTF-8 ride along as surrogate escapes, so nothing is lost.
"""

import re
from collections.abc import Mapping

Tree = Mapping[str, str]

TEST_FILE = re.compile(r"(^tests?/)|(^|/)(test_[^/]*|[^/]*_test|conftest)\.py$")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def is_test(path: str) -> bool:
    """
    >>> is_test("tests/poker/hands.txt"), is_test("test_it.py"), is_test("kata/poker/hand.py")
    (True, True, False)
    """
    return bool(TEST_FILE.search(path))


def under(tree: Tree, *folders: str) -> Tree:
    """
    >>> under({"kata/a.py": "A", "tests/b.py": "B"}, "kata/")
    {'kata/a.py': 'A'}
    """
    return {path: text for path, text in tree.items() if path.startswith(folders)}


def graft(tree: Tree, donor: Tree, *folders: str) -> Tree:
    """The tree with these folders taken from the donor instead.

    >>> graft({"kata/a.py": "A", "tests/a.py": "A"}, {"tests/b.py": "B"}, "tests/")
    {'kata/a.py': 'A', 'tests/b.py': 'B'}
    """
    kept = {path: text for path, text in tree.items() if not path.startswith(folders)}
    return {**kept, **under(donor, *folders)}


def changed(before: Tree, after: Tree) -> list[str]:
    """The paths that were added, altered or removed.

    >>> changed({"a": "1", "b": "2", "c": "3"}, {"a": "1", "b": "two", "d": "4"})
    ['b', 'c', 'd']
    """
    return sorted(path for path in {*before, *after} if before.get(path) != after.get(path))


def path_fault(path: str) -> str | None:
    """Why a file may not be written at this path on every system, if it may not.

    >>> path_fault("kata/poker/../../../etc/passwd")
    'leaves the tree'
    """
    parts = path.split("/")
    if path.startswith("/") or ".." in parts:
        return "leaves the tree"
    if any(part.lower().rstrip(". ") in (".git", "git~1") for part in parts):
        return "enters .git"
    if not path.isprintable() or re.search(r'[\\:*?"<>|]', path) or {"", "."} & set(parts):
        return "is not a plain path"
    return None
