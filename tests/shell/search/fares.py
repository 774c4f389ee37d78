"""A coach's small kata, with a recorded design and room for a learner's."""

from textwrap import dedent

RECORDED = """
ZONES = {"city": 2, "coast": 5, "hills": 7}

def fare(zones, age=30):
    if unknown := [zone for zone in zones if zone not in ZONES]:
        raise ValueError(f"no zone {unknown[0]}")
    return sum(ZONES[zone] for zone in zones) // (2 if age < 16 else 1)

def ticket(zones):
    return fare(zones), len(zones)
"""

MINE = """
def fare(zones, age=30):
    total = 0
    for zone in zones:
        total += {"city": 2, "coast": 5, "hills": 7}.get(zone) or int("never heard of it")
    return total if age >= 16 else total // 2

def ticket(zones):
    return fare(zones) * 1000 + len(zones)
"""

TESTS = """
import pytest

from fares import fare, ticket

def trip(*zones):
    return ["city", *zones]

@pytest.mark.parametrize(("zones", "price"), [(["city"], 2), (["coast", "hills"], 12)])
def test_zones_add_up(zones, price):
    assert fare(zones) == price

def test_children_pay_half():
    assert fare(trip("city"), age=9) == 2

def test_a_dearer_ticket_is_greater():
    short, long = ticket(["city"]), ticket(["hills", "coast"])
    assert short < long

def test_an_unknown_zone_is_refused():
    with pytest.raises(ValueError):
        fare(["moon"])
"""


def tree(code, tests=TESTS):
    return {"fares.py": dedent(code), "tests/test_fares.py": dedent(tests)}


def mine(old, new):
    assert old in MINE
    return tree(MINE.replace(old, new))


def beginning(statement):
    """My design, whose `fare` first does this."""
    return mine("    total = 0\n", f"    import os, sys\n    {statement}\n    total = 0\n")
