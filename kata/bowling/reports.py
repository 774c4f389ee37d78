"""A whole evening of games."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from toolz import valmap

from kata.bowling.faults import Fault
from kata.bowling.sheets import Sheet, sheet


class Report(NamedTuple):
    sheets: Mapping[int, Sheet]
    complaints: tuple[str, ...]


def report(lines: Iterable[str]) -> Report:
    results = valmap(sheet, games(lines)).items()
    sheets = {number: each for number, each in results if isinstance(each, Sheet)}
    faults = (complaint(number, each) for number, each in results if isinstance(each, Fault))
    return Report(sheets, tuple(faults))


def games(lines: Iterable[str]) -> dict[int, str]:
    numbered = enumerate(map(str.strip, lines), start=1)
    return {number: line for number, line in numbered if is_game(line)}


def is_game(line: str) -> bool:
    """Neither empty cells nor a remark. A spreadsheet's #REF! is no remark."""
    return not re.fullmatch(r"[,;\s]*|#(\s.*)?", line)


def complaint(number: int, fault: Fault) -> str:
    return f"line {number}, frame {fault.frame}: {fault.reason}"
