"""The real file, the real clock and the real mailer."""

from datetime import date
from email.mime.text import MIMEText
from functools import partial
from mailbox import Maildir
from pathlib import Path

from kata.reminders.job import Outcome, remind
from kata.reminders.loans import Fault
from kata.reminders.writing import Letter


def run(file: Path, folder: Path) -> Outcome | Fault:
    load = partial(file.read_text, encoding="utf-8-sig")
    return remind(load, date.today, partial(post, folder))


def post(folder: Path, letter: Letter) -> None:
    if "@" not in letter.to:
        raise OSError(f"{letter.to!r} is not a mail address")
    mail = MIMEText(letter.body)
    mail["To"] = letter.to
    mail["Subject"] = "Your library books are late"
    Maildir(folder).add(mail)
