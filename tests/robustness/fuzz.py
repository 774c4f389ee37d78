"""Fuzz the parsers with atheris, from our own files as seeds. A parser may only refuse."""

import os
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SECONDS = int(os.environ.get("FUZZ_SECONDS", "60"))  # For each parser.
EXAMPLES = Path(__file__).parent.parent / "examples"


def parsers():
    """Each parser, as a function of a file's bytes, with its seeds."""
    from kata.cli.main import kata
    from kata.dojo.core.text import decode
    from kata.dojo.practice.state import State, read_state, render_state
    from kata.dojo.steps.diffs import BadDiff, apply, diff
    from kata.dojo.steps.formats import read_moves, render_step
    from tests.sample import FIZZ_KATA

    step = FIZZ_KATA.steps[1]
    before = step.moves[0].before

    def step_file(data):
        return list(read_moves("f", decode(data, "f"), step.tag, before, ("kata/", "tests/")))

    def diff_text(data):
        with suppress(BadDiff):
            after = apply(decode(data, "f").split("\n"), before)
            assert apply(diff(before, after), before) == after

    def program(name, *options):
        def run(data):
            Path("input").write_bytes(data)
            kata.main(["run", name, "input", *options], standalone_mode=False)

        return run

    def example(name):
        return (EXAMPLES / name).read_text(encoding="utf-8")

    return {
        "step files": (step_file, render_step(step)),
        "diffs": (diff_text, "\n".join(diff(before, FIZZ_KATA.tree))),
        "practice.toml": (lambda data: read_state(decode(data, "f")), render_state(State("a"))),
        "cards": (program("holdem", "--explain"), example("holdem.txt") + '---\n["As", "10h"]'),
        "wild cards": (
            program("wild", "--wild=4", "--explain"),
            example("wild.jsonl") + "O 4c5d 6h7s",
        ),
        "bids": (program("camel", "--explain"), example("camel.txt")),
        "games": (program("bowling", "--explain"), example("bowling.txt")),
        "boards": (program("cube", "--explain"), example("cube.txt")),
        "baskets": (program("till", "--member", "--coupon", "--explain"), example("till.txt")),
    }


def fuzz(name):
    import atheris

    with atheris.instrument_imports(include=["kata"]):
        import kata.cli.run.bowling
        import kata.cli.run.camel
        import kata.cli.run.cube
        import kata.cli.run.poker
        import kata.cli.run.till
        import kata.cli.run.wild  # noqa: F401
        from kata.dojo.core.errors import UsageError

        parse, seed = parsers()[name]

    def once(data):
        with suppress(UsageError):
            parse(data)

    Path("corpus").mkdir()
    Path("corpus/seed").write_text(seed, encoding="utf-8")
    atheris.Setup([name, "corpus", f"-max_total_time={SECONDS}", "-timeout=10"], once)
    atheris.Fuzz()


def undergo():
    for name in parsers():
        with TemporaryDirectory() as scratch:
            done = subprocess.run(
                [sys.executable, "-m", "tests.robustness.fuzz", name],
                cwd=scratch,
                env=os.environ | {"PYTHONPATH": str(EXAMPLES.parent.parent)},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
            log = done.stderr.decode(errors="replace")
            found = [file.read_bytes() for file in Path(scratch).glob("*-*")]
        assert done.returncode == 0, f"{name}: {found}\n{log[-1500:]}"
        yield f"{name}: {int(re.findall(r'Done ([0-9]+) runs', log)[-1]):,} inputs, no crash"


if __name__ == "__main__":
    fuzz(sys.argv[1])
