"""`kata mutate --suggest`, as a user types it."""

import json

import pytest

from kata.dojo.shell.disk import write_tree
from tests.commands import kata

CODE = """\
def fare(age):
    return 5 if age < 18 else 9


def stops(names):
    return list({name for name in names if name != "<depot>"})
"""
TESTS = """\
from fares import fare, stops


def test_fares():
    assert (fare(7), fare(40)) == (5, 9)


def test_stops():
    assert len(stops(["Elm", "Oak", "Ash"])) == 3
"""


def test_a_survivors_test_is_in_the_terminal_the_json_and_the_page(tmp_path):
    write_tree(tmp_path, {"fares.py": CODE, "test_fares.py": TESTS})
    report = json.loads(kata("mutate", "--suggest", "--json", "--html=m.html", cwd=tmp_path).stdout)
    mutants = report["files"]["fares.py"]["mutants"]
    survivors = [each for each in mutants if each["status"] == "Survived"]
    assert survivors == [each for each in mutants if "suggestedTest" in each]
    assert all(each["suggestedTest"] for each in survivors)
    page = (tmp_path / "m.html").read_text(encoding="utf-8")
    assert "stops([&#34;&lt;depot&gt;&#34;])" in page
    shown = kata("mutate", "--suggest", "--function=fare", cwd=tmp_path).stdout
    assert "assert fare(18) == 9" in shown
    assert "which may be the bug" in shown
    write_tree(
        tmp_path / "more", {each["suggestedPath"]: each["suggestedTest"] for each in survivors}
    )
    assert "100% of" in kata("mutate", cwd=tmp_path).stdout


def test_a_test_that_rests_on_the_order_of_a_set_is_not_suggested(tmp_path):
    code = "def stops():\n    return list({*'abcdefgh'})[::-1]\n"
    tests = (
        "from fares import stops\n\ndef test_it():\n    assert sorted(stops()) == [*'abcdefgh']\n"
    )
    write_tree(tmp_path, {"fares.py": code, "test_fares.py": tests})
    shown = " ".join(kata("mutate", "--suggest", cwd=tmp_path).stdout.split())
    assert "No test found to kill it, in " in shown
    assert "This test kills it" not in shown
    assert "equivalent" not in shown


def test_a_search_that_did_not_finish_is_not_called_a_search_that_found_nothing(tmp_path):
    tests = (
        "import os, sys\nfrom fares import fare\n\ndef test_it():\n    assert fare(7)\n"
        "    if sys.gettrace() and 'listening' in sys.gettrace().__module__:\n        os._exit(0)\n"
    )
    write_tree(
        tmp_path,
        {"fares.py": "def fare(age):\n    return max(age, age) + 0\n", "test_fares.py": tests},
    )
    shown = " ".join(kata("mutate", "--suggest", cwd=tmp_path).stdout.split())
    assert "The search for a test did not finish: the process ended" in shown
    assert "No test found" not in shown
    report = json.loads(kata("mutate", "--suggest", "--json", cwd=tmp_path).stdout)
    assert any(each.get("searchFailure") for each in report["files"]["fares.py"]["mutants"])


def test_the_tests_are_written_as_one_new_file_with_none_twice(tmp_path):
    write_tree(tmp_path, {"fares.py": CODE, "test_fares.py": TESTS})
    asked = "mutate", "--function=fare", "--write=test_more.py"
    assert "Wrote 1 test to test_more.py" in kata(*asked, cwd=tmp_path).stdout
    written = "from fares import fare\n\n\ndef test_fare_of_18_is_9():\n    assert fare(18) == 9\n"
    assert (tmp_path / "test_more.py").read_text() == written
    assert "test_more.py exists" in kata(*asked, cwd=tmp_path, code=2).stderr
    assert (tmp_path / "test_more.py").read_text() == written
    shown = kata("mutate", "--function=fare", "--write=test_none.py", cwd=tmp_path).stdout
    assert "100% of" in shown
    assert "test_none.py was not written" in shown
    assert not (tmp_path / "test_none.py").exists()


@pytest.mark.parametrize(
    ("file", "said"),
    [
        ("../test_it.py", "outside the project"),
        ("no/test_it.py", "no folder"),
        ("a.txt", "not run"),
    ],
)
def test_a_file_that_pytest_could_not_run_is_refused_before_the_work(tmp_path, file, said):
    write_tree(tmp_path, {"fares.py": CODE, "test_fares.py": TESTS})
    assert said in kata("mutate", f"--write={file}", cwd=tmp_path, code=2).stderr
