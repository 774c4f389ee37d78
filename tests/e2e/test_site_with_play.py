"""`kata site --play`: what it builds, and how the other pages lead to the practice pages."""

import gzip
import json
import re
import shutil
from zipfile import ZipFile

import pytest

from kata.dojo.shell.disk import write_tree
from tests import sample
from tests.browser import PHONE, browser, scrolls_sideways, visit  # noqa: F401
from tests.commands import kata
from tests.sites import CACHE, needs_npm, play_site

# ruff: noqa: F811
slow = pytest.mark.slow


def loaded_by(page):
    """The names in play/ that a practice page has."""
    return set(re.findall(r"\.\./play/([\w.-]+)", page.read_text()))


def size_as_sent(file):
    """A static host compresses all but a zip."""
    data = file.read_bytes()
    return len(data if file.suffix == ".zip" else gzip.compress(data, 6))


def test_without_npm_it_says_so_before_anything_runs(steps, tmp_path):
    bare = {"PATH": tmp_path / "nothing", "XDG_CACHE_HOME": tmp_path / "cache"}
    done = kata("site", tmp_path / "site", "--play", env=bare, code=2)
    [message] = done.stderr.splitlines()
    assert "npm, which is not on PATH" in message
    assert (done.stdout, (tmp_path / "site").exists()) == ("", False)


@slow
@needs_npm
def test_a_rebuild_renames_what_changed_and_without_play_all_of_it_goes(steps, tmp_path):
    site = tmp_path / "site"
    write_tree(steps, {"empty/kata.toml": "format = 1\n"})
    kata("site", site, "--play", "--no-mutation", env=CACHE)
    assert {page.parent.name for page in site.glob("*/play.html")} == {"fizz", "loud"}
    assert "empty/play.html" not in (site / "index.html").read_text()
    before = {file.name for file in (site / "play").iterdir()}
    assert loaded_by(site / "fizz/play.html") | loaded_by(site / "loud/play.html") == before

    step = steps / "loud/01-shout.md"
    step.write_text(step.read_text().replace(".upper()", ".lower()"))
    assert "is shown as red" in kata("site", site, "--play", "--no-mutation", env=CACHE).stderr
    after = {file.name for file in (site / "play").iterdir()}
    renamed = sorted(name.partition("-")[0] for name in before ^ after)
    assert renamed == ["loud", "loud", "previews", "previews"]

    kata("site", site, "--no-mutation")
    assert not list(site.rglob("play*"))
    assert not [page for page in site.rglob("*.html") if "play.html" in page.read_text()]


@slow
def test_the_site_for_serving_is_built_again_only_when_a_step_changes(steps):
    shutil.rmtree(steps / "loud")
    first = play_site(steps=steps)
    assert play_site(steps=steps) == first
    write_tree(steps, {"fizz/next/bang.md": sample.CARD})
    assert (play_site(steps=steps) / "fizz/next/bang.html").exists()


@slow
def test_a_first_verdict_needs_at_most_ten_megabytes():
    site = play_site("slug")
    files = [file for file in (site / "play").rglob("*") if file.is_file()]
    later = ("hypothesis", "previews")
    needed = [file for file in files if not str(file.relative_to(site / "play")).startswith(later)]
    needed += [site / "slug/play.html", site / "site.css"]
    assert sum(map(size_as_sent, needed)) <= 10_000_000


@slow
def test_the_zips_are_pure_python_with_bytecode_and_licences():
    site = play_site("slug")
    names = [name for file in site.glob("play/*.zip") for name in ZipFile(file).namelist()]
    assert not [name for name in names if name.endswith(".so") or "dojo/shell" in name]
    assert [name for name in names if re.fullmatch(r"kata/.*/entry\.cpython-\d+\.pyc", name)]
    licensed = {name.partition("-")[0] for name in names if "licen" in name.lower()}
    assert {"hypothesis", "jinja2", "pygments", "pytest", "toolz"} <= licensed
    assert re.search(r"pyodide [\d.]+, MPL-2.0", (site / "play-licences.txt").read_text())


@pytest.fixture
def site(steps):
    return play_site(steps=steps)


@slow
def test_every_step_leads_to_a_practice_of_that_step(site, visit):
    page = visit(site / "index.html")
    starts = {"01-one": "role=driver", "02-numbers": "at=1", "03-fizz": "at=2"}
    for step, start in starts.items():
        page.goto(f"{(site / 'fizz' / step).as_uri()}.html?guess")
        link = page.get_by_role("link", name="Try it from here")
        assert link.get_attribute("href") == f"play.html?{start}"


@slow
def test_the_front_page_has_one_button_and_shows_a_returning_learners_progress(site, visit):
    page = visit(site / "index.html", PHONE)

    def button_after(name, summary):
        keep = "([name, text]) => localStorage.setItem(`${shelfOf(`${name}/`)}:progress`, text)"
        page.evaluate(keep, [name, json.dumps(summary)])
        page.reload()
        return page.inner_text(".button"), page.get_attribute(".button", "href")

    assert page.locator(".button").count() == 1
    assert button_after("fizz", "damaged") == ("Begin with fizz", "fizz/play.html")
    assert page.locator("progress:visible").count() == 0
    begun = {"done": 1, "total": 3, "finished": False, "time": 5}
    assert button_after("fizz", begun) == ("Go on with fizz", "fizz/play.html")
    assert "1 of 3 steps done" in page.inner_text("[data-name=fizz]")
    finished = {"done": 3, "total": 3, "finished": True, "time": 6}
    assert button_after("fizz", finished) == ("Begin with loud", "loud/play.html")
    assert "Finished" in page.inner_text("[data-name=fizz]")
    button_after("fizz", begun)
    assert button_after("loud", begun | {"time": 9}) == ("Go on with loud", "loud/play.html")
    assert not scrolls_sideways(page)
