from datetime import date

from kata.reminders import Loan, read

EMMA = "Ada,ada@example.org,Emma,2020-03-09\n"


def test_a_line_is_a_loan():
    assert read(EMMA) == [Loan("Ada", "ada@example.org", "Emma", date(2020, 3, 9))]


def test_a_title_may_have_a_comma():
    assert read('Ada,ada@example.org,"I, Robot",2020-03-09')[0].title == "I, Robot"


def test_a_blank_line_is_no_loan():
    assert read(EMMA + "\n  \n" + EMMA) == read(EMMA) * 2


def test_a_missing_field_is_a_fault():
    assert read(EMMA + "\nBob,Dracula,2020-03-09\n").line == 3


def test_the_first_fault_is_reported():
    assert read("what\nnonsense\n").line == 1
