"""From lines of CSV to loans, or to the first line that cannot be read."""

import csv
from datetime import date
from typing import NamedTuple


class Loan(NamedTuple):
    name: str
    address: str
    title: str
    due: date


class Fault(NamedTuple):
    line: int


def read(text: str) -> list[Loan] | Fault:
    lines = enumerate(text.splitlines(), start=1)
    parsed = [parse(number, line) for number, line in lines if line.strip()]
    faults = [each for each in parsed if isinstance(each, Fault)]
    loans = [each for each in parsed if isinstance(each, Loan)]
    return faults[0] if faults else loans


def parse(number: int, line: str) -> Loan | Fault:
    try:
        name, address, title, due = next(csv.reader([line]))
        return Loan(name, address, title, date.fromisoformat(due))
    except ValueError:
        return Fault(number)
