from tests.till.counter import discounts

TEN_POUNDS = ["cheese", "coffee", "apple", "milk", "milk"]


def test_members_get_ten_pence_off_each_tea():
    assert discounts(["tea", "tea"], member=True) == {"tea offer": "-0.20"}


def test_others_pay_in_full_for_a_little_tea_and_milk():
    assert discounts(["tea", "tea", "milk"]) == {}


def test_every_third_apple_is_free():
    assert discounts(["apple"] * 2) == {}
    assert discounts(["apple"] * 5) == {"3 apples for 2": "-0.40"}
    assert discounts(["apple"] * 6) == {"3 apples for 2": "-0.80"}


def test_anyone_gets_thirty_pence_off_each_tea_from_four_boxes():
    assert discounts(["tea"] * 3) == {}
    assert discounts(["tea"] * 4) == {"tea offer": "-1.20"}


def test_a_member_needs_only_one_box():
    assert discounts(["tea"], member=True) == {"tea offer": "-0.10"}


def test_members_get_a_pound_back_for_every_whole_ten():
    assert discounts(["bread"] * 5 + ["cheese"], member=True) == {}
    assert discounts(TEN_POUNDS, member=True) == {"loyalty": "-1.00"}
    assert discounts(TEN_POUNDS * 2, member=True) == {"loyalty": "-2.00"}
    assert discounts(TEN_POUNDS * 2) == {}


def test_wine_earns_no_loyalty():
    assert discounts(["wine"] * 3, member=True) == {}


def test_the_cafe_next_door_gets_a_free_milk_with_each_coffee():
    assert discounts(["coffee", "milk"] * 2) == {"free milk": "-1.90"}


def test_milk_is_free_only_straight_after_coffee():
    assert discounts(["milk", "coffee"]) == {}
    assert discounts(["coffee", "bread", "milk"]) == {}
    assert discounts(["coffee", "milk", "milk"]) == {"free milk": "-0.95"}
