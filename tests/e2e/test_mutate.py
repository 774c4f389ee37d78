"""`kata mutate`, as its user meets it."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from kata.cli.views.mutation import summary
from kata.cli.views.screen import Screen
from kata.dojo.shell.disk import write_tree
from tests.commands import KATA, ROOT, alive, eventually, kata, posix_only, read_folder, run
from tests.shell.mutation.samples import CODE, DOUBLE, every_status, project
from tests.terminal import Terminal


def folder(root, tree):
    write_tree(root, tree)
    return root


def hiding(root, *modules):
    """An environment in which these cannot be imported."""
    (names := root / "hidden.txt").write_text(" ".join(modules))
    script = f"import sys\nsys.modules.update(dict.fromkeys(open({str(names)!r}).read().split()))"
    return {"PYTHONPATH": folder(root / "site", {"sitecustomize.py": script})}


def test_a_folder_gets_its_survivors_and_a_score_and_is_left_as_it_was(tmp_path):
    tree = project(DOUBLE, "assert double(1) > 1.5 < double(2)")
    root = folder(tmp_path / "mon café", tree)
    page = root / "page.html"
    env = hiding(tmp_path)
    shown = kata("mutate", "--html", page, "--fail-under", 50, cwd=root / "src", env=env).stdout
    assert "Survived src/sums.py:2 in double (number)\n  - return 2 * n\n  + return 3 * n" in shown
    assert "mon café: 50% of 2 mutants killed. 1 survived" in shown
    assert "double 1 · · 1 · 50%" in " ".join(shown.split())
    assert shown.endswith(f"The page is {page}\n")
    assert read_folder(root) == tree | {"page.html": page.read_text(encoding="utf-8")}
    assert not list(root.rglob("__pycache__"))

    hiding(tmp_path, "mutmut", "libcst", "pytest")  # A rerun has no use for them.
    again = kata("mutate", root, "--html", page, "--fail-under", 50.1, code=1, env=env)
    assert (again.stdout, again.stderr) == (shown, "kata: the score, 50%, is under 50.1%.\n")


def test_each_step_is_scored_and_the_last_is_reported(steps):
    report = json.loads(kata("mutate", "fizz/..2", "--each-step", "--json").stdout)
    assert [(step["tag"], step["score"]) for step in report["steps"]] == [
        ("fizz/01-one", 100),
        ("fizz/02-numbers", 100),
    ]
    [mutant] = report["files"]["kata/fizz/__init__.py"]["mutants"]
    assert (mutant["replacement"], mutant["status"]) == ("str(None)", "Killed")


@posix_only
def test_a_kata_built_on_another_mutates_only_its_own_code_and_shows_progress(steps):
    with Terminal("mutate", "loud") as terminal:
        screen = terminal.shows("loud/01-shout: 100% of 2 mutants killed")
        assert terminal.exit_code() == 0
    assert b"Mutating loud/01-shout" in terminal.raw
    assert "kata/fizz" not in screen


def test_a_practice_with_no_code_yet_is_no_error(steps, practice):
    practice.start(steps)
    shown = kata("mutate", "--fail-under", 100, cwd=practice.root / "kata").stdout
    assert "has no code to mutate yet" in shown


def test_a_practice_has_the_excuses_of_the_steps_folder_that_it_came_from(steps, practice):
    excuse = "file = 'kata/fizz/__init__.py'\nold = '(n)'\nnew = '(None)'\nreason = 'Trust me.'"
    (steps / "fizz/kata.toml").write_text(f"format = 1\n[[equivalent]]\n{excuse}")
    practice.start(steps, at="2")
    shown = kata("mutate", practice.root, env={"KATA_STEPS": ""}).stdout
    assert "Excused kata/fizz/__init__.py:5 in say: Trust me." in shown


def test_users_text_stays_text_in_the_terminal(capsys):
    Screen().show(*summary(every_status()))
    shown = capsys.readouterr().out
    assert "\x1b" not in shown
    assert shown.count(r"\x1b[2J[red]") == 4  # A diff, a reason and the name.
    assert "sums/02-half 1 · · 1 · 50%" in " ".join(shown.split())


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fiz"], "no kata or folder 'fiz'. Nearest: fizz"),
        (["empty/pyproject.toml"], "is a file"),
        (["bare"], "has no tests and no pyproject.toml"),
        (["new/tests/test_sums.py"], "is a file of tests"),
        (["new/src/sum.py"], "there is no file or folder"),
        (["new", "--since", "HEAD"], "is in no repository"),
        (["fizz", "--since", "HEAD"], "fizz is a kata"),
        (["new", "--python", "nowhere"], "there is no Python at nowhere"),
        (["empty"], "empty has nothing to mutate in src"),
        (["empty", "--each-step"], "a folder has no steps"),
        (["fizz", "--fail-under", "nan"], "a number from 0 to 100"),
        (["fizz", "--html", "new/src/sums.py"], "sums.py exists and is no web page"),
        (["new"], "needs mutmut 3.10 and libcst"),
    ],
)
def test_bad_input_gets_one_message(steps, tmp_path, words, message):
    folder(tmp_path / "empty", {"pyproject.toml": project("")["pyproject.toml"]})
    folder(tmp_path / "bare", {"notes.txt": ""})
    folder(tmp_path / "new", project("NEVER_MUTATED_BEFORE = 1"))
    done = kata("mutate", *words, code=2, cwd=tmp_path, env=hiding(tmp_path, "mutmut", "libcst"))
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)


@posix_only
def test_ctrl_c_keeps_the_finished_results_and_leaves_no_process(tmp_path):
    """The last mutant waits for a file, and is still waiting when the key is pressed."""
    log, gate = tmp_path / "log", tmp_path / "gate"
    test = f"""import os, time
    print(ROW, os.getpid(), os.getppid(), file=open({str(log)!r}, "a"), flush=True)
    while ROW[-1] != 40 and not os.path.exists({str(gate)!r}): time.sleep(0.01)"""
    allowed = {"kata.toml": 'writable = ["../log"]'}
    root = folder(tmp_path / "sums", project("ROW = 10, 20, 30, 40", test) | allowed)
    tool = subprocess.Popen(
        [*KATA, "mutate", root],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=os.environ,
    )
    assert eventually(lambda: log.exists() and "41)" in log.read_text())
    tool.send_signal(signal.SIGINT)
    shown, said = tool.communicate()
    judged, remaining = re.search(r"of (\d) mutant.*with (\d) of the", shown + said, re.S).groups()
    assert int(judged) + int(remaining) == 5
    assert "results so far are kept" in said
    assert tool.returncode == 130
    pids = {pid for line in log.read_text().splitlines() for pid in line.split()[-2:]}
    assert eventually(lambda: not any(map(alive, pids)))

    log.unlink()
    gate.touch()
    mutants = json.loads(kata("mutate", root, "--json").stdout)["files"][CODE]["mutants"]
    assert [each["status"] for each in mutants] == ["Killed", *["Survived"] * 4]
    assert "41)" in log.read_text()
    assert "None" not in log.read_text()


def stock_mutmut(root, *names):
    done = run(sys.executable, "-m", "mutmut", "run", *names, cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr
    metas = (json.loads(file.read_bytes()) for file in root.glob("mutants/**/*.meta"))
    return [
        code for meta in metas for code in meta["exit_code_by_key"].values() if code is not None
    ]


@pytest.mark.slow
def test_stock_mutmut_runs_in_a_practice_folder(steps, practice):
    practice.start(steps, kata="loud", at="1")
    assert stock_mutmut(practice.root) == [1, 1]
    assert practice.git("status", "--short") == ""


@pytest.mark.slow
def test_stock_mutmut_runs_in_the_repository(tmp_path):
    assert set(stock_mutmut(folder(tmp_path, read_folder(ROOT)), "*is_flush*")) == {1}
