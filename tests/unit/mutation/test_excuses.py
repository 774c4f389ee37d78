"""Excuses in kata.toml and in pragmas."""

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import mutants_of
from kata.dojo.shell.targets import step_targets, tree_target
from tests.sample import CODE, FIZZ_KATA, TIDY
from tests.shell.mutation.samples import SIZE, changes

EXCUSE = """
[[equivalent]]
file = "src/sums.py"
old = "n<0"
new = "n<=0"
reason = "Minus nought is nought."
"""


def reasons(code, excuses=""):
    mutants = changes(code, **{"kata.toml": f"format = 1\n{excuses}"})
    return {line: mutant.excuse for line, mutant in mutants.items() if mutant.excuse}


@pytest.mark.parametrize("above", ["", "import os\n\n\n"])
def test_an_excuse_covers_its_own_mutant_wherever_the_line_moves(above):
    assert reasons(above + SIZE, EXCUSE) == {
        "return -n if n <= 0 else n": "Minus nought is nought."
    }


def test_a_function_narrows_an_excuse():
    code = f"{SIZE}def debt(n):\n    return n < 0\n"
    assert len(reasons(code, EXCUSE)) == 2
    assert list(reasons(code, EXCUSE + 'function = "debt"')) == ["return n <= 0"]


def test_an_excuse_may_remove_a_piece_of_a_longer_call():
    excuse = EXCUSE.replace("n<0", "key=abs,").replace("n<=0", "")
    code = "def top(x):\n    return max(\n        x,\n        key=abs,\n    )\n"
    assert len(reasons(code, excuse)) == 1


@pytest.mark.parametrize(
    ("excuses", "message"),
    [
        (EXCUSE.replace("n<=0", "n<=1"), r"kata.toml, \[\[equivalent\]\] 1 matches no mutant"),
        (EXCUSE + EXCUSE.replace("sums", "other"), "2 matches no mutant: none in src/other.py"),
        (EXCUSE.replace("Minus nought is nought.", " "), "has no reason"),
        (EXCUSE.replace('new = "n<=0"', ""), "has no new"),
        (EXCUSE + 'line = "2"', "line is none of"),
        (EXCUSE.replace('"n<0"', "0"), "each as a string"),
        ("equivalent = [1]", "each as a string"),
        ("[equivalent]", "equivalent cannot be"),
    ],
)
def test_a_stale_or_malformed_excuse_is_refused(excuses, message):
    with pytest.raises(UsageError, match=message):
        reasons(SIZE, excuses)


def test_a_pragma_excuses_its_lines_and_gives_the_reason():
    code = """\
        assert 1  # pragma: no mutate, only a hint
        assert 3
        def f():  # pragma: no mutate block, for debugging
            return 5
        assert 7  # pragma: no mutate
    """
    assert {line[:8]: reason for line, reason in reasons(code).items()} == {
        "assert 2": "only a hint",
        "return 6": "for debugging",
        "assert 8": "pragma: no mutate",
    }


def test_a_katas_excuses_bind_its_last_step_and_help_wherever_else_they_fit(steps):
    def excuse(old, new):
        table = EXCUSE.replace("src/sums.py", CODE).replace("n<0", old).replace("n<=0", new)
        (steps / "fizz/kata.toml").write_text(f"format = 1\n{table}")

    def excused(*targets):
        return [sum(bool(each.excuse) for each in mutants_of(target)) for target in targets]

    library = Library(steps)
    trees = (FIZZ_KATA.tree, {**FIZZ_KATA.tree, CODE: TIDY})
    excuse("% 3", "% 4")
    assert excused(*step_targets(library, "fizz")) == [0, 0, 1]
    assert excused(*(tree_target(library, "mine", tree) for tree in trees)) == [1, 0]
    excuse("% 3", "% 9")
    assert excused(*step_targets(library, "fizz/..2")) == [0, 0]
    with pytest.raises(UsageError, match=r"steps/fizz/kata.toml, .* matches no mutant"):
        excused(*step_targets(library, "fizz/3"))
