"""The only place where anything happens. What happens is handed in."""

from collections.abc import Callable, Iterable, Mapping

from kata.bowling.reports import report
from kata.bowling.sheets import Sheet


def run(
    lines: Iterable[str],
    show: Callable[[Mapping[int, Sheet]], object],
    complain: Callable[[str], object],
) -> int:
    sheets, complaints = report(lines)
    for complaint in complaints:
        complain(complaint)
    if complaints:
        return 2
    show(sheets)
    return 0
