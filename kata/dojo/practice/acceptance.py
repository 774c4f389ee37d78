"""How far the work is from solving its feature card."""

from kata.dojo.core.options import Runs
from kata.dojo.core.tree import Tree
from kata.dojo.practice.events import Examples
from kata.dojo.steps.formats import Card


def examples(card: Card, work: Tree, run: Runs) -> Examples:
    """Pytest counts them. While they cannot be loaded, each function counts as one."""
    trial = run(card.trial(work))
    passed, failed, skipped = (
        sum(test.startswith(card.test_path) for test in tests)
        for tests in (trial.passed, trial.failed, trial.skipped)
    )
    ran = passed + failed + skipped
    return Examples(passed, ran if trial.is_complete else max(ran, len(card.examples)), trial)
