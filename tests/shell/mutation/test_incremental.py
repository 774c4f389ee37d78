"""After an edit, only what it could have changed is judged again, and no verdict is stale."""

import random

import pytest

from kata.dojo.mutation import plan, target
from kata.dojo.mutation.target import target_of
from kata.dojo.shell.mutation import mutants_of, run_mutation
from tests.shell.mutation.samples import CODE, DOUBLE, SIZE, TESTS, changes, project, writing_in


def fares(limit=18, base=5, fee="n + 1", age=7, data="3", checks=(0, 1, 2), cached=False, note=""):
    """A green project, whatever the arguments."""
    code = f"""from functools import cache
LIMIT = {limit}
{"@cache" * cached}
def fee(n):
    return {fee}
def price(age):
    return fee({base}) if age < LIMIT else 9
"""
    price = eval(fee, {"n": base}) if age < limit else 9
    tests = [
        f"def test_price():\n    assert price({age}) == {price}\n",
        "def test_data():\n    assert fee(int(open('tests/n.txt').read())) <= 4\n",
        "@pytest.mark.parametrize('age', [0, LIMIT])\ndef test_runs(age):\n    price(age)\n",
    ]
    head = "import pytest\nfrom sums import *\n"
    files = {TESTS: head + "def test_nothing():\n    pass\n" + tests[1] * (1 in checks)}
    files["tests/test_more.py"] = head + "".join(tests[n] for n in checks if n != 1)
    return project(code, **files, **{"tests/n.txt": data, "AUTHORS": note})


EDITS = {
    "limit": (7, 8, 18),
    "base": (0, 1, 5),
    "fee": ("n + 1", "n * 1", "n"),
    "age": (7, 17, 18),
    "data": ("0", "2", "3"),
    "checks": ((), (0,), (1,), (0, 2), (1, 2), (0, 1, 2)),
    "cached": (False, True),
    "note": ("", "\n"),
}


def verdicts(name, tree, runner):
    results = run_mutation(target_of(name, tree), runner).results
    return {each.mutant: (each.survived, each.covered_by) for each in results}


@pytest.mark.parametrize("seed", [0, *(pytest.param(n, marks=pytest.mark.slow) for n in (1, 2, 3))])
def test_after_random_edits_the_report_equals_a_cold_one(runner, monkeypatch, seed):
    monkeypatch.setattr(target, "LARGE", 0 if seed == 3 else target.LARGE)
    monkeypatch.setattr(plan, "WORTH_SPARING", float("-inf") if seed % 2 else 1)
    chance, state = random.Random(seed), {}
    verdicts(f"edited {seed}", fares(), runner)
    for step in range(6 if seed else 2):
        key = chance.choice(list(EDITS))
        state[key] = chance.choice(EDITS[key])
        tree = fares(**state)
        cold = verdicts(f"cold {seed} {step}", tree, runner)
        assert verdicts(f"edited {seed}", tree, runner) == cold, state


def test_only_what_an_edit_could_change_is_run_again_and_its_killer_goes_first(runner, tmp_path):
    log = tmp_path / "log"

    def noted(call):
        return f"print({call!r}, {call}, file=open({str(log)!r}, 'a')); assert {call} == 4"

    def ran(code, *tests, **more):
        log.write_text("")
        run_mutation(
            target_of(tmp_path.name, project(code, *tests, **more), writing_in(tmp_path)), runner
        )
        return set(log.read_text().splitlines()) - {"double(2) 4", "size(-4) 4", "double(+2) 4"}

    tests = noted("double(2)"), noted("size(-4)")
    assert {"double(2) 6", "size(-4) -4"} <= ran(DOUBLE + SIZE, *tests, AUTHORS="")
    ran(DOUBLE + SIZE, *tests, AUTHORS="\n")
    assert log.read_text() == ""
    assert ran(DOUBLE.replace("2 * n", "n * 2") + SIZE, *tests, AUTHORS="") == {
        "double(2) 6",
        "double(2) 1.0",
    }
    earlier = {"tests/test_a.py": f"from sums import *\ndef test_a():\n    {noted('double(+2)')}"}
    again = ran(DOUBLE + SIZE, *tests, **earlier)
    assert ("double(2) 6" in again, "double(+2) 6" in again) == (True, False)


def test_an_id_outlives_edits_elsewhere_and_no_two_are_alike():
    before, after = changes(DOUBLE), changes(f"# Sums.\n{SIZE}\n{DOUBLE}")
    assert [after[line].id for line in before] == [mutant.id for mutant in before.values()]
    twice = target_of("sums", {**project(""), CODE: "print(1)\nprint(1)\n"})
    assert len({mutant.id for mutant in mutants_of(twice)}) == 6
