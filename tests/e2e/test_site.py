"""`kata site` as a command. test_site_in_a_browser.py reads the pages."""

import shutil

import pytest

from kata.dojo.shell.disk import write_tree
from tests import sample
from tests.commands import kata, read_folder


@pytest.fixture
def steps(tmp_path):
    folder = sample.write_steps(tmp_path / "my steps")
    shutil.rmtree(folder / "loud")
    (folder / "fizz/03-fizz.md").unlink()
    return folder


def build(steps, *flags, **options):
    return kata("--steps", steps, "site", steps.parent / "site", *flags, **options)


def written(steps):
    return read_folder(steps.parent / "site")


def test_a_site_has_its_reports_and_a_rebuild_changes_only_what_changed(steps):
    pytest.importorskip("mutmut")
    write_tree(steps.parent / "site", {"CNAME": "mine"})
    assert "Wrote 6 pages. Open file://" in build(steps).stdout
    first = written(steps)
    assert "mutation.html" in first["fizz/index.html"]
    assert "These tests kill " in first["fizz/index.html"]
    assert "fizz/02-numbers" in first["fizz/mutation.html"]
    assert "--steps &#39;my steps&#39; start fizz my-fizz --at 1" in first["fizz/02-numbers.html"]

    (steps / "fizz/next/buzz.md").unlink()
    build(steps, "--no-mutation")
    second = written(steps)
    assert first.keys() - second.keys() == {"fizz/mutation.html", "fizz/next/buzz.html"}
    assert "mutation" not in second["fizz/index.html"]
    assert second["fizz/01-one.html"] == first["fizz/01-one.html"]
    assert second["CNAME"] == "mine"


def test_without_mutmut_the_site_is_still_built_and_says_so(steps, tmp_path):
    write_tree(tmp_path / "hiding", {"libcst.py": "raise ImportError('no libcst here')"})
    done = build(steps, env={"PYTHONPATH": tmp_path / "hiding", "XDG_CACHE_HOME": tmp_path / "new"})
    for told in (done.stderr, written(steps)["fizz/index.html"]):
        assert "has no mutation report: making mutants needs mutmut" in told
    assert "fizz/mutation.html" not in written(steps)


def test_a_move_off_its_colour_is_shown_as_it_ran_and_an_empty_kata_as_empty(steps):
    (steps / "fizz/02-numbers.md").unlink()
    step = steps / "fizz/01-one.md"
    step.write_text(step.read_text().replace('return "1"', 'return "one"'))
    write_tree(steps, {"empty/kata.toml": "format = 1\n"})
    assert "fizz/01-one, 'green: fake it' is shown as red" in build(steps).stderr
    pages = written(steps)
    assert "This run does not fit a green move." in pages["fizz/01-one.html"]
    assert "has no mutation report" in pages["fizz/index.html"]
    assert "no steps yet" in pages["empty/index.html"]


def test_a_page_of_the_users_own_stops_it_before_anything_runs(steps):
    mine = {"fizz/mutation.html": "mine"}
    write_tree(steps.parent / "site", mine)
    done = build(steps, code=2)
    assert "mutation.html was not written by `kata site`" in done.stderr
    assert (done.stdout, written(steps)) == ("", mine)


def test_a_folder_with_no_kata_is_refused(steps):
    shutil.rmtree(steps / "fizz")
    assert "there is no kata in" in build(steps, code=2).stderr
    assert not (steps.parent / "site").exists()
