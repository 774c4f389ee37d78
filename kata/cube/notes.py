"""The notes are a board, an empty line and a path."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from toolz import concat

from kata.cube.board import Board, check_row, start
from kata.cube.path import moves
from kata.cube.quoting import quoted


class Line(NamedTuple):
    number: int
    text: str


def paragraphs(text: str) -> list[list[Line]]:
    """The lines, without trailing spaces, grouped by the empty lines between them."""
    lines = (Line(number, line.rstrip()) for number, line in enumerate(text.split("\n"), 1))
    return [list(group) for filled, group in groupby(lines, lambda line: bool(line.text)) if filled]


def refusal(line: Line, problem: object) -> ValueError:
    return ValueError(f"line {line.number}: {problem}")


def vetted(check: Callable[[str], object], line: Line) -> str:
    """The line's text, if it passes the check. If not, the error gains the line's number."""
    try:
        check(line.text)
    except ValueError as error:
        raise refusal(line, error) from None
    return line.text


def read_board(rows: list[Line]) -> Board:
    board = [vetted(check_row, row) for row in rows]
    vetted(start, rows[0])
    return board


def read_path(lines: list[Line], last_row: Line) -> str:
    if not lines:
        raise refusal(last_row, "the board must be followed by an empty line and a path")
    path, *extra = lines
    if extra:
        word = quoted(extra[0].text)
        raise refusal(extra[0], f"{word} comes after the path, which must be one line")
    return vetted(moves, Line(path.number, path.text.strip()))


def parse(text: str) -> tuple[Board, str]:
    r"""The board and the path, or a ValueError that names the line.

    >>> parse("  .#\n....\n\n10R5\n")
    (['  .#', '....'], '10R5')
    """
    if not text.strip():
        raise ValueError("line 1: there is no board")
    rows, *rest = paragraphs(text)
    return read_board(rows), read_path(list(concat(rest)), rows[-1])
