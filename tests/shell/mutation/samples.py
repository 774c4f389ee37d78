"""Tiny projects to mutate."""

from textwrap import dedent

from kata.dojo.core.project import KATA
from kata.dojo.mutation.report import Report, Result, Status, Tally, tally
from kata.dojo.mutation.target import target_of
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.mutation import judged, mutants_of

CODE, TESTS = "src/sums.py", "tests/test_sums.py"
PYPROJECT = '[tool.mutmut]\nsource_paths = ["src"]\n'

# With whole numbers, `n <= 0` and `n < 1` are equivalent to `n < 0` here.
SIZE = "def size(n):\n    return -n if n < 0 else n\n"
DOUBLE = "def double(n):\n    return 2 * n\n"


def project(code, *tests, settings="", **more):
    """Each of the tests is the body of one function: test_1, test_2 and so on."""
    functions = (f"def test_{n}():\n    {body}\n" for n, body in enumerate(tests, start=1))
    suite = "\n".join(["import pytest\nfrom sums import *\n", *functions])
    return {"pyproject.toml": PYPROJECT + settings, CODE: dedent(code), TESTS: suite, **more}


def changes(code, **options):
    """The mutants of some code, by the lines that each puts in."""
    target = target_of("sums", project(code, **options))
    return {_new_lines(mutant, target): mutant for mutant in mutants_of(target)}


def _new_lines(mutant, target):
    return "\n".join(mutant.hunk(target.tree).dedented.new)


def writing_in(folder):
    """A project whose tests may leave their marks in this folder."""
    write_tree(folder / "project", {"kata.toml": 'writable = [".."]'})
    return KATA._replace(folder=str(folder / "project"))


def verdict(runners, tree, new_line, project=KATA):
    """The result for the one mutant that puts this line in."""
    [result] = verdicts(runners, tree, new_line, project=project)
    return result


def verdicts(runners, tree, *new_lines, project=KATA):
    """The same for several, judged together, in the order of the text."""
    target = target_of("sums", tree, project)
    mutants = [each for each in mutants_of(target) if _new_lines(each, target) in new_lines]
    results = {each.mutant: each for each in judged(target, mutants, runners)}
    return [results[mutant] for mutant in mutants]


HOSTILE = "<b></pre></script><img src=x onerror=alert(1)>\x1b[2J[red]"


def every_status():
    """A report to show, with a mutant of each status, and markup in all that a user wrote."""
    code = "".join(f"assert {n}  # {HOSTILE}\n" for n in (10, 20, 30, 40, 50))
    results = []
    for status, mutant in zip(Status, changes(code).values(), strict=True):
        test = "" if status in (Status.SURVIVED, Status.EXCUSED) else f"{TESTS}::test[{HOSTILE}]"
        excuse = HOSTILE if status is Status.EXCUSED else ""
        reason = "" if status is Status.SURVIVED else HOSTILE
        results.append(
            Result(
                mutant._replace(excuse=excuse), status, test, reason, (f"{TESTS}::test[{HOSTILE}]",)
            )
        )
    steps = [("sums/01-none", Tally()), ("sums/02-half", Tally(assertion=1, survived=1))]
    return Report(HOSTILE, {CODE: code}, results, [*steps, ("sums/03-last", tally(results))])
