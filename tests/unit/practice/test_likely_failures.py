from kata.dojo.core.project import KATA
from kata.dojo.core.verdict import Calls, Failure, Run
from kata.dojo.practice.likely_failures import likely_failures

BEFORE = {"a.py": "N = 1\ndef f():\n    return 1\ndef g():\n    return 2\n"}
CHART = {
    f"test_a.py::test_{name}": Calls(frozenset({(path, name)}), 0.001)
    for path, name in [("a.py", "f"), ("a.py", "g"), ("b.py", "h")]
}
SLOW = Run(seconds=9)


def first(last, old, new):
    chosen = likely_failures(last, CHART, BEFORE, {"a.py": BEFORE["a.py"].replace(old, new)}, KATA)
    return [test.removeprefix("test_a.py::test_") for test in chosen]


def test_the_tests_that_call_a_changed_function_go_first():
    assert first(SLOW, "return 2", "return 3") == ["g"]


def test_after_any_other_change_those_that_reach_the_file_do():
    assert first(SLOW, "N = 1", "N = 2") == ["f", "g"]


def test_the_last_failures_come_before_them_all():
    failed = SLOW._replace(failures=(Failure("test_a.py::test_h", "AssertionError", ""),))
    assert first(failed, "return 2", "return 3") == ["h", "g"]


def test_a_quick_suite_is_simply_run():
    assert first(Run(seconds=0.01), "return 2", "return 3") == []


def test_a_function_that_only_mentions_the_changed_one_is_no_suspect():
    before = {"a.py": "def f():\n    return 1\ndef g(n):\n    return n or f()\n"}
    after = {"a.py": before["a.py"].replace("return 1", "return 2")}
    assert likely_failures(SLOW, CHART, before, after, KATA) == ["test_a.py::test_f"]


def test_few_files_are_collected_for_a_first_failure():
    calls = {f"test_{n}.py::test_f": CHART["test_a.py::test_f"] for n in range(9)}
    after = {"a.py": BEFORE["a.py"].replace("return 1", "return 3")}
    assert likely_failures(SLOW, calls, BEFORE, after, KATA) == list(calls)[:2]
