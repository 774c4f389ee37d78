"""The finished till, against the inherited one as given.md has it."""

import sys
from contextlib import redirect_stdout
from decimal import Decimal
from io import StringIO
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.library import Library
from kata.till import receipt, total
from tests.commands import run

KATA = Library().kata("till")
SOURCE = "kata/till/till.py"
ITEMS = ["apple", "bread", "cheese", "coffee", "milk", "tea", "wine"]

baskets = st.lists(st.sampled_from(ITEMS), max_size=200)


def inherited():
    """A till as it was given, with a global of its own, as a function that gives what it prints."""
    module = {}
    exec(KATA.start[SOURCE], module)
    till = module["Till"]()

    def serve(basket, member):
        for item in basket:
            till.scan(item)
        if member:
            till.swipe()
        with redirect_stdout(StringIO()) as printed:
            till.pay()
        return printed.getvalue().removesuffix("\n")

    return serve


def pence(paper):
    (line,) = (line for line in paper.split("\n") if line.startswith("TOTAL"))
    return Decimal(line.removeprefix("TOTAL")) * 100


def test_every_basket_of_up_to_four_items_gets_the_same_receipt():
    serve = inherited()
    small = (basket for size in range(5) for basket in product(ITEMS, repeat=size))
    for number, (basket, member) in enumerate(product(small, [False, True]), 1):
        assert receipt(basket, member=member, number=number) == serve(basket, member)
    assert number == 5_602


@settings(max_examples=200)
@given(st.lists(st.tuples(baskets, st.booleans()), max_size=4))
def test_a_queue_of_any_baskets_gets_the_same_receipts_and_totals(queue):
    serve = inherited()
    for number, (basket, member) in enumerate(queue, 1):
        paper = serve(basket, member)
        assert receipt(basket, member=member, number=number) == paper
        assert total(basket, member=member) == pence(paper)


@given(baskets, st.booleans())
def test_a_coupon_pays_the_less_of_the_old_total_and_four_fifths_of_the_shelf(basket, member):
    serve = inherited()
    shelf = sum(pence(serve([item], False)) for item in basket)
    expected = min(pence(serve(basket, member)), shelf - shelf // 5)
    paid = total(basket, member=member, coupon=True)
    assert (type(paid), paid) == (int, expected)


@pytest.mark.slow
def test_as_the_dialogue_says_all_is_covered_and_yet_mistakes_get_past(tmp_path, runner):
    pytest.importorskip("coverage")
    covered, held = KATA.steps[2].tree, KATA.steps[4].tree
    write_tree(tmp_path, covered)
    coverage = (sys.executable, "-m", "coverage")
    run(*coverage, "run", "--branch", "--source=kata", "-m", "pytest", cwd=tmp_path)
    assert run(*coverage, "report", "--format=total", cwd=tmp_path).stdout == "100\n"
    concerns = {"d += 0.40": "d = 0.40", "t > 3": "t >= 3", "t > 0": "t > 1", "// 10": "// 11"}
    for old, new in (concerns | {"w += p": "w = p", "m += 1": "m = 1"}).items():
        slip = {SOURCE: covered[SOURCE].replace(old, new)}
        assert [runner.run({**tree, **slip}).green for tree in (covered, held)] == [True, False]
