"""The worker's use of pytest's private names. CI runs this on the oldest pytest and the newest."""

import ast
import re

from kata.dojo.worker import internals
from tests.commands import ROOT

WORKER = ROOT / "kata/dojo/worker"


def test_this_pytest_has_every_private_name_that_the_worker_uses():
    assert internals.ARE_PRESENT, [name for name, found in internals._FOUND.items() if not found]


def imports_a_private_module(file):
    nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
    return any(re.search(r"\b_pytest\b", ast.unparse(node)) for node in filter(is_an_import, nodes))


def is_an_import(node):
    if isinstance(node, ast.Call):
        return ast.unparse(node.func).endswith(("import_module", "__import__"))
    return isinstance(node, ast.Import | ast.ImportFrom)


def test_only_one_file_imports_pytests_private_modules():
    files = filter(imports_a_private_module, WORKER.rglob("*.py"))
    assert list(files) == [WORKER / "internals.py"]
