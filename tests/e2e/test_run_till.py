import json

import pytest

from tests.commands import EXAMPLES, ROOT, kata
from tests.till.test_receipts import BIG_SHOP

EXAMPLE = EXAMPLES / "till.txt"


def test_the_big_shop_gives_the_golden_receipt():
    shop, number, *rest = kata(
        "run", "till", "--member", stdin="\n".join(BIG_SHOP)
    ).stdout.splitlines()
    assert number == "Receipt 1"
    assert [shop, *rest] == (ROOT / "tests/till/golden.txt").read_text().splitlines()


def test_json_is_in_pence_and_stays_json_when_explained():
    done = kata("run", "till", "--json", "--explain", "--coupon", stdin="coffee\nmilk\n")
    assert json.loads(done.stdout) == {
        "items": [{"label": "coffee", "amount": 450}, {"label": "milk", "amount": 95}],
        "discounts": [{"label": "coupon", "amount": -109}],
        "total": 436,
    }
    assert "The coupon is cheaper." in done.stderr


def test_explain_works_the_basket_out_both_ways():
    assert kata("run", "till", "--explain", "--coupon", stdin="apple\n" * 5).stdout.startswith(
        "With the offers             to pay\n"
        "shelf prices          2.00    2.00\n"
        "3 apples for 2       -0.40    1.60\n"
        "\n"
        "With the coupon instead     to pay\n"
        "shelf prices          2.00    2.00\n"
        "coupon               -0.40    1.60\n"
        "\n"
        "The coupon is no cheaper: keep it.\n"
        "\n"
        "THE CORNER SHOP\n"
    )


def test_an_untidy_list_gives_the_same_receipt():
    untidy = "# Saturday\n" + EXAMPLE.read_text().title().replace("\n", " \r\n\r\n")
    tidy = kata("run", "till", EXAMPLE).stdout
    assert kata("run", "till", stdin=untidy.encode("utf-16")).stdout == tidy


def test_an_empty_basket_costs_nothing():
    assert kata("run", "till").stdout.endswith("TOTAL                 0.00\n")


@pytest.mark.parametrize("line", ["caviar", "2 tea", "tea, milk"])
def test_an_unknown_item_is_refused_with_its_line_and_nothing_is_printed(line):
    done = kata("run", "till", stdin=f"bread\n\n{line}\n", code=2)
    assert done.stdout == ""
    assert done.stderr.startswith(f"kata: line 3: we do not sell {line!r}. ")
