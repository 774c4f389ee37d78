"""The reminders in another functional design, written by a model: dataclasses and recursion."""

import csv
import mailbox
from dataclasses import dataclass
from datetime import date
from email.message import EmailMessage


@dataclass(frozen=True)
class Loan:
    name: str
    address: str
    title: str
    due: date


@dataclass(frozen=True)
class Letter:
    to: str
    body: str


@dataclass(frozen=True)
class Fault:
    line: int


@dataclass(frozen=True)
class Report:
    sent: list
    unsent: list


def read(text):
    return loans_from(1, text.split("\n"))


def loans_from(number, lines):
    if not lines:
        return []
    rest = loans_from(number + 1, lines[1:])
    if not lines[0].strip():
        return rest
    try:
        [[name, address, title, due]] = csv.reader(lines[:1])
        loan = Loan(name, address, title, date.fromisoformat(due))
    except ValueError:
        return Fault(number)
    return rest if isinstance(rest, Fault) else [loan, *rest]


def letters(loans, today):
    late = [((today - loan.due).days, loan) for loan in loans if loan.due < today]
    people = sorted({(loan.address, loan.name) for _, loan in late})
    return [
        Letter(
            to, words(name, [(n, x.title) for n, x in late if (x.address, x.name) == (to, name)])
        )
        for to, name in people
    ]


def words(name, books):
    titles = "; ".join(title for _, title in sorted(books, reverse=True))
    return f"{name}: £{sum(min(days, 50) for days, _ in books) / 10:.2f} for {titles}\n"


def remind(load, clock, send):
    loans = read(load())
    return loans if isinstance(loans, Fault) else sending(send, letters(loans, clock()))


def sending(send, todo, sent=(), unsent=()):
    if not todo:
        return Report(list(sent), list(unsent))
    try:
        send(todo[0])
    except OSError:
        return sending(send, todo[1:], sent, (*unsent, todo[0].to))
    return sending(send, todo[1:], (*sent, todo[0].to), unsent)


def post(folder, letter):
    if "@" not in letter.to:
        raise OSError(letter.to)
    mail = EmailMessage()
    mail.add_header("Subject", "Overdue")
    mail.add_header("To", letter.to)
    mail.set_content(letter.body)
    mailbox.Maildir(folder).add(mail)


def run(file, folder):
    return remind(lambda: file.read_text("utf-8-sig"), date.today, lambda it: post(folder, it))
