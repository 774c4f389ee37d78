"""Tiny projects to mutate."""

from textwrap import dedent

from kata.dojo.core.project import KATA
from kata.dojo.mutation.report import Report, Tally, tally
from kata.dojo.mutation.result import Fate, Result
from kata.dojo.mutation.subject import subject_of
from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.mutating.survey import judged, mutants_of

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
    subject = subject_of("sums", project(code, **options))
    return {_new_lines(mutant, subject): mutant for mutant in mutants_of(subject)}


def _new_lines(mutant, subject):
    return "\n".join(mutant.hunk(subject.tree).dedented.new)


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
    subject = subject_of("sums", tree, project)
    mutants = [each for each in mutants_of(subject) if _new_lines(each, subject) in new_lines]
    results = {each.mutant: each for each in judged(subject, mutants, runners)}
    return [results[mutant] for mutant in mutants]


HOSTILE = "<b></pre></script><img src=x onerror=alert(1)>\x1b[2J[red]"


def every_fate():
    """A report to show, with a mutant of each fate, and markup in all that a user wrote."""
    code = "".join(f"assert {n}  # {HOSTILE}\n" for n in (10, 20, 30, 40, 50))
    results = []
    for fate, mutant in zip(Fate, changes(code).values(), strict=True):
        test = "" if fate in (Fate.SURVIVED, Fate.EXCUSED) else f"{TESTS}::test[{HOSTILE}]"
        excuse = HOSTILE if fate is Fate.EXCUSED else ""
        reason = "" if fate is Fate.SURVIVED else HOSTILE
        results.append(
            Result(
                mutant._replace(excuse=excuse), fate, test, reason, (f"{TESTS}::test[{HOSTILE}]",)
            )
        )
    steps = [("sums/01-none", Tally()), ("sums/02-half", Tally(assertion=1, survived=1))]
    return Report(HOSTILE, {CODE: code}, results, [*steps, ("sums/03-last", tally(results))])
