"""The user navigates: the partner answers their tests with the least code that it has."""

import ast
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from toolz import unique

from kata.dojo.core.moves import Kind
from kata.dojo.core.parsing import nodes, parameters, statements
from kata.dojo.core.patches import new_lines
from kata.dojo.core.runner import Options, Runs
from kata.dojo.core.tree import Tree, changed, to_bytes, to_text
from kata.dojo.core.verdict import Run, Trouble
from kata.dojo.core.written_tests import attributes_used, imported_names, new_tests
from kata.dojo.practice.events import (
    Diff,
    Event,
    Leap,
    NamesToUse,
    News,
    NoAnswer,
    RecordedAnswer,
)
from kata.dojo.practice.history import Entry
from kata.dojo.practice.positions import (
    answer_to,
    code_of,
    next_of,
    placed,
    take_code,
    tests_at,
    tree_at,
)
from kata.dojo.practice.situation import Commit, Outcome, Situation, including_the_work
from kata.dojo.practice.state import PARTNER
from kata.dojo.steps.model import Kata, Move, for_learners

LONGEST_STEP = 12  # Lines. More, with smaller tests on the way, is a leap.
MOST_FAKES = 20  # To try for one answer. Each costs a run.


class Answer(NamedTuple):
    at: int
    tree: Tree
    run: Run
    is_fake: bool = False  # Made for these tests, from the fake that is recorded there.


def answer(situation: Situation, run: Runs) -> Outcome:
    kata, work, present = situation.kata, situation.work, run(situation.work)
    names = names_to_use(kata, situation.position)
    if present.green:
        return Outcome([present, News.PASSES_ALREADY, *names])
    if present.trouble is Trouble.NO_TESTS:
        return Outcome([present, News.WRITE_A_TEST, *names], yes=False)
    if situation.change(present).blames_a_test():
        return Outcome([present, News.MEND_THE_TEST], yes=False)
    if not (found := _earliest_that_passes(situation, present, run)):
        return Outcome([present, _no_answer(situation, run)], yes=False)
    found = _fake_before(found, situation, run) or found
    asked = situation.digest_of_tests
    if (leap := _leap(situation, found)) and situation.notes.get("leap") != asked:
        return Outcome([present, leap], notes={"leap": asked}, yes=False)
    move = kata.moves[found.at]
    words = ("fake it", "") if found.is_fake else (move.heading, move.dialogue)
    entry = Entry(Kind.GREEN, *words).settled(found.run)
    entry = including_the_work(entry, situation, present, run)
    told: Event = News.FAKED if found.is_fake else RecordedAnswer(move)
    events: list[Event] = [told, Diff(work, found.tree), found.run]
    if _has_own_code(situation):
        events.append(News.CODE_REPLACED)
    events += [News.WRITE_A_TEST, *names_to_use(kata, found.at)]
    return Outcome(events, Commit(entry, placed(situation.state, move), found.tree, PARTNER))


def _has_own_code(situation: Situation) -> bool:
    kata, at, work = situation.kata, situation.position, situation.work
    faked = fakes(kata.moves[at], situation.project.tests(work)) if at >= 0 else ()
    return all(code_of(kata, work) != code_of(kata, tree) for tree in (tree_at(kata, at), *faked))


def _fake_before(found: Answer, situation: Situation, run: Runs) -> Answer | None:
    """The recording fakes its own examples. Any other single example deserves a fake as well."""
    kata, tests = situation.kata, situation.project.tests(situation.work)
    on_the_way = range(max(situation.position, 0), found.at)
    candidates = ((at, fake) for at in on_the_way for fake in fakes(kata.moves[at], tests))
    for at, fake in islice(candidates, MOST_FAKES):
        tree = take_code(kata, fake, situation.work)
        if run(tree, Options(fail_fast=True)).green:
            return Answer(at, tree, run(tree), is_fake=True)
    return None


def _earliest_that_passes(situation: Situation, verdict: Run, run: Runs) -> Answer | None:
    for at in _versions(situation.kata, situation.position):
        tree = take_code(situation.kata, situation.kata.moves[at].tree, situation.work)
        # Most versions fail where the one before did, which is quick to find out.
        verdict = run(tree, Options(fail_fast=True, only=verdict.red[:1]))
        if verdict.trouble is Trouble.TIME:
            break
        if not verdict.failures and (verdict := run(tree)).green:
            return Answer(at, tree, verdict)
    return None


def _versions(kata: Kata, at: int) -> Iterator[int]:
    """Where the recorded code changes. Earlier versions come last: tests have ruled them out."""
    moves = kata.moves
    order = (*range(max(at, 0), len(moves)), *range(max(at, 0)))
    coded = (each for each in order if moves[each].kind is not Kind.RED)
    return iter(unique(coded, key=lambda each: frozenset(code_of(kata, moves[each].tree).items())))


def _leap(situation: Situation, found: Answer) -> Leap | None:
    work, tree = situation.work, found.tree
    lines = sum(len(new_lines(work.get(p, ""), tree.get(p, ""))) for p in changed(work, tree))
    on_the_way = situation.kata.moves[situation.position + 1 : found.at]
    smaller = [move for move in on_the_way if move.kind is Kind.RED][:-1]
    unwritten = [move for move in smaller if _is_unwritten(move, work)]
    return Leap(lines, unwritten) if lines > LONGEST_STEP and unwritten else None


