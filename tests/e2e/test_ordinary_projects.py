"""Projects as they come: with unittest's names, an old encoding, or inside another project."""

import json
import subprocess

import pytest

from kata.dojo.core.project import project_of
from kata.dojo.core.tree import to_text
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.targets import root_of, tree_target
from tests.commands import KATA, git, kata, posix_only
from tests.projects import environment
from tests.shell.mutation.samples import DOUBLE

UNITTEST = """\
import unittest
from sums import double

class Sums(unittest.TestCase):
    def test_three(self):
        self.assertEqual(double(3), 6)
"""
WORDS = '# -*- coding: {} -*-\ndef greet(n):\n    return "{}" * n\n'


def report(root):
    return json.loads(kata("mutate", "--json", cwd=root).stdout)


def test_a_unittest_suite_in_tests_py_is_run_by_every_command(tmp_path):
    write_tree(tmp_path, {"sums.py": DOUBLE, "tests.py": UNITTEST})
    assert report(tmp_path)["summary"]["assertion"] == 2
    assert "1 test passed" in kata("init", cwd=tmp_path).stdout
    more = "    def test_text(self):\n        self.assertEqual(double('3'), 6)\n"
    write_tree(tmp_path, {"tests.py": UNITTEST + more})
    assert "Committed as red: text" in kata("check", cwd=tmp_path, code=1).stdout


@pytest.mark.parametrize(("encoding", "word"), [("latin-1", "café"), ("sjis", "a表")])
def test_a_declared_encoding_is_read_as_python_reads_it(tmp_path, encoding, word):
    source = WORDS.format(encoding, word)
    suite = f"from words import greet\ndef test_it():\n    assert greet(1) == {word!a}\n"
    write_tree(tmp_path, {"words.py": to_text(source.encode(encoding)), "test_words.py": suite})
    file = report(tmp_path)["files"]["words.py"]
    assert file["source"] == source
    mutants = {each["replacement"]: each for each in file["mutants"]}
    assert mutants[f'"XX{word}XX"']["fate"] == "assertion"
    kata("mutate", "--html", "page.html", cwd=tmp_path)
    assert word in (tmp_path / "page.html").read_text(encoding="utf-8")
    command = [*KATA, "mutate", "--patch", mutants[f'"XX{word}XX"']["id"]]
    git("apply", cwd=tmp_path, stdin=subprocess.check_output(command, cwd=tmp_path))
    assert (tmp_path / "words.py").read_text(encoding) == WORDS.format(encoding, f"XX{word}XX")


def test_check_reads_tests_in_a_declared_encoding(tmp_path):
    suite = "# coding: latin-1\ndef test_one():\n    assert len('é') == 1\n"
    (tmp_path / "test_it.py").write_text(suite, "latin-1")
    kata("init", cwd=tmp_path)
    (tmp_path / "test_it.py").write_text(suite + "def test_thé():\n    assert 1 > 2\n", "latin-1")
    assert "Committed as red: thé" in kata("check", cwd=tmp_path, code=1).stdout


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"\n\nA = '\xe9'", "sums.py, line 3: byte 0xe9"),
        (b"# coding: no-such\n", "sums.py: unknown encoding: no-such"),
        (b"# coding: hex\n", "sums.py: 'hex' is not a text encoding"),
        ("A = 1".encode("utf-16"), "Python cannot decode sums.py"),
    ],
)
def test_code_that_python_cannot_decode_gets_one_message(tmp_path, saved, cause):
    write_tree(tmp_path, {"sums.py": to_text(saved), "tests.py": UNITTEST})
    said = kata("mutate", cwd=tmp_path, code=2).stderr
    assert (cause in said, said.count("\n")) == (True, 1), said


@posix_only
@pytest.mark.parametrize(
    ("files", "missing"),
    [
        ({"sums.py": f"import tariffs\n{DOUBLE}"}, "'tariffs'"),
        ({"pytest.ini": "[pytest]\nrequired_plugins = pytest-tariffs"}, "pytest-tariffs"),
    ],
)
def test_a_missing_package_is_named_with_the_python_that_ran(tmp_path, files, missing):
    write_tree(tmp_path, {"sums.py": DOUBLE, "tests.py": UNITTEST, **files})
    environment(tmp_path / "env", {})
    said = kata("mutate", cwd=tmp_path, code=2).stderr
    assert missing in said
    assert f"The tests ran in {tmp_path}/env/bin/python (the project's env)" in said


@pytest.mark.parametrize(
    ("files", "here", "root"),
    [
        (["mine/a.py", "mine/test_a.py"], "mine", "mine"),
        (["mine/a.py", "mine/tests.py"], "mine", "mine"),
        (["mine/a/__init__.py", "mine/tests/test_a.py"], "mine/a", "mine"),
        (["mine/src/a.py", "mine/tests/test_a.py"], "mine/tests", "mine"),
        (["mine/setup.py", "mine/a/b.py", "mine/tests/test_a.py"], "mine/a", "mine"),
        (["code/a.py", "code/test_a.py"], "code", ""),
        (["tests/unit/helper.py", "tests/unit/test_a.py"], "tests/unit", ""),
        (["plugin/setup.py", "plugin/a.py"], "plugin", ""),
    ],
)
def test_a_project_inside_another_is_its_own_unless_it_is_a_part(tmp_path, files, here, root):
    settings = {"pyproject.toml": '[tool.mutmut]\nsource_paths = ["code"]\n'}
    write_tree(tmp_path, settings | dict.fromkeys(files, ""))
    assert root_of([], tmp_path / here) == tmp_path / root


def test_a_practices_mutants_meet_the_data_on_disk_and_not_gits_pointer(tmp_path, runner):
    suite = "def test_data():\n    assert open('data.csv').read() == '5,9'\n"
    in_git = {"sums.py": DOUBLE, "test_it.py": suite, "data.csv": "version 1\noid sha256:0\n"}
    write_tree(tmp_path, {**in_git, "data.csv": "5,9", "sums.py": "edited = 'since'"})
    target = tree_target(Library(), "it", in_git, project_of(in_git, str(tmp_path)))
    assert target.sources == {"sums.py": DOUBLE}
    assert runner.run(target.tree, target.options).green
