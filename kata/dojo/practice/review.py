"""Reviewing the learner's code: where it is wrong, and where it is impure.

`kata review` does both. `next` reviews at the end of a kata, `challenge` before it poses a mutant,
and `check` mentions new impurities. The searching itself is in `kata.dojo.search`, which is
imported late, so that `check` does not pay for it.
"""

import ast
from collections.abc import Callable, Mapping, Sequence, Set
from functools import partial

from kata.dojo.core.finding import Example, Finding
from kata.dojo.core.moves import Kind
from kata.dojo.core.parsing import statements
from kata.dojo.core.patches import new_lines
from kata.dojo.core.runner import Maps, Options, Runs
from kata.dojo.core.tree import Tree, as_source, as_sources, changed, graft, under
from kata.dojo.core.verdict import Run
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.practice import positions, turns
from kata.dojo.practice.constraints import CHANGERS, EFFECTS
from kata.dojo.practice.events import Committed, Event, KataEnds, News, Searched
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Commit, Notes, Outcome, Situation, including_the_work
from kata.dojo.search.purity import Impurities, Impurity, impurities


def review(situation: Situation, run: Runs, land: bool = False, each: Maps = map) -> Outcome:
    """The answer is yes only if both checks finished, and neither found anything."""
    if not (verdict := run(situation.work)).green:
        return Outcome([verdict, News.REVIEW_NEEDS_GREEN], yes=False)
    in_parallel = each(partial(impurities, run, project=situation.project), [situation.work])
    finding = find_mistake(situation, run, each) if situation.state.has_a_recording else None
    impure = _unintended(next(in_parallel), situation, run)
    is_pure = not (isinstance(impure, Impurities) and (impure.found or impure.failure))
    if not finding:
        return Outcome([verdict, impure, News.NOTHING_TO_COMPARE], yes=is_pure)
    if finding.example and land:
        red, commit = _as_the_next_red(finding.example, situation, verdict, run)
        news: list[Event] = [Committed(commit.entry), News.MAKE_IT_PASS]
        return Outcome([red, Searched(*finding, is_landed=True), impure, *news], commit, yes=False)
    is_right = not (finding.example or finding.failure)
    return Outcome([verdict, Searched(*finding), impure], yes=is_pure and is_right)


def _as_the_next_red(
    example: Example, situation: Situation, verdict: Run, run: Runs
) -> tuple[Run, Commit]:
    red = run(tree := {**situation.work, example.path: example.test})
    entry = Entry(Kind.RED, "a counter-example from the review").settled(red)
    state = turns.after_red(situation.state, situation.now)
    return red, Commit(including_the_work(entry, situation, verdict, run), state, tree)


def before_the_end(outcome: Outcome, situation: Situation, run: Runs) -> Outcome:
    """Review the code before a kata is called finished. A counter-example holds the end back."""
    ending = [event for event in outcome.events if isinstance(event, KataEnds)]
    earlier = [event for event in outcome.events if not isinstance(event, KataEnds)]
    if commit := outcome.commit:
        situation = situation._replace(state=commit.state, work=commit.tree or situation.work)
    if not (ending and has_code_of_its_own(situation)):
        return outcome
    mistake = Searched(*find_mistake(situation, run))
    impure = _unintended(impurities(run, situation.work, situation.project), situation, run)
    last = [News.NOT_FINISHED] if mistake.example else ending
    return outcome._replace(events=[*earlier, mistake, impure, *last])


def _unintended(seen: Impurities, situation: Situation, run: Runs) -> Impurities | News:
    """A kata that ends with a shell is meant to have that shell's kinds of effect."""
    found = _not_in_the_recording(seen.found, situation, run, lambda each: each.kata.tree)
    if seen.found and not (found or seen.failure):
        return News.EFFECTS_AS_RECORDED
    return seen._replace(found=found)


# The search, with the recording as its oracle


def _recorded_answer(situation: Situation) -> Tree:
    """The tests that have landed, and the recorded code that answers them."""
    return _with_the_code_at(positions.answer_to(situation.kata, situation.position), situation)


def _finished_kata(situation: Situation) -> Tree:
    """The tests that have landed, and the recording's last code."""
    from kata.dojo.search.learners import within_domain

    kata = situation.kata
    return within_domain(
        _with_the_code_at(len(kata.moves) - 1, situation), kata.about.code, kata.domain
    )


