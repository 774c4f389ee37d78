"""At ten times the size, time and memory grow no faster than the work."""

import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from kata.dojo.core.moves import Kind
from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.formats import render_about, render_step
from kata.dojo.steps.model import About
from tests.benchmarks.measure import KATA, NO_PLUGINS, Figure, best_of, timed
from tests.benchmarks.strength import write_hands
from tests.commands import EXAMPLES
from tests.sample import told

LINEAR = 12  # Ten times, and some room for sorting and for noise.


def bids(file, count):
    dice = random.Random(count)
    lines = (
        f"{''.join(dice.choices('23456789TJQKA', k=5))} {dice.randrange(999)}" for _ in range(count)
    )
    file.write_text("\n".join(lines))
    return "run", "camel", file


def board(file, size):
    """A cross of six faces. Ten times the face is a hundred times the tiles."""
    dice = random.Random(size)
    rows = [
        " " * size * indent + "".join(dice.choices(".#", (12, 1), k=size * faces))
        for indent, faces in ((1, 1), (0, 4), (1, 1))
        for _ in range(size)
    ]
    path = "".join(f"{dice.randint(1, size)}{dice.choice('LR')}" for _ in range(40 * size))
    file.write_text("\n".join([*rows, "", path]))
    return "run", "cube", file


def hands(file, count):
    return "run", "poker", write_hands(file, count, 5)


def long_kata(folder, count):
    """Each step adds a function and its test, ten steps to a file."""
    story, texts = {}, {}
    for n in range(count):
        code, tests = f"kata/long/part{n // 10}.py", f"tests/long/test_part{n // 10}.py"
        test = (
            f"from kata.long.part{n // 10} import f{n}\ndef test_{n}():\n    assert f{n}() == {n}\n"
        )
        texts[tests] = texts.get(tests, "") + test
        texts[code] = texts.get(code, "") + f"def f{n}():\n    return {n}\n"
        story[f"{n + 1:03}-f{n}", f"Step {n}"] = [
            (Kind.RED, "ask", tests, texts[tests]),
            (Kind.GREEN, "answer", code, texts[code]),
        ]
    kata = told(About("long", "Long"), story, {})
    write_tree(folder, {f"{step.tag}.md": render_step(step) for step in kata.steps})
    write_tree(folder, {"long/kata.toml": render_about(kata.about)})
    return "--steps", folder, "verify"


def growth(name, make, sizes, work=10):
    with TemporaryDirectory() as scratch:
        commands = [make(Path(scratch, str(size)), size) for size in sizes]
        runs = [partial(timed, KATA, *words, env=NO_PLUGINS) for words in commands]
        times, memory = best_of(1, *runs), [run(gauge=True).megabytes for run in runs]
    for what, (small, large), unit in (("time", times, "s"), ("memory", memory, "MB")):
        detail = f"{small:.2f} {unit} at {sizes[0]:,}, {large:.2f} {unit} at {sizes[1]:,}"
        most = LINEAR * work / 10
        yield Figure(f"{name}: growth of {what}", large / small, "x", at_most=most, detail=detail)


def usual(program, make, size):
    with TemporaryDirectory() as scratch:
        example = partial(timed, KATA, "run", program, EXAMPLES / f"{program}.txt")
        tiny, real = best_of(10, example, partial(timed, KATA, *make(Path(scratch, "in"), size)))
    detail = f"{real * 1000:.0f} ms against {tiny * 1000:.0f} ms"
    what = f"{program}, a usual input against its start-up"
    return Figure(what, real / tiny, "x", at_most=3, detail=detail)


def figures():
    yield usual("camel", bids, 1000)
    yield usual("cube", board, 50)
    yield from growth("camel, 10x the bids", bids, (10_000, 100_000))
    yield from growth("cube, 100x the tiles and 10x the moves", board, (50, 500), work=100)
    yield from growth("poker, 10x the hands", hands, (100_000, 1_000_000))
    yield from growth("verify, 10x the steps and 100x the tests run", long_kata, (20, 200), 100)
