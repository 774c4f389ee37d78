"""What the puzzles with a part 1 and a part 2 share."""

from collections.abc import Mapping

import click

from kata.cli.output import say, say_json

PART_OPTION = click.option("--part", type=click.Choice([1, 2]), help="Print one answer, alone.")
JSON_OPTION = click.option("--json", "as_json", is_flag=True, help="Print {part1, part2}.")


def say_answers(answers: Mapping[int, int | None], as_json: bool) -> None:
    """None stands for a part that is refused. One part that was asked for alone has no label."""
    given = {number: answer for number, answer in answers.items() if answer is not None}
    if as_json and given:
        say_json({f"part{number}": answer for number, answer in answers.items()})
    else:
        for number, answer in given.items():
            say(f"Part {number}: {answer}" if len(answers) > 1 else str(answer))
