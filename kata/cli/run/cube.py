"""`kata run cube`: the password at the end of a walk, flat and folded."""

import sys
from collections.abc import Iterator, Sequence

import click

from kata.cli.output import say, warn
from kata.cli.run import JSON_OPTION, PART_OPTION, read, say_answers
from kata.cube import Pose, flat, fold, folded, parse, password, trail, walk
from kata.cube.path import moves
from kata.dojo.core.errors import UsageError

LIMIT_MB, EXPLAINED_MB = 16, 2
MOST_TILES = 10_000_000
PARTS = {1: flat, 2: folded}
FACINGS = ("right", "down", "left", "up")
SIDES = ("right", "bottom", "left", "top")


@click.command("cube")
@click.argument("file", required=False)
@PART_OPTION
@JSON_OPTION
@click.option("--explain", is_flag=True, help="Draw the trail, and show which edges are glued.")
def cube_command(file: str | None, part: int | None, as_json: bool, explain: bool) -> None:
    """Walk a board, flat and folded into a cube (Advent of Code 2022, day 22).

    FILE, or standard input, is a board of open tiles (.) and walls (#), an empty line, and a path
    such as 10R5L5. Part 1 wraps round the flat board. Part 2 folds it into a cube.

    \b
    Example:
      printf ' .\\n....\\n .\\n\\n2R1\\n' | kata run cube --explain
    """
    board, path = read_notes(read(file, EXPLAINED_MB if explain else LIMIT_MB))
    asked = [part] if part else list(PARTS)
    no_cube = why_no_cube(board) if 2 in asked else None
    ends = {n: walk(board, path, PARTS[n]) for n in asked if n == 1 or not no_cube}
    if explain:
        for number, end in ends.items():
            (warn if as_json else say)("\n".join(explanation(number, board, path, end)))
    say_answers({n: password(ends[n]) if n in ends else None for n in asked}, as_json)
    if no_cube:
        sys.stdout.flush()  # Part 1 comes first, even where both streams go to one file.
        way_out = "Mend the board, or use --part 1 for the flat walk alone."
        raise UsageError(f"part 2 needs a cube, but {no_cube}. {way_out}")


def read_notes(notes: str) -> tuple[Sequence[str], str]:
    try:
        board, path = parse(notes)
    except ValueError as error:
        raise UsageError(str(error)) from None
    if tiles_to_visit(board, path) > MOST_TILES:
        raise UsageError(
            f"on this board the path could cover over {MOST_TILES:,} tiles. Shorten it."
        )
    return board, path


def tiles_to_visit(board: Sequence[str], path: str) -> int:
    """About how many tiles the walk may look at. It skips whole laps, so no distance costs much."""
    longest_side = max(len(board), *map(len, board))
    return sum(min(move, longest_side) for move in moves(path) if isinstance(move, int))


def why_no_cube(board: Sequence[str]) -> str | None:
    try:
        fold(board)
    except ValueError as error:
        return str(error)
    return None


def explanation(part: int, board: Sequence[str], path: str, end: Pose) -> Iterator[str]:
    if PARTS[part] is folded:
        yield from glued_edges(fold(board))
    yield f"Trail for part {part}"
    yield from trail(board, path, PARTS[part])
    row, column = end.row + 1, end.column + 1
    yield f"Ends at row {row}, column {column}, facing {FACINGS[end.facing]}"
    yield f"1000 x {row} + 4 x {column} + {end.facing} = {password(end)}\n"


def glued_edges(seams: dict[Pose, Pose]) -> Iterator[str]:
    """A map of the faces, lettered in reading order, and then the twelve edges."""
    faces = sorted({(side.row, side.column) for side in seams})
    letters = dict(zip(faces, "ABCDEF", strict=True))

    def name(side: Pose) -> str:
        return f"{letters[side.row, side.column]} {SIDES[side.facing]}"

    yield "Faces of the cube"
    columns = range(max(column for _, column in faces) + 1)
    for row in sorted({row for row, _ in faces}):
        yield " ".join(letters.get((row, column), " ") for column in columns).rstrip()
    yield "\nGlued edges"
    for one, other in sorted(seams.items()):
        if one < other:
            touch = abs(one.row - other.row) + abs(one.column - other.column) == 1
            note = "(touch on the board)" if touch else ""
            yield f"{name(one):8} - {name(other):8}  {note}".rstrip()
    yield ""