def _is_unwritten(move: Move, work: Tree) -> bool:
    added = new_tests(move.before, for_learners(move.tree))
    return not set(added).isdisjoint(new_tests(work, move.tree))


def _no_answer(situation: Situation, run: Runs) -> NoAnswer:
    """The finished kata knows every name, so its complaint is the one worth hearing."""
    kata = situation.kata
    failure = next(iter(run(take_code(kata, kata.tree, situation.work)).failures), None)
    attribute = failure and re.search(
        r"(\w+)'(?: object)? has no attribute '(\w+)'", failure.message
    )
    wrong = ".".join(attribute.groups()) if attribute else failure.missing if failure else ""
    return NoAnswer(failure, known_names(kata), wrong.removeprefix(f"kata.{kata.about.name}."))


def names_to_use(kata: Kata, at: int) -> list[NamesToUse]:
    """Those of the recorded tests up to the next one, each function with its arguments."""
    answered = answer_to(kata, next_of(Kind.RED, kata, at))
    sources = code_of(kata, tree_at(kata, answered)).values()
    functions = (
        f for source in sources for f in statements(source) if isinstance(f, ast.FunctionDef)
    )
    calls = {each.name: f"{each.name}({ast.unparse(each.args)})" for each in functions}
    names = [calls.get(name, name) for name in known_names(kata, answered)]
    return [NamesToUse(kata.about.name, kata.about.tests, names)] if names else []


def known_names(kata: Kata, at: int | None = None) -> list[str]:
    """What the recorded tests import, and the attributes that they ask of what they get."""
    at = len(kata.moves) - 1 if at is None else at
    tests, code = tests_at(kata, at), code_of(kata, tree_at(kata, at))
    imported = (name.removeprefix(f"kata.{kata.about.name}.") for name in imported_names(tests))
    asked = attributes_used(tests)
    offered = (each for source in code.values() for each in _members(source))
    return [*imported, *(f"{owner}.{name}" for owner, name in offered if name in asked)]


def _members(source: str) -> Iterator[tuple[str, str]]:
    """The fields and methods of its classes."""
    for owner in (each for each in statements(source) if isinstance(each, ast.ClassDef)):
        for member in owner.body:
            match member:
                case ast.FunctionDef(name=name) | ast.AnnAssign(target=ast.Name(id=name)):
                    yield owner.name, name


# Fake it: a recorded function that ignores its arguments, made to return what a test expects


def fakes(move: Move, tests: Tree) -> Iterator[Tree]:
    """The move's tree, with one value in its fake answer changed to one that the tests expect."""
    if move.kind is not Kind.GREEN:
        return
    for path in changed(move.before, move.tree):
        source = move.tree.get(path, "")
        known = {ast.dump(answer) for answer in _fake_answers(move.before.get(path, ""))}
        answers = [answer for answer in _fake_answers(source) if ast.dump(answer) not in known]
        parts = [p for answer in answers for p in ast.walk(answer) if isinstance(p, ast.expr)]
        if not parts:
            continue
        for value in _expected(tests):
            for part in parts:
                if _can_replace(value, part):
                    yield {**move.tree, path: _replaced(source, part, ast.unparse(value))}


def _fake_answers(source: str) -> Iterator[ast.expr]:
    """What those functions return that take arguments and use none of them."""
    for function in (each for each in statements(source) if isinstance(each, ast.FunctionDef)):
        given = set(parameters(function))
        match function.body[-1]:
            case ast.Return(value=ast.expr() as answer):
                if given and given.isdisjoint(_names(function)):
                    yield answer


def _expected(tests: Tree) -> Iterator[ast.expr]:
    """What the tests compare things with, the last first, and then the two truth values."""
    sources = (source for path, source in sorted(tests.items()) if path.endswith(".py"))
    found = (node for source in sources for node in nodes(source))
    sides = [s for n in found if isinstance(n, ast.Compare) for s in (n.left, *n.comparators)]
    return iter(unique([*reversed(sides), ast.Constant(True), ast.Constant(False)], key=ast.dump))


def _can_replace(value: ast.expr, part: ast.expr) -> bool:
    """It is another value of the same kind, and needs no name that the part does not use."""
    is_another = ast.dump(value) != ast.dump(part)
    return is_another and _kind(value) is _kind(part) and _names(value) <= _names(part)


def _kind(node: ast.expr) -> type:
    return type(node.value if isinstance(node, ast.Constant) else node)


def _names(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def _replaced(source: str, part: ast.expr, text: str) -> str:
    lines = to_bytes(source).splitlines(keepends=True)  # A node's columns count bytes.
    start = sum(map(len, lines[: part.lineno - 1])) + part.col_offset
    end = start + len(to_bytes(ast.get_source_segment(source, part) or ""))
    whole = b"".join(lines)
    return to_text(whole[:start]) + text + to_text(whole[end:])
