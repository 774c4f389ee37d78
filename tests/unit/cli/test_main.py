from click.testing import CliRunner

from kata.cli.main import kata


def test_help_sends_a_newcomer_to_the_first_kata():
    assert "New here? Try: kata start slug DIR" in CliRunner().invoke(kata, ["--help"]).output
