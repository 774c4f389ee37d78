"""The inputs that this kata has an opinion on. `kata review` asks a learner about no others."""

import re

FIELD = r'(\w[\w@. ]*\w|"\w[\w, ]*\w")'
LINE = rf"{FIELD}(,{FIELD})*(,\d{{4}}-\d\d-\d\d)?| *"


def read(text):
    """The rules say nothing of empty fields, stray quotes, or other ways to write a date."""
    return all(re.fullmatch(LINE, line) for line in text.split("\n"))


def letters(loans, today):
    """The words of a letter are the learner's own, so only an empty answer can be compared."""
    return all(loan.due >= today for loan in loans)


def remind(load, clock, send):
    return read(load())


def post(folder, letter):
    return False


def run(file, folder):
    return False
