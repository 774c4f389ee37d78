from datetime import date, timedelta

from kata.reminders import Loan, letters

TODAY = date(2020, 3, 10)


def late(days, title="Emma", name="Ada", address="ada@example.org"):
    return Loan(name, address, title, TODAY - timedelta(days))


def text_for(*loans):
    """Of the one letter that these loans bring."""
    [letter] = letters(list(loans), TODAY)
    return letter.body


def test_a_letter_names_the_borrower_and_the_book():
    assert "Ada" in text_for(late(1))
    assert "Emma" in text_for(late(1))


def test_one_letter_lists_all_of_a_persons_late_books():
    assert "Emma" in text_for(late(1, "Emma"), late(1, "Dracula"))
    assert "Dracula" in text_for(late(1, "Emma"), late(1, "Dracula"))


def test_two_people_may_share_an_address():
    assert len(letters([late(1, name="Ada"), late(1, name="Bob")], TODAY)) == 2


def test_two_people_may_share_a_name():
    assert len(letters([late(1), late(1, address="ada@example.net")], TODAY)) == 2


def test_the_oldest_book_comes_first():
    text = text_for(late(2, "Dracula"), late(3, "Emma"), late(1, "Ulysses"))
    assert text.index("Emma") < text.index("Dracula") < text.index("Ulysses")


def test_a_day_costs_ten_pence():
    assert "£0.30" in text_for(late(3))


def test_the_fines_add_up():
    assert "£1.50" in text_for(late(3), late(12))


def test_a_book_costs_five_pounds_at_most():
    assert "£4.90" in text_for(late(49))
    assert "£5.00" in text_for(late(51))


def test_the_limit_is_for_each_book():
    assert "£10.00" in text_for(late(60), late(70))
