"""The sample's site in Chromium. `visit` fails a test on any console error or outside request."""

from itertools import pairwise
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import url2pathname

import pytest

from kata.dojo.core.moves import Kind
from kata.dojo.shell.disk import write_tree
from kata.dojo.steps.formats import render_about, render_step
from kata.dojo.steps.model import About
from tests import sample
from tests.browser import DESKTOP, PHONE, browser, emulates, scrolls_sideways, visit, watched  # noqa: F401
from tests.commands import kata

# ruff: noqa: F811
pytestmark = pytest.mark.slow

MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>"
LINKS = "[go](javascript:alert(3)) ![see](https://example.invalid/a.png)"
NOISY = f"""\
from kata.odd import *


def test_{"long_" * 30}name():
    print("\\x1b[31m{MARKUP}")
    assert "done" in globals(), "\\x1b[2J{MARKUP}"
"""
WIDTHS = pytest.mark.parametrize("width", [PHONE, DESKTOP], ids=["phone", "desktop"])
FAINTEST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3).map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  const ground = (node) => {
    const colour = getComputedStyle(node).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? ground(node.parentElement) : colour;
  };
  const ratios = [...document.querySelectorAll("body *")].filter((node) => node.textContent)
    .map((node) => light(getComputedStyle(node).color) / light(ground(node)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def write_odd_kata(steps):
    """A kata with markup wherever an author can write."""
    about = About("odd", MARKUP, MARKUP)
    moves = [
        (Kind.RED, MARKUP, "tests/odd/test_odd.py", NOISY),
        (Kind.GREEN, LINKS, "kata/odd/__init__.py", f'done = "</pre>{MARKUP}"\n'),
    ]
    [step] = sample.told(about, {("01-odd", MARKUP): moves}, {}).steps
    words = f"{MARKUP} {LINKS}"
    text = (
        render_step(step._replace(intro=words)).replace("Agreed.", words).replace("Look at", words)
    )
    card = sample.CARD.replace("Five is Buzz", MARKUP).replace("Multiples", words)
    files = {"kata.toml": render_about(about), "01-odd.md": text, "next/card.md": card}
    write_tree(steps / "odd", files)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a site #1")
    write_odd_kata(sample.write_steps(folder / "steps"))
    kata(
        "--steps", folder / "steps", "site", folder / "site", "--source", "git+https://a.invalid/b"
    )
    return folder / "site"


def press(page, key, arrives_at):
    """An arrow may need a few presses, since it first shows the rest of a move."""
    for _ in range(5):
        scrolled = page.evaluate("window.leaving = false, scrollY")
        page.evaluate("void (navigation.onnavigate = () => { window.leaving = true })")
        page.keyboard.press(key)
        if not has_only_scrolled(page, scrolled):
            break
    page.wait_for_url(lambda url: url.endswith(arrives_at))
    page.wait_for_load_state()


def has_only_scrolled(page, since):
    from playwright.sync_api import Error

    try:
        return page.evaluate(f"window.leaving === false && scrollY !== {since}")
    except Error:  # The page is being left.
        return False


def is_at_the_top(page, selector):
    return -1 < page.locator(selector).bounding_box()["y"] < page.viewport_size["height"] / 2


def is_in_view(page, selector):
    box = page.locator(selector).bounding_box()
    return box["y"] > -1 and box["y"] + box["height"] < page.viewport_size["height"] + 1


def test_a_page_that_reaches_out_or_breaks_is_caught(browser, tmp_path):
    write_tree(tmp_path, {"bad.html": '<img src="https://example.invalid/a"><script>no()</script>'})
    with pytest.raises(AssertionError) as caught, watched(browser, tmp_path / "bad.html"):
        pass
    assert "outside request: https://example.invalid/a" in str(caught.value)
    assert "no is not defined" in str(caught.value)


@WIDTHS
def test_every_page_fits_and_every_link_leads_to_something(site, visit, width):
    page, links, places = visit(site / "index.html", width), set(), set()
    for file in site.rglob("*.html"):
        page.goto(file.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
        assert not scrolls_sideways(page), file
        links |= set(page.evaluate("[...document.links].map((link) => link.href)"))
        ids = page.evaluate("[...document.querySelectorAll('[id]')].map((each) => each.id)")
        places |= {(file, name) for name in ["", *ids]}
    inside = [urlsplit(link) for link in links - {"https://example.invalid/a.png"}]
    targets = {(Path(url2pathname(link.path)), link.fragment) for link in inside}
    assert targets <= places
    assert {file for file, _ in targets} == {file for file, _ in places}


@WIDTHS
def test_the_arrow_keys_walk_the_moves_and_cross_from_step_to_step(site, visit, width):
    page = visit(site / "index.html", width)
    for place in ["fizz/index.html", "01-one.html", "#move-1", "#move-2", "02-numbers.html"]:
        press(page, "ArrowRight", place)
    press(page, "ArrowLeft", "01-one.html#move-2")
    while page.url.endswith("#move-2") or not is_at_the_top(page, "#move-1"):
        page.keyboard.press("ArrowLeft")
    assert page.url.endswith("01-one.html#move-1")
    assert page.evaluate("document.activeElement.id") == "move-1"
    press(page, "ArrowLeft", "01-one.html")
    assert is_in_view(page, "h1")
    press(page, "ArrowLeft", "fizz/index.html")


def test_the_keys_go_on_from_where_the_reader_has_scrolled_to(site, visit):
    page = visit(f"{(site / 'fizz/02-numbers.html').as_uri()}#move-1", PHONE)
    page.keyboard.press("Shift+ArrowRight")
    assert page.evaluate("location.hash") == "#move-1"
    page.evaluate("document.getElementById('move-3').scrollIntoView()")
    press(page, "ArrowRight", "#move-4")
    assert is_at_the_top(page, "#move-4")


@emulates
def test_without_javascript_all_is_there_and_no_dead_control(site, visit):
    page = visit(site / "fizz/02-numbers.html", PHONE, java_script_enabled=False)
    assert page.locator(".badge:visible").all_text_contents() == ["red", *["green"] * 3]
    assert "assert '1' == '2'" in page.inner_text("#move-1")
    assert "return str(n)" in page.inner_text("#code")
    assert page.locator("button:visible").count() == 0
    assert "Look at the test." not in page.inner_text("#move-2")
    page.get_by_text("Hint 1").click()
    assert "Look at the test." in page.inner_text("#move-2")
    assert "Try to format" not in page.inner_text("#move-2")
    page.get_by_role("link", name="Move 3, refactor: use str").click()
    assert is_at_the_top(page, "#move-3")


@WIDTHS
def test_a_guessing_reader_is_told_nothing_until_they_guess(site, visit, width):
    page = visit(site / "fizz/index.html", width)
    page.get_by_role("switch", name="Guess first").click()
    page.get_by_role("link", name="Any number").click()
    page.wait_for_url("**/02-numbers.html?guess")
    told = page.locator("main").aria_snapshot()
    assert "test_two_is_two" in told
    for secret in ["two is two", "failed", "Navigator", "refactor", "%d", "str(n)"]:
        assert secret not in told
    looks = "(beads) => new Set(beads.map((bead) => getComputedStyle(bead).background)).size"
    assert page.locator(".bead").evaluate_all(looks) == 1

    page.get_by_role("button", name="Red").click()
    assert page.inner_text(":focus").startswith("Right.")
    assert "Now two is two" in page.inner_text("#move-1")
    press(page, "ArrowRight", "?guess#move-2")
    page.keyboard.press("r")
    assert page.inner_text(":focus").startswith("Wrong.")
    assert page.inner_text("#score") == "You guessed 1 of 2 right."

    page.get_by_role("switch").click()
    assert page.locator(".badge:visible").count() == 4
    assert "guess" not in page.url + page.get_attribute("[rel=next]", "href")


def test_a_link_to_a_move_works_while_guessing_and_a_missing_name_counts_as_red(site, visit):
    page = visit(f"{(site / 'fizz/01-one.html').as_uri()}?guess#move-2")
    assert page.is_visible("#move-2")
    assert page.locator(".badge:visible").count() == 0
    page.locator("#move-1").get_by_role("button", name="Red").click()
    assert page.inner_text(":focus").split()[0] == "Right."
    assert page.text_content("#move-1 .badge") == "amber"


def guessing(site, name):
    return f"{(site / name).as_uri()}?guess"


def answer(page, *colours):
    for colour in colours:
        page.locator(".question:visible").first.get_by_role("button", name=colour).click()


def marks(page):
    return [mark.split()[0] for mark in page.locator(".mark:visible").all_inner_texts()]


def reload(page):
    page.reload()


def leave_and_come_back(page):
    page.get_by_role("link", name="Next step").click()
    page.wait_for_url("**/03-fizz.html?guess")
    page.go_back()


def leave_and_take_the_previous_step(page):
    page.get_by_role("link", name="Next step").click()
    page.get_by_role("link", name="Previous step Any number").click()
    page.wait_for_url("**/02-numbers.html?guess*")


@WIDTHS
@pytest.mark.parametrize("errand", [reload, leave_and_come_back, leave_and_take_the_previous_step])
def test_marks_score_and_place_are_kept(site, visit, width, errand):
    page = visit(guessing(site, "fizz/02-numbers.html"), width)
    answer(page, "Red", "Red", "Green")
    errand(page)
    assert marks(page) == ["Right.", "Wrong.", "Right."]
    assert page.inner_text("#score") == "You guessed 2 of 3 right."
    assert page.url.endswith("?guess#move-3")
    assert is_in_view(page, "#move-3 .mark") or is_in_view(page, "#move-4 .question")
    assert page.is_visible("#move-4 .question")


def test_a_kata_has_a_total_and_a_step_or_all_of_it_starts_again(site, visit):
    page = visit(guessing(site, "fizz/01-one.html"))
    answer(page, "Red", "Red")
    page.get_by_role("link", name="Next step").click()
    page.wait_for_url("**/02-numbers.html?guess")
    answer(page, "Red", "Green")
    assert page.inner_text("#total") == "In the whole kata: 3 of 4, with 4 to go."
    page.get_by_role("button", name="Start this step again").click()
    page.get_by_role("button", name="Forget them").click()
    assert (marks(page), page.is_visible("#move-2")) == ([], False)
    page.go_back()
    assert page.inner_text("#total") == "In the whole kata: 1 of 2, with 6 to go."

    page.goto(guessing(site, "loud/index.html"))
    assert not page.is_visible(".tally")
    page.goto(guessing(site, "fizz/index.html"))
    assert page.inner_text("#score") == "You guessed 1 of 2 right."
    assert page.get_attribute("#resume", "href").endswith("02-numbers.html?guess")
    page.get_by_role("button", name="Start the kata again").click()
    page.get_by_role("button", name="Forget them").click()
    page.goto(guessing(site, "fizz/01-one.html"))
    assert marks(page) == []


def test_a_browser_that_stores_nothing_still_plays(site, visit):
    page = visit(site / "index.html")
    refuse = "Object.defineProperty(window, 'localStorage', { get() { throw Error('no') } })"
    page.add_init_script(refuse)
    page.goto(guessing(site, "fizz/01-one.html"))
    answer(page, "Red", "Green")
    assert page.inner_text("#score") == "You guessed 2 of 2 right."


@pytest.mark.parametrize("height", [300, 800, 2000])
def test_a_key_answers_only_the_question_that_the_reader_is_looking_at(site, visit, height):
    page = visit(guessing(site, "fizz/02-numbers.html"), {**DESKTOP, "height": height})
    answered = []
    for _ in range(20):
        asked = f"#move-{len(marks(page)) + 1} .question"
        was_seen = page.is_visible(asked) and is_in_view(page, asked)
        page.keyboard.press("r")
        answered.append(not page.is_visible(asked) and len(marks(page)) > sum(answered))
        assert was_seen or not answered[-1]
    assert sum(answered) == 4
    assert (True, True) not in pairwise(answered)
    assert "02-numbers" in page.url


def test_capitals_guess_too_and_wrong_looks_unlike_right(site, visit):
    page = visit(guessing(site, "fizz/02-numbers.html"))
    page.keyboard.press("Shift+G")
    press(page, "ArrowRight", "#move-2")
    page.keyboard.press("G")
    assert marks(page) == ["Wrong.", "Right."]
    grounds = "(marks) => new Set(marks.map((mark) => getComputedStyle(mark).background)).size"
    assert page.locator(".mark:visible").evaluate_all(grounds) == 2


def test_a_guess_shows_its_mark_and_the_dialogue_that_it_reveals(site, visit):
    page = visit(guessing(site, "fizz/02-numbers.html"), {**PHONE, "height": 400})
    answer(page, "Red")
    assert is_in_view(page, "#move-1 .mark")
    assert is_in_view(page, "#move-1 .navigator")


def test_the_right_arrow_shows_every_result_before_it_moves_on(site, visit):
    page, seen = visit(site / "fizz/02-numbers.html", {**PHONE, "height": 400}), set()
    for _ in range(30):
        page.keyboard.press("ArrowRight")
        seen |= {move for move in range(1, 5) if is_in_view(page, f"#move-{move} .verdict")}
        if 4 in seen:
            break
    assert seen == {1, 2, 3, 4}


def test_the_right_arrow_stops_at_the_end_of_a_kata_and_the_left_leads_back(site, visit):
    page = visit(f"{(site / 'fizz/03-fizz.html').as_uri()}#move-2")
    press(page, "ArrowRight", "fizz/index.html#your-turn")
    page.keyboard.press("ArrowRight")
    press(page, "ArrowLeft", "03-fizz.html#move-2")
    page.go_back()
    assert page.url.endswith("#your-turn")


def test_guessing_stays_on_through_the_mutation_report(site, visit):
    pytest.importorskip("mutmut")
    page = visit(guessing(site, "fizz/index.html"))
    page.get_by_role("link", name="Read the mutation report").click()
    page.wait_for_url("**/mutation.html?guess")
    page.get_by_role("link", name="Back to the kata").click()
    page.wait_for_url("**/fizz/index.html?guess")
    assert page.get_by_role("switch").is_checked()


def test_back_within_a_page_keeps_the_game_on(site, visit):
    page = visit(site / "fizz/02-numbers.html")
    page.locator(".ways nav a").nth(1).click()
    page.get_by_role("switch").click()
    page.go_back()
    page.wait_for_url("**/02-numbers.html?guess")


def test_a_link_to_a_move_fits_a_finger(site, visit):
    page = visit(site / "fizz/02-numbers.html", PHONE)
    boxes = [link.bounding_box() for link in page.locator("[href^='#move-']").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 44


@pytest.mark.parametrize("name", ["index.html", "01-one.html", "next/buzz.html"])
def test_a_page_that_gives_a_command_says_how_to_get_it(site, visit, name):
    page = visit(site / "fizz" / name)
    page.get_by_role("link", name="How to get the kata command").click()
    assert "pipx install git+https://a.invalid/b" in page.inner_text(":target")


def test_the_cards_are_a_click_from_the_top_of_a_katas_page(site, visit):
    page = visit(site / "fizz/index.html", PHONE)
    assert is_in_view(page, "[href='#cards']")
    page.get_by_role("link", name="1 feature card").click()
    assert is_in_view(page, ".cards a")


def test_a_screen_reader_hears_the_voices_the_changes_and_the_verdict(site, visit):
    page = visit(site / "fizz/02-numbers.html")
    heard = page.get_by_role("region", name="use str").aria_snapshot().replace(" :", ":")
    for words in ["Navigator:", "Driver:", "removed: return", "added: return str(n)", "say: green"]:
        assert words in heard
    assert "roles in a written dialogue" in page.get_by_role("contentinfo").inner_text()


@emulates
def test_light_and_dark_differ_and_both_have_contrast(site, visit):
    page, papers = visit(site / "fizz/01-one.html"), set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert page.evaluate(FAINTEST) >= 4.5
    assert len(papers) == 2


def test_an_authors_markup_and_a_tests_escapes_stay_text(site, visit):
    page = visit(site / "odd/01-odd.html")
    assert f"\\x1b[2J{MARKUP}" in page.inner_text(".error")
    assert f"\\x1b[31m{MARKUP}" in page.inner_text(".run")
    assert "[go](javascript:alert(3))" in page.inner_text(".driver")
    for name in ["odd/01-odd.html", "odd/index.html", "odd/next/card.html"]:
        page.goto((site / name).as_uri())
        assert page.inner_text("h1") == MARKUP
        assert page.title().startswith(MARKUP)
        assert page.locator("body script, img, [href^=javascript]").count() == 0


@WIDTHS
@pytest.mark.parametrize("name", ["fizz/index.html", "index.html"])
def test_going_on_guessing_leads_to_the_first_open_question(site, visit, width, name):
    page = visit(guessing(site, "fizz/01-one.html"), width)
    answer(page, "Red", "Green")
    page.goto(f"{guessing(site, 'fizz/02-numbers.html')}#move-4")
    for move in ("#move-1", "#move-3", "#move-4"):
        page.locator(move).get_by_role("button", name="Green").click()
    page.goto(guessing(site, name))
    page.get_by_role("link", name="Go on guessing").click()
    page.wait_for_url("**/02-numbers.html?guess#move-2")
    assert is_in_view(page, "#move-2 .question")


def test_when_all_is_guessed_there_is_no_going_on(site, visit):
    page = visit(guessing(site, "loud/01-shout.html"))
    answer(page, "Red", "Green")
    for name in ("loud/index.html", "index.html"):
        page.goto(guessing(site, name))
        assert "2 of 2 right" in page.inner_text("main")
        assert page.get_by_role("link", name="Go on guessing").count() == 0


@pytest.mark.parametrize("under", ["#move-2 .question .red", "[rel=next]", "#again", "h1"])
def test_a_double_click_answers_once_whatever_comes_under_the_pointer(site, visit, under):
    page = visit(guessing(site, "fizz/02-numbers.html"))
    answer(page, "Red")
    page.hover(under, position={"x": 15, "y": 15})
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert marks(page) == ["Right."]
    assert page.url.endswith("02-numbers.html?guess#move-1")
    assert not page.is_visible("dialog")
    assert page.evaluate("getSelection().toString()") == ""


@pytest.mark.parametrize("height", [300, 800])
def test_the_left_arrow_shows_all_that_lies_between(site, visit, height):
    page, seen = visit(site / "fizz/03-fizz.html", {**PHONE, "height": height}), set()
    parts = ["h1", *(f"#move-{n} {part}" for n in range(1, 5) for part in ("h2", ".verdict"))]
    press(page, "ArrowLeft", "02-numbers.html#move-4")
    while not is_in_view(page, "h1"):
        seen |= {part for part in parts if is_in_view(page, part)}
        scrolled = page.evaluate("scrollY")
        page.keyboard.press("ArrowLeft")
        assert 0 < scrolled - page.evaluate("scrollY") < height
    assert seen | {part for part in parts if is_in_view(page, part)} == set(parts)


def test_the_left_arrow_goes_from_below_a_step_to_its_last_move(site, visit):
    page = visit(f"{(site / 'fizz/02-numbers.html').as_uri()}#code", PHONE)
    page.keyboard.press("ArrowLeft")
    assert page.url.endswith("#move-4")


@pytest.mark.parametrize("name", ["fizz/01-one.html", "fizz/index.html"])
def test_starting_again_asks_first(site, visit, name):
    page = visit(guessing(site, "fizz/01-one.html"))
    answer(page, "Red", "Green")
    page.goto(guessing(site, name))
    for key in ("Enter", "Escape"):
        page.get_by_role("button", name="again").dblclick()
        assert "Forget 2 guesses?" in page.get_by_role("dialog").inner_text()
        page.keyboard.press("ArrowRight")
        page.keyboard.press(key)
        page.reload()
        assert name in page.url
        assert page.inner_text("#score") == "You guessed 2 of 2 right."


def test_roles_and_amber_are_explained_where_they_first_appear(site, visit):
    page = visit(site / "index.html")
    for name in ("index.html", "fizz/index.html", "fizz/01-one.html", "fizz/02-numbers.html"):
        page.goto((site / name).as_uri())
        first = next(line for line in page.inner_text("body").split("\n") if "Driver" in line)
        assert "writes the code" in first, name
    page.goto((site / "fizz/01-one.html").as_uri())
    assert "Amber means that the tests gave no answer" in page.inner_text("#move-1 .run")
    page.goto(guessing(site, "fizz/02-numbers.html"))
    assert "counts as red" in page.inner_text("#move-1")


def test_guesses_that_the_first_release_saved_still_open(site, visit):
    page = visit(guessing(site, "fizz/01-one.html"))
    shelf = f"kata-dojo{quote(urlsplit((site / 'fizz').as_uri()).path + '/', safe='')}"
    page.evaluate("(shelf) => localStorage.setItem(shelf, '0a47c7b+37fe76d-')", shelf)
    page.reload()
    assert marks(page) == ["Right.", "Wrong."]
