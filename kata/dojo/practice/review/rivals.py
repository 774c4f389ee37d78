"""The right versions that a learner's code is held against."""

from kata.dojo.core.finding import Finding
from kata.dojo.core.options import Maps, Options, Runs
from kata.dojo.core.tree import Tree, as_sources, graft
from kata.dojo.examples.domain import fenced
from kata.dojo.mutation.mutant import Mutant
from kata.dojo.practice.partner import recording
from kata.dojo.practice.situation import Situation


def recorded(situation: Situation) -> Tree:
    """The tests that have landed, and the recorded code that answers them."""
    return _with_the_code_at(recording.answer_to(situation.kata, situation.position), situation)


def finished(situation: Situation) -> Tree:
    kata = situation.kata
    return fenced(_with_the_code_at(len(kata.moves) - 1, situation), kata.about.code, kata.domain)


def _with_the_code_at(at: int, situation: Situation) -> Tree:
    kata = situation.kata
    tree = graft(situation.work, recording.tree_at(kata, at), "kata/")
    return graft(tree, recording.tests_at(kata, situation.position), "tests/")


def has_code_of_its_own(situation: Situation) -> bool:
    """Is there a recording, from which the work's code differs?"""
    if not situation.state.has_a_recording or isinstance(situation.recorded, str):
        return False
    mine, theirs = map(situation.project.code, (situation.work, recorded(situation)))
    return as_sources(mine) != as_sources(theirs)


def mistake(situation: Situation, run: Runs, each: Maps = map) -> Finding:
    from kata.dojo.examples.learners import counter_example  # Most commands never need it.

    right = recorded(situation), [finished(situation)]
    return counter_example(run, situation.work, *right, situation.project, each)


def mistake_mended_by(mutant: Mutant, situation: Situation, run: Runs) -> Finding:
    from kata.dojo.examples.mutants import ground_of, mends

    ground = ground_of(run, as_sources(situation.work), Options(situation.project), [mutant])
    return mends(run, ground, mutant, [recorded(situation), finished(situation)])
