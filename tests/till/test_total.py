from kata.till import total


def test_the_total_is_what_the_customer_pays_in_pence():
    assert total(["tea"]) == 210
    assert total(["tea"], member=True) == 200
    assert total(["tea"], coupon=True) == 168
