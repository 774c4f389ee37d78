"""Two pairs in a browser, one in a terminal, and the coach's page, all on one real server."""

import shutil
import time

import pytest

from tests.browser import HOST, browser  # noqa: F401
from tests.commands import git, kata
from tests.playing import Learner, profile
from tests.serving import LOOPBACK, kept, served
from tests.sites import play_site

# ruff: noqa: F811
expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.slow

CODE = "kata/slug/__init__.py"
FAKE = 'def slug(title):\n    return "hello"\n'
LOWER = "def slug(title):\n    return title.lower()\n"
MOVES = ["red", "green", "red", "green"]
PATIENCE = 60_000  # Milliseconds.
ON_THE_TRACK = "bars => bars.map(bar => bar.title.match(/^\\S+ (.*), after /)[1])"


@pytest.fixture
def folder(tmp_path):
    yield tmp_path / "slug"
    shutil.rmtree(tmp_path / "slug", ignore_errors=True)  # That ends any sender.


def trail_of(coach, name, moves):
    """The subjects of a pair's moves on the coach's page, once it shows so many."""
    row = coach.locator(".practice", has=coach.locator(f'[data-name="{name}"]'))
    expect(row.locator(".track a")).to_have_count(moves, timeout=PATIENCE)
    return row.locator(".track a").evaluate_all(ON_THE_TRACK)


def test_each_move_arrives_once_through_a_killed_server_and_a_lost_network(
    browser, folder, tmp_path
):
    began = time.time()
    with (
        served(tmp_path / "room", play_site("slug")) as room,
        profile(browser) as coachs,
        profile(browser) as adas,
        profile(browser) as cys,
    ):
        address = room.pairs.replace(LOOPBACK, HOST)  # As on a network: no secure context.
        cys.clock.set_system_time(time.time() - 3 * 3600)
        ada = Learner(adas, address)
        expect(ada.page.get_by_role("status")).to_contain_text("not picked a kata yet")
        coach = coachs.new_page()
        coach.goto(room.coach)
        coach.get_by_label("Kata").select_option("slug")
        coach.get_by_label("Role").select_option("driver")
        coach.get_by_role("button", name="Open the room").click()

        ada.join("Ada, Bo")
        cy = Learner(cys, address).join("Cy, Di")
        kata("start", "slug", folder, "--with", "Eve", "--with", "Fay", "--room", room.pairs)
        kata("next", cwd=folder)
        names = ("Ada & Bo", "Cy & Di", "Eve & Fay")

        def all_write(code):
            for learner in ada, cy:
                learner.write(CODE, code).do("check")
            (folder / CODE).write_text(code)
            kata("check", cwd=folder)

        def counts_are(*counts):
            return [trail_of(coach, *each) for each in zip(names, counts, strict=True)]

        counts_are(1, 1, 1)
        all_write(FAKE)
        counts_are(2, 2, 2)

        room.kill()
        cys.set_offline(True)
        for learner in ada, cy:
            learner.do("next")
        kata("next", cwd=folder)
        expect(ada.page.locator("#room")).to_contain_text("Not connected")
        room.start()
        counts_are(3, 2, 3)
        all_write(LOWER)
        counts_are(4, 2, 4)
        cys.set_offline(False)
        counts_are(4, 4, 4)

        expect(ada.reload().page.locator("#room")).to_have_text("In the room", timeout=PATIENCE)
        coach.reload()
        subjects = git("log", "--reverse", "--format=%s", cwd=folder).splitlines()[1:]
        assert counts_are(4, 4, 4) == [subjects] * 3
        assert [subject.partition(":")[0] for subject in subjects] == MOVES
        coach.locator("#at-2-4").click()
        expect(coach.locator(".sheet:visible ins")).to_contain_text("title.lower()")

    with kept(tmp_path / "room") as data:
        assert [pair.moves for pair in data.pairs.values()] == [5, 5, 5]
        times = [move.record.time for pair in data.pairs for move in data.moves(pair)]
        assert began - 5 < min(times) < max(times) <= time.time()
        assert [pair.clock_error for pair in data.pairs.values()][1] < -10_000
