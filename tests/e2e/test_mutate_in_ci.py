"""`kata mutate` on a pull request."""

import json
import shutil
import signal
import subprocess

import pytest

from kata.dojo.shell.disk import write_tree
from tests.commands import KATA, git, kata, posix_only
from tests.projects import commit

CODE = "def fee(n):\n    return n + 1\n\n\ndef tax(n):\n    return n * 2\n"
FEE, TAX = "def test_fee():\n    assert fee(1) == 2\n", "def test_tax():\n    assert tax(3) == 6\n"
HEAD = "from money import *\n"
WAITS = (
    HEAD + "import time\ndef test_it():\n    time.sleep(1 if (fee(1), tax(1)) == (2, 2) else 600)\n"
)


@pytest.fixture
def shop(tmp_path):
    write_tree(root := tmp_path / "shop", {"money.py": CODE, "test_it.py": HEAD + FEE + TAX})
    git("init", "--quiet", cwd=root)
    git("symbolic-ref", "HEAD", "refs/heads/main", cwd=root)
    commit(root, "Begin")
    git("checkout", "--quiet", "-b", "topic", cwd=root)
    return root


def judged(root, *words):
    files = json.loads(kata("mutate", "--json", *words, cwd=root).stdout)["files"].values()
    return {(each["function"], each["status"]) for file in files for each in file["mutants"]}


def test_since_means_what_this_branch_has_changed(shop):
    for branch, old, new in ("main", "n * 2", "2 * n"), ("topic", "n + 1", "1 + n"):
        git("checkout", "--quiet", branch, cwd=shop)
        write_tree(shop, {"money.py": CODE.replace(old, new)})
        commit(shop, "Change")
    assert judged(shop, "--since", "main") == judged(shop, "--since", "main...HEAD")
    assert judged(shop, "--since", "main") == {("fee", "Killed")}
    assert (
        "check out main first" in kata("mutate", "--since", "HEAD...main", cwd=shop, code=2).stderr
    )


@pytest.mark.parametrize(
    ("left", "status"), [("", "NoCoverage"), (TAX.replace(" == 6", ""), "Survived")]
)
def test_a_test_that_is_deleted_or_weakened_puts_its_code_in_question(shop, left, status):
    write_tree(shop, {"test_it.py": HEAD + FEE + left})
    assert judged(shop, "--since", "main") == {("tax", status)}


def test_a_shallow_clone_is_told_how_to_fetch_more(shop, tmp_path):
    write_tree(shop, {"README": ""})
    commit(shop, "More")
    git("clone", "--quiet", "--depth=1", shop.as_uri(), "shallow", cwd=tmp_path)
    assert (
        "fetch-depth: 0"
        in kata("mutate", "--since", "main", cwd=tmp_path / "shallow", code=2).stderr
    )


def test_reports_annotations_and_pytests_arguments(shop):
    words = [word for suffix in ("json", "md", "html") for word in ("--report", f"out.{suffix}")]
    for _ in range(2):  # A report replaces an earlier one.
        done = kata(
            "mutate", *words, "--json", "--", "-k", "fee", cwd=shop, env={"GITHUB_ACTIONS": "true"}
        )
    assert json.loads(done.stdout) == json.loads((shop / "out.json").read_text())
    assert "::warning file=money.py,line=6," in done.stderr
    assert "### money.py:6 in tax" in (shop / "out.md").read_text()
    assert "Look here first" in (shop / "out.html").read_text()


@pytest.mark.parametrize(
    ("words", "why"),
    [
        (["--report", "README.md"], "README.md exists and is no report"),
        (["--report", "out.txt"], "End out.txt in .json, .md or .html"),
        (["--shard", "3/2"], "--shard needs K/N"),
        (["--minutes", "nan"], "--minutes needs a number"),
    ],
)
def test_bad_input_is_named(shop, words, why):
    write_tree(shop, {"README.md": "Mine."})
    assert why in kata("mutate", *words, cwd=shop, code=2).stderr


def test_noise_is_counted_in_one_line_and_all_brings_it_back(shop):
    write_tree(shop, {"money.py": CODE + "import logging\nlogging.info('a')\n"})
    assert "Left alone: 4 mutants in logging (4)." in kata("mutate", cwd=shop).stdout
    assert ("(module)", "Survived") in judged(shop, "--all")


def test_a_run_that_is_cut_short_reports_and_never_passes(shop):
    write_tree(shop, {"test_it.py": WAITS})
    done = kata("mutate", "--minutes", 0.1, "--json", "--fail-under", 0, cwd=shop, code=1)
    assert json.loads(done.stdout)["summary"]["remaining"] == 4
    assert "cut short" in done.stderr


@posix_only
def test_piped_it_tells_of_its_progress_and_two_signals_still_get_a_report(shop):
    write_tree(shop, {"test_it.py": WAITS})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*KATA, "mutate"], cwd=shop, **pipes) as tool:
        assert tool.stderr.readline().startswith("Code: money.py.")
        while not tool.stderr.readline().startswith("Mutating shop: 0 of 4, after "):
            pass
        tool.send_signal(signal.SIGTERM)
        tool.send_signal(signal.SIGTERM)
        assert "no mutant has been judged yet" in tool.stdout.read()
    assert tool.returncode == 143


def test_the_cache_holds_in_a_clone_at_another_path(shop, tmp_path):
    log = tmp_path / "log"
    noting = f"open({str(log)!r}, 'a').write('.')\n"
    write_tree(shop, {"conftest.py": noting, "kata.toml": f"writable = [{str(log)!r}]"})
    first, runs = judged(shop), log.read_text()
    assert judged(shutil.copytree(shop, tmp_path / "elsewhere/other")) == first
    assert log.read_text() == runs


def test_a_clone_is_judged_by_its_own_neighbours(shop, tmp_path):
    test = HEAD + "def test_it():\n    n = int(open('../n').read())\n    assert tax(n) == n + n\n"
    write_tree(shop, {"app/money.py": CODE, "app/test_it.py": test, "n": "3"})
    write_tree(other := shutil.copytree(shop, tmp_path / "other"), {"n": "0"})
    assert ("tax", "Survived") in judged(other / "app") - judged(shop / "app")


def test_a_failed_approval_counts_as_an_assertion(shop):
    library = "class ApprovalException(Exception): pass\n"
    library += "def verify(ok):\n    if not ok: raise ApprovalException"
    write_tree(shop.parent / "site", {"approvaltests.py": library})
    write_tree(
        shop,
        {
            "test_it.py": HEAD
            + "from approvaltests import verify\ndef test_it(): verify(fee(1) == 2)"
        },
    )
    done = kata("mutate", "--json", cwd=shop, env={"PYTHONPATH": shop.parent / "site"})
    assert json.loads(done.stdout)["summary"]["assertion"] == 2
