"""`kata mutate` on projects as they come: any layout, any install, and small questions."""

import json
import re
import site
import subprocess
import sys

import pytest

from kata.dojo.core.tree import as_source
from kata.dojo.mutation.target import target_of
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.mutation import mutants_of
from tests.commands import KATA, kata, posix_only
from tests.shell.mutation.samples import CODE, DOUBLE, SIZE, TESTS, project

CHECKED = "from sums import *\ndef test_it():\n    assert double(3) == 6\n"
IN_A_CHILD = """import subprocess, sys
def test_it():
    check = "import sums; assert sums.double(3) == 6"
    assert subprocess.run([sys.executable, "-c", check], {}).returncode == 0
"""


def report(root, *words):
    return json.loads(kata("mutate", "--json", *words, cwd=root).stdout)


def mutants(root, *words):
    return [each for file in report(root, *words)["files"].values() for each in file["mutants"]]


def git(root, *words, **options):
    command = ["git", "-c", "user.name=Driver", "-c", "user.email=driver@example.org", *words]
    subprocess.run(command, cwd=root, check=True, capture_output=True, **options)


def environment(root, *paths):
    """A .venv that borrows our pytest, and has these folders installed as editable."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / ".venv"], check=True)
    [packages] = root.glob(".venv/lib/*/site-packages")
    (packages / "it.pth").write_text("\n".join(map(str, [*site.getsitepackages(), *paths])))
    return packages


def test_with_no_settings_it_finds_the_code_and_says_what_it_chose(tmp_path):
    guard = "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    N = 1\n"
    files = {"sums/__init__.py": f"from ._made import *\n{guard}{DOUBLE}{SIZE}", TESTS: CHECKED}
    files |= {"sums/_made.py": "V = 1", ".gitignore": "_made.py", "docs/conf.py": "A = 1"}
    write_tree(tmp_path, files)
    git(tmp_path, "init")
    shown = kata("mutate", cwd=tmp_path / "sums").stdout
    assert shown.startswith("Code: sums. Python: ")
    assert re.findall(r"^  (\w+) +[\d·]", shown, re.MULTILINE) == ["double", "size"]
    assert "No test reaches any of its 7 mutants. To try it: --patch " in shown
    assert "run and not checked: 0." in shown


def test_setup_cfg_is_read_and_a_key_that_is_not_obeyed_is_named(tmp_path):
    settings = "[mutmut]\nsource_paths =\n  sums.py\n  lib\ndo_not_mutat = a\nalso_copy = b\n"
    write_tree(
        tmp_path, {"setup.cfg": settings, "sums.py": DOUBLE, "b.py": "B = 1", TESTS: CHECKED}
    )
    done = kata("mutate", cwd=tmp_path)
    assert done.stderr == "warning: in setup.cfg, these are not obeyed: do_not_mutat\n"
    assert "100% of 2 mutants" in done.stdout


@posix_only
@pytest.mark.parametrize(
    ("home", "suite", "is_editable"),
    [
        ("packages/club/src", IN_A_CHILD.format(""), True),
        pytest.param("packages/club", CHECKED, True, marks=pytest.mark.slow),
        pytest.param("packages/club", CHECKED, False, marks=pytest.mark.slow),
        pytest.param("packages/club", IN_A_CHILD.format(""), False, marks=pytest.mark.slow),
    ],
    ids=["editable, in a child", "editable", "copied", "copied, in a child"],
)
def test_the_tests_meet_the_mutant_however_the_code_is_installed(
    tmp_path, home, suite, is_editable
):
    write_tree(tmp_path, {f"{home}/sums/__init__.py": DOUBLE, TESTS: suite, "pytest.ini": ""})
    packages = environment(tmp_path, *[tmp_path / home] * is_editable)
    write_tree(packages, {} if is_editable else {"sums/__init__.py": DOUBLE})
    summary = report(tmp_path)["summary"]
    assert (summary["score"], summary["assertion"]) == (100, 2)
    assert "the project's .venv" in summary["notes"][0]


@posix_only
@pytest.mark.parametrize(
    ("suite", "cause"),
    [
        (IN_A_CHILD.format("env={}"), "test_it starts a Python without PYTHONPATH"),
        ("import sys\nsys.path.insert(0, ROOT)\n" + CHECKED, "code from outside this folder"),
        ("import runpy\ndef test_it():\n    runpy.run_path(ROOT + '/sums.py')", "in place of the"),
    ],
    ids=["a child with no environment", "a path to the original", "the original as a script"],
)
@pytest.mark.slow
def test_tests_that_would_meet_no_mutant_are_refused(tmp_path, suite, cause):
    write_tree(tmp_path, {CODE: DOUBLE, TESTS: suite.replace("ROOT", repr(str(tmp_path / "src")))})
    environment(tmp_path, tmp_path / "src")
    assert cause in kata("mutate", cwd=tmp_path, code=2).stderr


def test_tests_that_share_a_file_get_one_worker_and_make_no_kill(tmp_path):
    shared = repr(str(tmp_path / "database"))
    test = f"""import os, time
    with open({shared}, "w") as file: file.write(str(os.getpid()))
    double(2), time.sleep(0.05)
    assert open({shared}).read() == str(os.getpid())"""
    write_tree(tmp_path / "sums", project(DOUBLE, test, **{"kata.toml": 'writable = [".."]'}))
    summary = report(tmp_path / "sums", "--jobs", 2)["summary"]
    assert (summary["survived"], summary["score"]) == (2, 0)
    assert summary["notes"][1].startswith("One mutant at a time, since ")


def test_a_small_question_gets_a_small_answer(tmp_path):
    write_tree(tmp_path, project(DOUBLE + SIZE, "pass", **{"src/more.py": "N = None"}))
    for words in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(tmp_path, *words)
    assert "no mutant in the lines that" in kata("mutate", "--since", "HEAD", cwd=tmp_path).stdout
    write_tree(tmp_path, {CODE: SIZE + DOUBLE.replace("2", "3"), "src/new.py": "M = None"})
    for words, functions in (
        (["--since", "HEAD"], {"double", "M"}),
        (["sums.py", "--function", "size"], {"size"}),
    ):
        assert {each["function"] for each in mutants(tmp_path / "src", *words)} == functions
    assert "Nearest: size" in kata("mutate", "--function", "sise", cwd=tmp_path, code=2).stderr
    assert "no commit 'old'" in kata("mutate", "--since", "old", cwd=tmp_path, code=2).stderr


@pytest.mark.parametrize(
    "saved",
    ["x = f(\n  7,\n  k=y)\n# End\n", "\ufeffx = f(\r\n  7,\r\n  k=y)"],
    ids=["plain", "odd"],
)
def test_git_applies_the_patch_of_any_mutant(tmp_path, saved):
    root = tmp_path / "mon café"
    write_tree(root, {**project(""), CODE: saved})
    git(tmp_path, "init")
    target = target_of("sums", {**project(""), CODE: saved})
    for mutant in mutants_of(target)[1:4]:
        write_tree(root, {CODE: saved})
        command = [*KATA, "mutate", "--patch", mutant.id[:8]]
        git(root, "apply", input=subprocess.check_output(command, cwd=root))
        assert as_source((root / CODE).read_bytes().decode()) == mutant.text(target.tree)
    assert "no mutant has the id" in kata("mutate", "--patch", "zz", cwd=root, code=2).stderr
