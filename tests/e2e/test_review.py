"""`kata review`, as a user types it."""

import json

import pytest

from tests.commands import kata
from tests.projects import CODE as FARES
from tests.projects import repository
from tests.sample import CODE, FIZZ
from tests.terminal import Terminal


def test_the_json_has_a_whole_test_file_and_the_impure_lines(steps, tmp_path):
    kata("start", "fizz", "mine", "--at", "3", cwd=tmp_path)
    code = FIZZ.replace("n % 3 == 0", "n == 3").replace("    return", "    print(n)\n    return")
    (tmp_path / "mine" / CODE).write_text(code)
    found = json.loads(kata("review", "--json", cwd=tmp_path / "mine", code=1).stdout)
    assert found["counterexample"]["test"] == (
        'from kata.fizz import say\n\n\ndef test_found_by_review():\n    assert say(6) == "Fizz"\n'
    )
    [impurity] = found["impurities"]
    assert impurity.pop("message").startswith("`say` prints. Return ")
    assert impurity == {"path": CODE, "line": 5, "kind": "output"}


def test_in_ones_own_project_there_are_only_impurities_and_only_on_request(tmp_path):
    project = repository(tmp_path / "own")
    kata("init", cwd=project)
    (project / FARES).write_text("AGES = []\ndef fare(age):\n    AGES.append(age)\n    return 9\n")
    assert "Impure" not in kata("check", cwd=project).stdout
    shown = " ".join(kata("review", cwd=project, code=1).stdout.split())
    assert f"{FARES}:3: fare changes the global AGES" in shown
    assert "no search for a counter-example" in shown


def test_in_watch_one_key_reviews_and_another_lands_the_test(steps, tmp_path):
    kata("start", "fizz", "mine", "--at", "3", cwd=tmp_path)
    (tmp_path / "mine" / CODE).write_text(FIZZ.replace("n % 3 == 0", "n == 3"))
    with Terminal("watch", cwd=tmp_path / "mine") as terminal:
        assert "l land" not in terminal.shows("GREEN", "r review")
        terminal.press("r").shows('assert say(6) == "Fizz"', "l land")
        terminal.press("l").shows("RED", "test_found_by_review")


UNDER_A_PROBE = {
    "ends the process": "os._exit(0)",
    "fails a test": "1 / 0",
    "skips every test": "pytest.skip()",
}


@pytest.mark.parametrize("mishap", UNDER_A_PROBE)
def test_an_impurity_check_that_did_not_finish_is_no_clean_result(tmp_path, mishap):
    project = repository(tmp_path / "own")
    kata("init", "--rule", "pure", cwd=project)
    code = (project / FARES).read_text()
    spoilt = f"    import os, sys, pytest\n    sys.gettrace() and {UNDER_A_PROBE[mishap]}\n"
    (project / FARES).write_text(code.replace("    return", f"{spoilt}    return", 1))
    assert "The check for impurities did not finish" in kata("check", cwd=project).stdout
    shown = kata("review", cwd=project, code=1).stdout
    assert "The check for impurities did not finish" in shown
    assert "No impurity" not in shown
    assert json.loads(kata("review", "--json", cwd=project, code=1).stdout)["incomplete"]
