"""The coach's routes on a real server, and the live page in Chromium."""

import json
import time

import pytest

from tests.browser import DESKTOP, PHONE, browser, scrolls_sideways, visit  # noqa: F401
from tests.serving import SimulatedPair, fetch, served

# ruff: noqa: F811
expect = pytest.importorskip("playwright.sync_api").expect

CODE = "kata/slug/slug.py"
MARKUP = '"><img src=x onerror=alert(2)></template><script>alert(1)</script>'


@pytest.fixture
def room(tmp_path):
    with served(tmp_path / "room") as server:
        yield server


def joined(room, *names, moves=2, ago=0):
    """A pair that made these moves so many seconds ago."""
    pair = SimulatedPair(*names, clock=lambda: time.time() - ago)
    for number in range(1, moves + 1):
        pair.move(("green", "red")[number % 2], f"move {number}", {CODE: f"x = {number}\n"})
    pair.clock = time.time
    assert pair.send(room.pairs)[0] == 200
    return pair


def secret_of(address):
    return address.rstrip("/").rpartition("/")[2]


def test_nothing_of_the_room_is_given_without_the_coachs_secret(room):
    joined(room, "Ada")
    for path in ("", "events", "move-1-1", "code-1", "room.html"):
        for guess in (secret_of(room.pairs), secret_of(room.coach)[:-1], "undefined"):
            assert fetch(f"{room.url}/coach/{guess}/{path}").status == 404
    assert fetch(f"{room.url}/coach/guess/settings", {"kata": "slug"}).status == 404
    frame = fetch(f"{room.url}/board")
    assert frame.body == fetch(room.coach).body
    for private in ("Ada", secret_of(room.pairs), secret_of(room.coach)):
        assert private.encode() not in frame.body
    assert "default-src 'none'; script-src 'sha256-" in frame.headers["Content-Security-Policy"]


def test_a_move_or_a_pair_that_is_not_there_is_refused(room):
    joined(room, "Ada")
    assert b"x = " in fetch(f"{room.coach}move-1-2").body
    for path in ("move-1-0", "move-1-3", "move-2-1", "code-2"):
        assert fetch(room.coach + path).status == 404


def test_bad_settings_change_nothing(room):
    assert fetch(f"{room.coach}settings", {"kata": "poker", "at": "1"}).status == 204
    for bad in ({"kata": "nope"}, {"at": "999"}, {"role": "editor"}, {"rules": ["nope"]}, b"{"):
        body = bad if isinstance(bad, bytes) else {"kata": "slug"} | bad
        refusal = fetch(f"{room.coach}settings", body)
        assert (refusal.status, b"Nothing was changed" in refusal.body) == (400, True)
    assert json.loads(fetch(f"{room.pairs}/settings").body)["at"].startswith("poker/01-")


@pytest.fixture
def page(browser, room):
    """No script may fail, and none of a pair's may open a dialog."""
    faults = []
    with browser.new_context(viewport=DESKTOP) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.goto(room.coach)
        yield page
    assert not faults


@pytest.mark.slow
def test_the_coach_picks_and_the_big_screen_shows_only_the_pairs_address(page, room):
    page.get_by_label("Kata").select_option("poker")
    page.get_by_role("combobox", name="Step").select_option(index=4)
    page.get_by_label("Role").select_option("solo")
    page.get_by_label("no-loops").check()
    page.get_by_role("button", name="Open the room").click()
    expect(page.locator(".picked")).to_contain_text("role: solo")
    picked = json.loads(fetch(f"{room.pairs}/settings").body)
    assert (picked["at"][:8], picked["role"], picked["rules"]) == ("poker/04", "solo", ["no-loops"])

    page.get_by_role("button", name="Projector view").click()
    page.reload()
    expect(page.locator(".address")).to_have_text(room.pairs)
    expect(page.locator("#invitation svg")).to_be_visible()
    expect(page.locator("#settings")).to_be_hidden()
    assert secret_of(room.coach) not in page.url + page.content()


@pytest.mark.slow
def test_updates_and_a_killed_server_leave_the_open_move_focus_and_scroll(page, room):
    pairs = [joined(room, f"Ada {number}", "Bo") for number in range(1, 21)]
    page.locator("#at-15-2").click()
    sheet = page.locator(".sheet:visible")
    expect(sheet).to_contain_text("move 2 of 2")
    page.get_by_role("link", name="Close").focus()
    place = "[scrollY, document.activeElement.className]"
    before = page.evaluate(place)
    assert before[0] > 0

    pairs[14].move("red", "while it was open")
    pairs[14].send(room.pairs)
    expect(sheet).to_contain_text("move 2 of 3")
    room.kill()
    expect(page.get_by_role("alert")).to_contain_text("Out of touch")
    room.start()
    pairs[14].move("green", "after the restart", {CODE: "back = 1\n"})
    pairs[14].send(room.pairs)
    expect(sheet).to_contain_text("move 2 of 4", timeout=20_000)
    expect(page.get_by_role("alert")).to_be_empty()
    assert (page.evaluate(place), page.locator(".track a").count()) == (before, 42)

    for heading in ("while it was open", "after the restart"):
        page.keyboard.press("ArrowRight")
        expect(sheet).to_contain_text(heading)
    page.reload()
    expect(sheet.locator("ins")).to_contain_text("back = 1")


@pytest.mark.slow
def test_an_alert_comes_with_time_alone_but_not_for_a_pair_that_began_again(page, room):
    joined(room, "Ada", moves=1, ago=298)
    joined(room, "Bo", moves=2, ago=400)
    joined(room, "Cy", moves=1, ago=400)
    joined(room, "Cy")
    alerts = ["Ada (red for 5 min)", "Bo (silent for 6 min)"]
    expect(page.locator("#alerts a")).to_have_text(alerts, timeout=20_000)


@pytest.mark.slow
def test_two_pairs_code_stands_side_by_side_as_text_and_is_saved_so(page, room, visit, tmp_path):
    *_, cy = (joined(room, name) for name in ("Ada", "Bo", "Cy"))
    page.get_by_label("First practice").select_option(label="Cy")
    cy.move("refactor", MARKUP, {CODE: f"# </pre>{MARKUP}\n"})
    cy.names = [MARKUP]
    cy.send(room.pairs)
    page.get_by_role("link", name="The code").click()
    expect(page.locator("#code-3 pre")).to_contain_text(f"</pre>{MARKUP}")
    expect(page.locator(".ending:visible h3")).to_have_text(["Bo", MARKUP])
    page.set_viewport_size(PHONE)
    assert (scrolls_sideways(page), page.locator("body script, img").count()) == (False, 0)

    with page.expect_download() as download:
        page.get_by_role("button", name="Save as one file").click()
    download.value.save_as(file := tmp_path / "room.html")
    for address in (room.pairs, room.coach):
        assert secret_of(address) not in file.read_text("utf-8") + download.value.url
    saved = visit(file)
    saved.locator("#at-3-3").click()
    expect(saved.locator(".sheet:visible ins")).to_contain_text(MARKUP)
