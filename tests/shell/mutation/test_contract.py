"""What we rely on inside mutmut, which promises none of it. Hence its pin in pyproject.toml."""

import pytest

from kata.dojo.mutation.target import Focus
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.dojo.shell.mutation import mutants_of
from kata.dojo.shell.targets import step_targets
from tests.shell.mutation.stock import MOVED, internal, stock_and_ours

cst = pytest.importorskip("libcst", reason="mutmut is not installed here")


def test_the_operators_are_a_table_of_kinds_names_and_functions():
    table = internal("mutation.mutators", "mutation_operators")
    shapes = {
        (len(row), isinstance(row[0], type), type(row[1]), callable(row[-1])) for row in table
    }
    assert shapes == {(3, True, str, True)}, MOVED


def test_the_pragma_visitor_gives_lines():
    visitor = internal("mutation.pragma_handling", "PragmaVisitor")("a.py")
    code = "x = 1  # pragma: no mutate\nif x:  # pragma: no mutate block\n    y = 2\n"
    cst.MetadataWrapper(cst.parse_module(code)).visit(visitor)
    found = [vars(visitor).get(name) for name in ("no_mutate_lines", "ignore_node_lines")]
    assert found == [{1}, {2, 3}], MOVED


def test_every_mutant_that_stock_mutmut_makes_for_poker_is_among_ours(tmp_path):
    poker = step_targets(Library(), "poker", Focus(with_noise=True))[-1]
    write_tree(tmp_path, poker.tree)
    twins = stock_and_ours(poker, tmp_path)
    assert [code for code, mutant in twins.items() if not mutant] == []
    assert 100 < len(set(twins.values())) == len(twins) < len(mutants_of(poker)), MOVED
