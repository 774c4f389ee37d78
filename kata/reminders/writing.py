"""Who gets a letter, and what it says."""

from datetime import date
from typing import NamedTuple

from toolz import groupby

from kata.reminders.loans import Loan


class Letter(NamedTuple):
    to: str
    body: str


def letters(loans: list[Loan], today: date) -> list[Letter]:
    late = sorted((loan for loan in loans if loan.due < today), key=lambda loan: loan.due)
    by_person = groupby(lambda loan: (loan.name, loan.address), late)
    return [write(theirs, today) for theirs in by_person.values()]


def write(loans: list[Loan], today: date) -> Letter:
    titles = "\n".join(loan.title for loan in loans)
    pence = sum(fine(loan, today) for loan in loans)
    body = f"Dear {loans[0].name},\n\nPlease bring back:\n{titles}\n\nYou owe £{pence / 100:.2f}.\n"
    return Letter(loans[0].address, body)


def fine(loan: Loan, today: date) -> int:
    """In pence."""
    return min(10 * (today - loan.due).days, 500)