def _with_the_code_at(at: int, situation: Situation) -> Tree:
    kata = situation.kata
    tree = graft(situation.work, positions.tree_at(kata, at), "kata/")
    package = under(tree, "tests/__init__.py")  # Or else an installed `tests` would be imported.
    return graft(tree, {**package, **positions.tests_at(kata, situation.position)}, "tests/")


def has_code_of_its_own(situation: Situation) -> bool:
    """Is there a recording, from which the work's code differs?"""
    if not (situation.state.has_a_recording and situation.has_kata):
        return False
    mine, theirs = map(situation.project.code, (situation.work, _recorded_answer(situation)))
    return as_sources(mine) != as_sources(theirs)


def find_mistake(situation: Situation, run: Runs, each: Maps = map) -> Finding:
    """Search for a test that the learner's code fails and the recording passes."""
    from kata.dojo.search.learners import counter_example

    oracles = _recorded_answer(situation), [_finished_kata(situation)]
    return counter_example(run, situation.work, *oracles, situation.project, each)


def mistake_mended_by(mutant: Mutant, situation: Situation, run: Runs) -> Finding:
    """Search for a sign that the mutant is right, and the learner's code wrong."""
    from kata.dojo.search import mutants

    collected = mutants.collect_seeds(
        run, as_sources(situation.work), Options(situation.project), [mutant]
    )
    return mutants.mistake_mended_by(
        run, collected, mutant, [_recorded_answer(situation), _finished_kata(situation)]
    )


# What `check` mentions


SUSPECT_NAMES = {*CHANGERS, *EFFECTS, "next", "write_text", "write_bytes"}
UNREPEATABLE_MODULES = {"random", "secrets", "uuid", "time", "datetime", "os"}


def with_new_impurities(outcome: Outcome, situation: Situation, run: Runs) -> Outcome:
    """A green check mentions each new impurity once, in a kata or under the rule `pure`."""
    state, told = situation.state, situation.notes.get("impurities_told", [])
    if not (outcome.yes and outcome.commit and (state.is_a_kata or "pure" in state.rules)):
        return outcome
    written = _written(situation)
    if not any(_may_be_impure(situation.work[path], lines) for path, lines in written.items()):
        return outcome
    seen, failure = impurities(run, situation.work, situation.project)
    new = [each for each in seen if each.place.line in written.get(each.place.path, ())]
    untold = [each for each in new if _key(each) not in told]
    untold = _not_in_the_recording(untold, situation, run, _recorded_answer)
    if not (untold or failure):
        return outcome
    notes: Notes = {**outcome.notes, "impurities_told": sorted({*told, *map(_key, untold)})}
    return outcome._replace(events=[*outcome.events, Impurities(untold, failure)], notes=notes)


def _written(situation: Situation) -> Mapping[str, Set[int]]:
    """The lines of code that are new in this move."""
    before, after = situation.checkpoint.tree, situation.project.code(situation.work)
    paths = (path for path in changed(before, after) if path in after and path.endswith(".py"))
    return {p: new_lines(as_source(before.get(p, "")), as_source(after[p])) for p in paths}


def _may_be_impure(source: str, lines: Set[int]) -> bool:
    """A quick look at the source, so that only code that looks impure costs a run.

    >>> _may_be_impure("hand = sorted(cards)", {1}), _may_be_impure("cards.sort()", {1})
    (False, True)
    """
    nodes = [node for statement in statements(source) for node in ast.walk(statement)]
    imported = {getattr(node, "module", getattr(node, "name", "")) for node in nodes}
    new = (node for node in nodes if getattr(node, "lineno", 0) in lines)
    return bool(imported & UNREPEATABLE_MODULES) or any(map(_may_have_an_effect, new))


def _may_have_an_effect(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call()) | ast.AugAssign() | ast.Delete() | ast.Global():
            return True
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return True
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name in SUSPECT_NAMES
    return False


def _not_in_the_recording(
    found: Sequence[Impurity],
    situation: Situation,
    run: Runs,
    recorded: Callable[[Situation], Tree],
) -> list[Impurity]:
    """Without the kinds that this tree of the recording has too, as legacy code or a shell does."""
    if not (found and situation.state.has_a_recording and situation.has_kata):
        return list(found)
    theirs = {each.kind for each in impurities(run, recorded(situation), situation.project).found}
    return [each for each in found if each.kind not in theirs]


def _key(impurity: Impurity) -> str:
    """It has no line number, so it stays the same when lines move."""
    return " ".join([impurity.place.path, impurity.function, impurity.kind, impurity.what])
