"""Self-mutation: mutate each dojo module that has a file of unit tests, against the unit tests.

The tests of kata/dojo/core/tree.py are tests/unit/core/test_tree.py.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.core.tree import under
from kata.dojo.shell.disk import write_tree
from tests.commands import KATA, ROOT, read_folder, run

SETTINGS = """\
[tool.pytest.ini_options]
pythonpath = ["."]

[tool.mutmut]
source_paths = {sources}
pytest_add_cli_args = ["--doctest-modules"]
pytest_add_cli_args_test_selection = {tests}
disable_mutation_types = ["string"]  # Mostly the wording of messages, which may change.
"""


def unit_tests_of(module):
    folder, _, name = module.removeprefix("kata/dojo/").rpartition("/")
    return f"tests/unit/{folder}/test_{name}"


def project():
    ours = under(read_folder(ROOT), "kata/", "tests/")
    sources = [path for path in under(ours, "kata/dojo/") if unit_tests_of(path) in ours]
    tests = [*map(unit_tests_of, sources), *sources]
    return {**ours, "pyproject.toml": SETTINGS.format(sources=sources, tests=tests)}


def undergo():
    with TemporaryDirectory() as scratch:
        write_tree(Path(scratch), project())
        done = run(*KATA, "mutate", scratch, "--python", sys.executable, timeout=4 * 3600)
    yield f"FAILED {done.stderr}" if done.returncode else done.stdout
