"""The practice page's side of a room, against the real server."""

import pytest

from tests.browser import browser  # noqa: F401
from tests.playing import Learner, expect, profile
from tests.serving import fetch, kept, served
from tests.sites import play_site

# ruff: noqa: F811
pytestmark = pytest.mark.slow

CODE, RIGHT = "kata/slug/__init__.py", "def slug(title):\n    return title.lower()\n"


def wait_until_sent(learner):
    expect(learner.page.locator("#room")).to_have_text("In the room")


def test_moves_wait_through_a_reload_and_arrive_once_each(browser, tmp_path):
    picked = {"kata": "slug", "role": "driver", "turn_minutes": 7}
    with served(tmp_path, play_site("slug"), **picked) as room, profile(browser) as context:
        learner = Learner(context, room.pairs)
        expect(learner.page.locator("#join")).to_contain_text("The coach is sent")
        wait_until_sent(learner.join("Ada, Bo"))
        assert learner.text("#standing").endswith("driver")
        assert learner.text("#clock").startswith(("7:", "6:", "5:"))

        context.route("**/reports", lambda route: route.abort())
        trail = learner.write(CODE, RIGHT).do("check").do("next").trail
        assert learner.reload().trail == trail
        expect(learner.page.locator("#room")).to_contain_text("Not connected")
        context.unroute("**/reports")
        wait_until_sent(learner)

        fetch(f"{room.coach}settings", {"kata": "slug", "at": "hyphens"})
        expect(learner.page.locator("#notices")).to_contain_text("picked something new")
    with kept(tmp_path) as ended:
        [(number, pair)] = ended.pairs.items()
        entries = [move.record.entry for move in ended.moves(number, 0)]
    assert [f"{each.kind} {each.heading}" for each in entries] == [move for move, _ in trail]
    assert list(pair.standing.names) == ["Ada", "Bo"]


def test_a_wrong_secret_is_said(browser, tmp_path):
    with served(tmp_path, play_site("slug"), kata="slug") as room, profile(browser) as context:
        page = Learner(context, f"{room.url}/slug/play.html?room=wrong").page
        expect(page.locator("#notice-room")).to_contain_text("room")
        assert not page.locator("#join").is_visible()
