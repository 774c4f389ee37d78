"""list, tags and verify, through the real command."""

import json
import subprocess

import pytest

from kata.dojo.shell.disk import write_tree
from kata.dojo.shell.git import Git
from kata.dojo.shell.library import Library
from tests.commands import KATA, NOT_UTF_8, git, kata, posix_only
from tests.sample import FIZZ_KATA, LOUD_KATA

STEPS = [*FIZZ_KATA.steps, *LOUD_KATA.steps]


def repository(folder):
    folder.mkdir()
    git("init", "--quiet", cwd=folder)
    return folder


def tags_in(folder):
    return git("for-each-ref", "--format=%(refname) %(objectname)", cwd=folder).splitlines()


def rewrite(file, old, new):
    file.write_text(file.read_text().replace(old, new, 1))


def test_list_shows_katas_steps_and_cards(steps):
    assert kata("list", "fizz").stdout.splitlines() == [
        "fizz: Fizz",
        "  fizz/01-one      One is one",
        "  fizz/02-numbers  Any number",
        "  fizz/03-fizz     Three is Fizz",
        "  --feature buzz   Five is Buzz",
    ]


def test_list_as_json_has_a_row_for_each_step_my_own_first(steps):
    shipped = [step for about in Library().abouts() for step in Library().outline(about.name)]
    rows = [{"kata": s.kata, "tag": s.tag, "title": s.title} for s in [*STEPS, *shipped]]
    assert (
        json.loads(kata("--steps", steps, "list", "--json", env={"KATA_STEPS": ""}).stdout) == rows
    )


def test_a_shipped_kata_is_at_hand_beside_my_own(steps, tmp_path):
    kata("start", "poker", tmp_path / "mine")
    assert "every card is a two" in kata("replay", "poker/1", "--json").stdout
    assert kata("verify", "poker/1").stdout.startswith("poker/1: 1 step")


def test_my_kata_wins_over_a_shipped_one_of_its_name(steps):
    write_tree(steps, {"poker/kata.toml": 'format = 2\ntitle = "Mine"\n'})
    titles = [line for line in kata("list").stdout.splitlines() if line.startswith("poker:")]
    assert titles == ["poker: Mine"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["list", "pokr"], "there is no kata 'pokr'. Nearest: poker"),
        (["--steps", "nowhere", "replay", "poker"], "there is no steps folder"),
        (["list", "fiz"], "there is no kata 'fiz'. Nearest: fizz"),
        (["verify", "fizz/tree"], "there is no step 'fizz/tree'. Nearest: "),
        (["replya"], "there is no command 'replya'. Nearest: replay"),
        (["--steps", "nowhere", "list"], "there is no steps folder"),
    ],
)
def test_an_unknown_name_gets_one_message(steps, words, message):
    done = kata(*words, code=2)
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
    assert message in done.stderr


def test_each_tag_holds_its_step_and_nothing_else_is_touched(steps, tmp_path):
    folder = repository(tmp_path / "clone")
    assert kata("tags", cwd=folder).stdout == "4 tags written, 0 already current.\n"
    assert [Git(folder).tree(step.tag) for step in STEPS] == [step.tree for step in STEPS]
    assert [line.split()[0] for line in tags_in(folder)] == [f"refs/tags/{s.tag}" for s in STEPS]
    assert git("status", "--porcelain", cwd=folder) == git("fsck", "--strict", cwd=folder) == ""
    subjects = git("log", "--format=%s", "fizz/03-fizz..loud/01-shout", cwd=folder)
    assert subjects == "green: upper case\nred: three is FIZZ\nstart: Loud"
    assert kata("tags", cwd=folder).stdout == "0 tags written, 4 already current.\n"


def test_hashes_are_the_same_whatever_the_users_settings(steps, tmp_path):
    usual, odd = repository(tmp_path / "usual"), repository(tmp_path / "odd")
    (tmp_path / "config").write_text(
        "[core]\nautocrlf = true\n[commit]\ngpgSign = true\n[tag]\ngpgSign = true\n"
        "forceSignAnnotated = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly = true\n"
        "[i18n]\ncommitEncoding = latin1\n[fetch]\nprune = true\npruneTags = true\n"
    )
    settings = {"GIT_CONFIG_GLOBAL": tmp_path / "config", "TZ": "Asia/Tokyo", **NOT_UTF_8}
    kata(
        "tags", cwd=usual, env={"GIT_AUTHOR_NAME": "Ada", "GIT_COMMITTER_DATE": "2020-01-01 00:00"}
    )
    kata("tags", cwd=odd, env=settings)
    assert tags_in(usual) == tags_in(odd) != []


def test_tags_moves_its_own_tags_and_never_the_users(steps, tmp_path):
    folder = repository(tmp_path / "clone")
    kata("tags", cwd=folder)
    git("tag", "--force", "fizz/03-fizz", "fizz/01-one^{}", cwd=folder)
    before = tags_in(folder)
    rewrite(steps / "fizz/02-numbers.md", "Agreed", "Very well")
    assert "left your own tag fizz/03-fizz alone" in kata("tags", cwd=folder).stderr
    same = [old == new for old, new in zip(before, tags_in(folder), strict=True)]
    assert same == [True, False, True, False]


def test_no_tag_is_written_unless_all_can_be(steps, tmp_path):
    folder = repository(tmp_path / "clone")
    git("tag", "loud", git("hash-object", "-w", "--stdin", cwd=folder), cwd=folder)
    assert "refs/tags/loud" in kata("tags", cwd=folder, code=2).stderr
    assert len(tags_in(folder)) == 1


def test_tags_says_what_it_needs(steps, tmp_path):
    assert "run `git init` first" in kata("tags", cwd=tmp_path, code=2).stderr
    assert "Install git" in kata("tags", cwd=tmp_path, env={"PATH": tmp_path}, code=2).stderr


def test_verify_passes_true_katas_and_warns_of_missing_words(steps):
    rewrite(steps / "fizz/01-one.md", "Agreed.", "<!-- to write: a reply -->")
    done = kata("verify")
    assert done.stdout.splitlines() == [
        "fizz: 3 steps, 8 moves, each true to its colour.",
        "loud: 1 step, 2 moves, each true to its colour.",
    ]
    assert done.stderr == "warning: fizz/01-one has 1 place marked 'to write'.\n"


def test_verify_names_a_red_move_that_was_relabelled(steps):
    rewrite(steps / "fizz/02-numbers.md", "## Red:", "## Pin:")
    [line] = kata("verify", "fizz", code=1).stdout.splitlines()
    assert line.startswith("fizz/02-numbers, 'pin: two is two': it should be green, but is red")


def test_verify_names_a_broken_green_move_though_it_spoils_the_later_diffs(steps):
    rewrite(steps / "fizz/01-one.md", '+    return "1"', '+    return "one"')
    said = kata("verify", "fizz", code=1).stdout
    assert said.startswith("fizz/01-one, 'green: fake it': it should be green, but is red")
    assert "02-numbers.md, line" in said


def test_verify_refuses_a_diff_that_does_not_apply(steps):
    rewrite(steps / "fizz/03-fizz.md", "-    return str", "-    return int")
    assert "in 'Green: look at the remainder'" in kata("verify", "fizz", code=2).stderr


@posix_only
def test_a_closed_pipe_ends_quietly(steps):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*KATA, "replay", "fizz"], **pipes) as replay:
        replay.stdout.close()
        assert replay.stderr.read() == b""
