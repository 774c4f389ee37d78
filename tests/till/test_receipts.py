from pathlib import Path

import pytest

from kata.till import receipt
from tests.till.counter import paper

BIG_SHOP = ["apple"] * 3 + ["bread", "cheese", "coffee", "milk"] + ["tea"] * 4 + ["wine"]


def test_a_loaf_costs_one_thirty_five():
    assert paper(["bread"])[-1] == "TOTAL                 1.35"


def test_what_we_do_not_sell_is_refused_by_name():
    with pytest.raises(ValueError, match="caviar"):
        paper(["bread", "caviar"])


def test_a_members_big_shop_to_the_letter():
    shop, _number, *rest = paper(BIG_SHOP, member=True)
    assert [shop, *rest] == Path(__file__).with_name("golden.txt").read_text().splitlines()


def test_small_savings_add_up_and_come_off_the_total():
    foot = paper(["apple", "apple", "apple", "tea"], member=True)[-2:]
    assert foot == ["TOTAL                 2.80", "You saved             0.50"]


def test_a_receipt_is_text_with_the_number_that_it_is_given():
    assert receipt(["tea"]).startswith("THE CORNER SHOP\nReceipt 1\n")
    assert receipt(["tea"], number=7).startswith("THE CORNER SHOP\nReceipt 7\n")
    assert receipt(["tea"]).endswith("TOTAL                 2.10")
    assert receipt(["tea"], member=True).endswith("You saved             0.10")
