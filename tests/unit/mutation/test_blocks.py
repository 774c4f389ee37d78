"""After an edit, mutants are made again only for the blocks that have changed."""

import random

import pytest

from tests.shell.mutation.samples import CODE, DOUBLE

generate = pytest.importorskip("kata.dojo.mutation.generate", reason="needs mutmut").generate

STATEMENTS = [
    DOUBLE,
    "N = 1\n",
    "a = 1; b = 2\n",
    "a = 1; \\\nb = (\n  2\n); c = 3\n",
    "# A remark.\n\n",
    "@(\n  cache(1)\n)\ndef f():\n\treturn g(\n\t\t1, 2)\n  # Below.\n",
    "M = 2  # pragma: no mutate\n",
    "# pragma: no mutate start\nN = 1\n# pragma: no mutate end\n",
    "if x:\n  N = 1\nelse: N = 'é'\n",
]


def test_the_mutants_after_any_edit_are_those_of_a_file_never_seen():
    chance, was, had = random.Random(0), "", []
    for _ in range(25):
        source = "".join(chance.choices(STATEMENTS, k=4)).removesuffix(chance.choice(["", "\n"]))
        was, had = source, generate(CODE, source, was, had)
        assert had == generate(CODE, source)
        for mutant in had:
            line = source.split("\n")[mutant.line - 1]
            assert line[mutant.column - 1 :].startswith(mutant.old.split("\n")[0])
            assert source[mutant.start : mutant.stop] == mutant.old


def test_a_statement_that_an_edit_has_only_moved_keeps_the_mutants_that_it_had():
    had = generate(CODE, DOUBLE)[:1]
    made = generate(CODE, f"N = 1\n{DOUBLE}", DOUBLE, had)
    assert [mutant.id for mutant in made if mutant.function == "double"] == [had[0].id]
