from tests.till.counter import discounts


def test_a_coupon_takes_a_fifth_off_rounded_down():
    assert discounts(["wine"], coupon=True) == {"coupon": "-1.59"}


def test_a_coupon_goes_with_no_other_offer():
    assert discounts(["tea"] * 4, coupon=True) == {"coupon": "-1.68"}


def test_the_offers_stay_when_they_are_worth_more():
    assert discounts(["apple"] * 3, coupon=True) == {"3 apples for 2": "-0.40"}


def test_in_a_tie_the_customer_keeps_the_coupon():
    assert discounts(["apple"] * 5, coupon=True) == {"3 apples for 2": "-0.40"}
