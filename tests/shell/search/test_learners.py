"""A learner's code against the recording's, in real runs."""

import pytest

from kata.dojo.search import learners
from kata.dojo.search.learners import counter_example, within_domain
from tests.shell.search.fares import MINE, RECORDED, TESTS, beginning, mine, tree

CAPPED = "total = min(total, 16)\n    return total if"


@pytest.fixture(autouse=True)
def _briefly(monkeypatch):
    monkeypatch.setattr(learners, "ROUNDS", (400,))


def found(runner, work, recorded=None, *finished):
    assert runner.run(work).green
    return counter_example(runner.run, work, recorded or tree(RECORDED), finished)


def test_a_mistake_gets_a_smallest_test_in_the_terms_of_the_others(runner):
    work = mine("age >= 16", "age > 16")
    path, test = found(runner, work).example
    assert test.splitlines()[-1] == '    assert fare(["city"], age=16) == 2'
    assert runner.run({**work, path: test}).failed == (f"{path}::test_found_by_review",)
    assert runner.run({**tree(RECORDED), path: test}).green


def test_another_design_with_other_words_gets_none_and_a_count(runner):
    finding = found(runner, tree(MINE))
    assert finding.example is None
    assert finding.tried > 100
    assert not finding.failure


def test_an_input_that_should_be_refused_is_found(runner):
    work = beginning('zones = zones[:1] + [each for each in zones[1:] if each != "moon"]')
    assert "with pytest.raises(ValueError):" in found(runner, work).example.test


def test_nothing_is_asked_on_which_the_finished_kata_differs(runner):
    work = mine("age >= 16", "age > 16")
    finished = tree(RECORDED.replace("age < 16", "age < 18"))
    assert found(runner, work, tree(RECORDED), finished).example is None


def test_nothing_is_asked_outside_the_katas_domain(runner):
    def packaged(code):
        return {"fares/__init__.py": code, "tests/test_fares.py": TESTS}

    work, recorded = packaged(MINE.replace("age >= 16", "age > 16")), packaged(RECORDED)
    domain = "def fare(zones, age=30):\n    return age != 16\n"
    assert found(runner, work, recorded, within_domain(recorded, "fares/", domain)).example is None


@pytest.mark.parametrize(
    "mischief",
    [
        "while True: pass",
        "os._exit(0)",
        "return len(bytearray(2**31))",
        "exec('while True:\\n try:\\n  while True: pass\\n except BaseException: pass')",
    ],
)
def test_code_that_hangs_exits_or_eats_memory_does_not_stop_the_search(runner, mischief):
    code = beginning(f"if age == 10:\n        {mischief}")["fares.py"]
    work = tree(code.replace("return total if", CAPPED))
    assert "age=10" not in found(runner, work).example.test


def test_code_that_calls_exit_on_an_input_is_a_finding(runner):
    assert "age=10" in found(runner, beginning("age == 10 and sys.exit()")).example.test


@pytest.mark.parametrize("when", ["True", "len(zones) > 2"])
def test_an_input_that_leads_to_a_file_is_passed_over(runner, when):
    work = beginning(f"{when} and print(zones, file=open('log', 'a'), flush=True)")
    assert runner.run(work).green
    assert counter_example(runner.run, work, tree(RECORDED)).example is None


def test_no_varied_input_reaches_a_file_outside(runner, tmp_path):
    log = tmp_path / "log"
    work = beginning(f"len(zones) > 2 and print(zones, file=open({str(log)!r}, 'a'))")
    assert counter_example(runner.run, work, tree(RECORDED)).example is None
    assert not log.exists()


def test_a_recorded_test_that_waits_for_later_code_leaves_the_search_complete(runner):
    waiting = tree(RECORDED, f"{TESTS}\ndef test_later():\n    assert not ticket([])\n")
    assert not found(runner, tree(RECORDED), waiting).failure


@pytest.mark.parametrize("mischief", ["os._exit(0)", "while True: pass", "bytearray(2**31)"])
def test_an_input_on_which_my_code_gives_no_result_makes_the_search_incomplete(runner, mischief):
    finding = found(runner, beginning(f"if age == 10:\n        {mischief}"))
    assert finding.example is None
    assert "age=10" in finding.failure


def test_a_test_file_whose_assertions_cannot_be_evaluated_makes_the_search_incomplete(runner):
    more = {"tests/test_more.py": f"{TESTS}\nassert __name__.endswith('test_more')\n"}
    assert "test_more.py" in found(runner, tree(MINE) | more, tree(RECORDED) | more).failure
