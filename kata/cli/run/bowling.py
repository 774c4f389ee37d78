"""`kata run bowling`: score sheets. The kata's own shell runs it, and is handed what to print."""

from collections.abc import Iterator, Mapping
from functools import partial

import click

from kata.bowling import draw, run
from kata.bowling.frames import Rolls, frames, is_spare, is_strike
from kata.bowling.scoring import is_settled, reach, worth
from kata.bowling.sheets import Sheet
from kata.cli.output import say, say_json, warn
from kata.cli.run import card_lines, read

MOST_GAMES = 100_000


@click.command("bowling")
@click.argument("file", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print [{line, totals, score}].")
@click.option("--explain", is_flag=True, help="Show how each frame is added up.")
@click.pass_context
def bowling_command(context: click.Context, file: str | None, as_json: bool, explain: bool) -> None:
    """Print the score sheets of games of ten-pin bowling.

    Each line of FILE, or of standard input, is a game: marks (X, /, - or a digit), or pin counts
    with commas or as a JSON array. A game may be unfinished.

    \b
    Example:
      echo "X 7/ 9- X -8 8/ -6 X X X81" | kata run bowling --explain
    """
    text = read(file)
    card_lines(text, MOST_GAMES)  # It refuses too many.
    show = partial(show_json if as_json else show_sheets, explain=explain)
    context.exit(run(text.split("\n"), show, lambda complaint: warn(f"kata: {complaint}")))


def show_sheets(sheets: Mapping[int, Sheet], explain: bool) -> None:
    for number, sheet in enumerate(sheets.values(), 1):
        say(f"{heading(number, sheet)}\n{draw(sheet)}")
        if explain:
            say("\n".join([*explanation(sheet), ""]))


def show_json(sheets: Mapping[int, Sheet], explain: bool) -> None:
    if explain:
        for number, sheet in enumerate(sheets.values(), 1):
            warn("\n".join([heading(number, sheet), *explanation(sheet)]))
    say_json([{"line": n, "totals": s.totals, "score": s.score} for n, s in sheets.items()])


def heading(number: int, sheet: Sheet) -> str:
    return f"Game {number}: {'unfinished' if sheet.score is None else sheet.score}"


def explanation(sheet: Sheet) -> Iterator[str]:
    """A line for each frame that has begun."""
    for number, (marks, frame) in enumerate(zip(sheet.marks, frames(sheet.rolls), strict=True), 1):
        if marks:
            yield f"  frame {number:>2}  {marks:3}  {kind(frame):6}  {addition(frame)}"


def kind(frame: Rolls) -> str:
    return "strike" if is_strike(frame) else "spare" if is_spare(frame) else "open"


def addition(frame: Rolls) -> str:
    """
    >>> addition([10, 7, 3, 9]), addition([10, 7])
    ('10 + 7 + 3 = 20', '10 + 7 + ?')
    """
    terms = " + ".join([*map(str, frame), "?", "?"][: reach(frame)])
    return f"{terms} = {worth(frame)}" if is_settled(frame) else terms
