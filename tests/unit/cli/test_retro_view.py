from kata.cli.commands.retro import look_back
from tests.rooms import sums


def facts(moves, **more):
    history = [entry.stating(**more) for entry, _ in sums(moves)]
    return list(look_back(history, unreported_hints=0))[-1].plain


def test_it_says_when_nobody_refactored_once_there_was_a_green_to_do_it_on():
    assert "refactor" not in facts(1)
    assert "Nobody refactored" in facts(2)
    assert "1 refactoring." in facts(3)


def test_it_counts_breaches_if_there_were_any():
    assert "rule" not in facts(2)
    assert "A rule was broken 6 times." in facts(2, Breaches=2)
