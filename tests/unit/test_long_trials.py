"""CI runs neither the benchmarks nor the robustness trials, so a rename could break them unseen."""

import ast

import pytest

from tests.commands import ROOT

SCRIPTS = [*ROOT.glob("tests/benchmarks/*.py"), *ROOT.glob("tests/robustness/*.py")]
THEIR_OWN = ("tests.benchmarks", "tests.robustness")


@pytest.mark.parametrize("script", sorted(SCRIPTS), ids=lambda script: script.name)
def test_each_name_that_it_imports_from_the_project_exists(script):
    imports = (each for each in ast.parse(script.read_bytes()).body if type(each) is ast.ImportFrom)
    for each in imports:
        if each.module.startswith(("kata.", "tests.")) and not each.module.startswith(THEIR_OWN):
            names = [alias.name for alias in each.names]
            module = __import__(each.module, fromlist=names)
            assert [name for name in names if not hasattr(module, name)] == []
