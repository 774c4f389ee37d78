"""The practice commands, as a user types them."""

import json
import re

import pytest

from tests.commands import git, kata
from tests.sample import CODE, FAKE, TESTS, TIDY, TWO

PAIR = ["--with", "Ada <ada@example.org>", "--with", "Bo <bo@example.org>"]


def test_a_first_cycle_from_start_to_retro(steps, tmp_path):
    folder = tmp_path / "mon café"
    assert (
        "cd 'mon café'\n  kata next"
        in kata("start", "fizz", "mon café", *PAIR, cwd=tmp_path).stdout
    )
    assert "kata.fizz.say does not exist yet" in kata("next", cwd=folder).stdout
    assert "Hint 1 of 2" in kata("hint", cwd=folder / "tests").stdout
    (folder / CODE).write_text("def say(n):\n    return str(1)\n")
    beside = kata("compare", cwd=folder).stdout.splitlines()
    assert any("return str(1)" in line and 'return "1"' in line for line in beside)
    checked = json.loads(kata("check", "--json", cwd=folder).stdout)
    assert checked.items() >= {"verdict": "green", "passed": 1, "failed": 0, "driver": "Bo"}.items()
    retro = " ".join(kata("retro", cwd=folder).stdout.split())
    for fact in ("red Ada one is one", "green Bo", "1 cycle", "1 hint", "Mutation score"):
        assert fact in retro
    assert "before 'green: one is one" in kata("undo", "--list", cwd=folder).stdout
    kata("undo", cwd=folder)
    assert "AMBER" in kata("check", cwd=folder, code=1).stdout


def test_hand_over_and_join(steps, tmp_path):
    git("init", "--quiet", "--bare", "hub.git", cwd=tmp_path)
    kata("start", "fizz", "ada", "--at", "one", "--remote", "hub.git", *PAIR, cwd=tmp_path)
    (tmp_path / "ada" / TESTS).write_text(TWO)
    assert "Bo drives" in kata("handoff", cwd=tmp_path / "ada").stdout
    assert "RED" in kata("join", "hub.git", "bo", "--as", "Bo", cwd=tmp_path).stdout
    (tmp_path / "bo" / CODE).write_text(TIDY)
    kata("handoff", cwd=tmp_path / "bo")
    assert (tmp_path / "ada" / CODE).read_text() == FAKE
    assert "Bo, green: two is two" in kata("join", cwd=tmp_path / "ada").stdout
    assert "In turn: Ada, Bo, Cy." in kata("people", "--add", "Cy", cwd=tmp_path / "ada").stdout


def test_a_card_starts_from_the_finished_kata_in_an_empty_folder(steps, tmp_path):
    (tmp_path / "here").mkdir()
    kata("start", "fizz", ".", "--feature", "buzz", cwd=tmp_path / "here")
    assert "Acceptance examples: 1 of 2 pass" in kata("check", cwd=tmp_path / "here").stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["start", "fizz", "x", "--at", "nine"], "there is no step 'fizz/nine'"),
        (["start", "fizz", "x", "--feature", "bazz"], "Nearest: buzz"),
        (["start", "fizz", "x", "--feature", "buzz", "--at", "1"], "Leave out --at"),
        (["start", "fizz", "x", "--turn", "0"], "--turn takes minutes"),
        (["start", "fizz", "x", "--with", "Ada <"], "is not a person"),
        (["join", "hub.git"], "name a folder"),
        (["join", "hub.git", "x"], "hub.git cannot be used"),
        (["check"], "this is not a practice folder"),
        (["new", "fizz-buzz", "x"], "as in fizz_buzz"),
        (["new", "fizz", "x"], "fizz has steps already"),
        (["edit", "fizz/1", "x", "--move", "3"], "fizz/01-one has 2 moves"),
    ],
)
def test_bad_input_gets_one_message_and_makes_no_folder(steps, tmp_path, words, message):
    done = kata(*words, cwd=tmp_path, code=2)
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
    assert not (tmp_path / "x").exists()


def test_a_navigator_is_told_the_first_names_and_no_later_ones(steps, tmp_path):
    shown = " ".join(kata("start", "poker", tmp_path / "p", "--role", "navigator").stdout.split())
    assert "Use these from kata.poker: card(word: str), Card.value." in shown


def test_a_card_starts_without_the_fast_tables_and_only_my_lines_are_scored(steps, tmp_path):
    folder = tmp_path / "omaha"
    kata("start", "poker", folder, "--feature", "omaha")
    assert not (folder / "kata/poker/tables.py").exists()
    assert "no code to mutate yet" in kata("retro", cwd=folder).stdout
    (folder / "kata/poker/omaha.py").write_text("def omaha():\n    return 1\n")
    assert re.search(r"score: 0\S* of \d mutants? killed", kata("retro", cwd=folder).stdout)


def test_status_as_json_in_a_solo_turn_and_in_ones_own_project(tmp_path, steps):
    kata("start", "fizz", tmp_path / "solo", "--role", "solo")
    kata("next", cwd=tmp_path / "solo")
    kata("init", tmp_path / "own")
    solo, own = (
        json.loads(kata("status", "--json", cwd=tmp_path / f).stdout) for f in ("solo", "own")
    )
    assert list(solo) == list(own) == ["kata", "step", "steps", "task", "aims", "ideas"]
    assert (solo["kata"], solo["step"], solo["steps"]) == (
        "fizz",
        "fizz/01-one",
        {"done": 0, "total": 3},
    )
    assert (solo["task"]["kind"], solo["task"]["names"]) == ("test", ["say"])
    assert [(aim["met"], aim["places"]) for aim in solo["aims"]] == [(False, [])] * 3
    assert (own["kata"], own["task"]["kind"], own["aims"]) == (None, "test", [])
