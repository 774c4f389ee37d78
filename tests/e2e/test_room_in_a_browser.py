"""The review's page in Chromium. `visit` fails a test on any console error or outside request."""

import pytest

from kata.dojo.practice.history import Entry
from tests.browser import PHONE, browser, scrolls_sideways, visit  # noqa: F401
from tests.commands import kata
from tests.rooms import BEGAN, CODE, sums, write_practice, write_room

# ruff: noqa: F811
pytestmark = pytest.mark.slow

PROJECTOR = {"width": 1280, "height": 720}
WIDTHS = pytest.mark.parametrize("width", [PHONE, PROJECTOR], ids=["phone", "projector"])
MARKUP = '"><script>alert(1)</script><img src=x onerror=alert(2)>'
SCROLLERS = """[...document.querySelectorAll("main *")]
    .filter((each) => /auto|scroll/.test(getComputedStyle(each).overflowX))
    .filter((each) => each.scrollWidth > each.clientWidth)"""


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a room #1")
    kata("retro", "--html", folder / "room.html", *write_room(folder, moves=100))
    return folder / "room.html"


@WIDTHS
def test_a_move_opens_its_diff_verdict_and_driver_and_the_address_keeps_it(room, visit, width):
    page = visit(room, width)
    rows = page.locator(".track")
    assert (
        rows.evaluate_all("(rows) => rows.map((row) => row.querySelectorAll(`a`).length)")
        == [100] * 8
    )
    assert not scrolls_sideways(page)
    assert page.evaluate(SCROLLERS) == []

    rows.nth(7).get_by_role("link", name="red: move 96").click()
    sheet = page.locator(".sheet:visible")
    for words in ("pair-8 · move 96 of 100", "By Ada 8", "1 failed, 38 passed", "def test_39"):
        assert words in sheet.inner_text()
    assert page.locator("[aria-current]").bounding_box()["y"] < sheet.bounding_box()["y"]
    assert not scrolls_sideways(page)

    page.keyboard.press("ArrowRight")
    page.reload()
    assert "By Bo 8" in sheet.inner_text()
    page.keyboard.press("Escape")
    assert sheet.count() == 0
    page.go_back()
    assert "green: move 97" in sheet.inner_text()


def test_all_the_rows_fit_a_projector_on_one_scale_of_time(room, visit):
    page = visit(room, PROJECTOR)
    boxes = [row.bounding_box() for row in page.locator(".track").all()]
    assert boxes[-1]["y"] + boxes[-1]["height"] < PROJECTOR["height"]
    ends = [row.locator("a").last.bounding_box() for row in page.locator(".track").all()]
    widths = [end["x"] + end["width"] - boxes[0]["x"] for end in ends]
    seconds = [list(sums(100, seed=seed))[-1][0].time - BEGAN for seed in range(8)]
    scales = [width / took for width, took in zip(widths, seconds, strict=True)]
    assert scales == pytest.approx([scales[0]] * 8, rel=0.02)


def test_any_two_pairs_final_code_stands_side_by_side(room, visit):
    page = visit(room, PROJECTOR)
    page.get_by_label("First practice").select_option(label="pair-7")
    left, right = (page.locator(f"#code-{row}").bounding_box() for row in (7, 2))
    assert page.locator(".ending:visible").count() == 2
    assert (left["y"], left["x"] < right["x"]) == (right["y"], True)
    assert "def sum_33" in page.inner_text("#code-7")


def test_names_messages_and_code_stay_text(tmp_path, visit):
    facts = {"Verdict": MARKUP, "Passed": MARKUP}
    odd = Entry(MARKUP, MARKUP, f"\x1b[2J{MARKUP}", facts, 'A "x" &amp; B', BEGAN + 9)
    files = {CODE: f"# </pre>{MARKUP}\n", "kata/<img src=x>.py": "x = 1\n"}
    folder = write_practice(tmp_path / "<img src=y>", [*sums(2), (odd, files)])
    kata("retro", "--html", tmp_path / "odd.html", folder, tmp_path / "<img src=z>")
    page = visit(tmp_path / "odd.html", PHONE)
    page.locator(".track a").last.click()
    for words in (f"{MARKUP}: {MARKUP}", f"\\x1b[2J{MARKUP}", f"</pre>{MARKUP}", 'A "x" &amp; B'):
        assert words in page.inner_text(".sheet:target")
    assert "<img src=z>" in page.inner_text("#unread")
    assert page.locator("body script, img").count() == 0
