"""Letters to people whose library books are late."""

from kata.reminders.job import Outcome, remind
from kata.reminders.loans import Fault, Loan, read
from kata.reminders.shell import post, run
from kata.reminders.writing import Letter, letters

__all__ = ["Fault", "Letter", "Loan", "Outcome", "letters", "post", "read", "remind", "run"]
