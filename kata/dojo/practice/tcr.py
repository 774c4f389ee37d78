"""Test && commit || revert. Code is taken back only for a fault of its own."""

from kata.dojo.core.colour import name_move
from kata.dojo.core.moves import Kind, Slip
from kata.dojo.core.options import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.core.verdict import Run
from kata.dojo.practice.situation import Situation


def old_code(situation: Situation) -> Tree:
    """The work, with its code as it was at the last red or green."""
    return situation.project.with_code(situation.work, situation.checkpoint.tree)


def faults_the_code(situation: Situation, verdict: Run, run: Runs) -> bool:
    """Does the new code spoil what would work without it, or fail the test that asked for it?"""
    change = situation.change(verdict)
    if verdict.is_passing or not change.code or change.blames_a_test():
        return False
    without = situation.change(run(tree := old_code(situation)), tree)
    if without.run.is_passing or (without.run.is_complete and {*verdict.red} - {*without.run.red}):
        return True
    naming = name_move(without, run)
    is_new_red = naming.kind == Kind.RED and Slip.BROKE not in dict(naming.remarks)
    is_old_red = set(without.run.red) <= {*situation.checkpoint.red, *without.awaited()}
    return without.run.asks_for_code and (is_new_red or is_old_red)
