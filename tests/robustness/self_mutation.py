"""Our own medicine: mutate the pure modules of the dojo, against their quick tests."""

from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.core.tree import under
from kata.dojo.shell.disk import write_tree
from tests.commands import KATA, ROOT, read_folder, run

PURE = [
    *["core/tree", "core/text", "steps/diffs", "steps/markdown", "steps/stepfile", "steps/model"],
    *["steps/history", "steps/targets", "steps/journal", "core/definitions"],
    *["practice/people/turns", "practice/people/persons", "practice/retro", "practice/ledger"],
]
TESTS = [
    *[
        "core/test_tree",
        "core/test_text",
        "steps/test_diffs",
        "steps/test_stepfile",
        "steps/test_model",
    ],
    *["steps/test_history", "steps/test_targets", "core/test_definitions"],
    *["practice/test_turns", "practice/test_people", "practice/test_retro", "practice/test_ledger"],
]
SOURCES = [f"kata/dojo/{module}.py" for module in PURE]
SETTINGS = f"""\
[tool.mutmut]
source_paths = {SOURCES}
pytest_add_cli_args = ["--noconftest", "--doctest-modules"]
pytest_add_cli_args_test_selection = {[f"tests/dojo/{each}.py" for each in TESTS] + SOURCES}
disable_mutation_types = ["string"]  # Mostly the wording of messages, which may change.
"""


def undergo():
    with TemporaryDirectory() as scratch:
        ours = under(
            read_folder(ROOT), "kata/__init__", "kata/dojo/", "tests/dojo/", "tests/sample"
        )
        write_tree(Path(scratch), {**ours, "tests/__init__.py": "", "pyproject.toml": SETTINGS})
        done = run(*KATA, "mutate", scratch)
    yield f"FAILED {done.stderr}" if done.returncode else done.stdout
