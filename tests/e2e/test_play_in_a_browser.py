"""The practice page, from a static host on plain HTTP and below a sub-path."""

import json
import re
import shutil
from contextlib import contextmanager
from threading import Event

import pytest

from tests.browser import browser, emulates, scrolls_sideways  # noqa: F401
from tests.commands import git, kata
from tests.playing import Learner, UnderASubPath, expect, hosted, profile
from tests.sites import play_site

# ruff: noqa: F811
pytestmark = pytest.mark.slow

CODE = "kata/slug/__init__.py"
TESTS = "tests/slug/test_slug.py"
RIGHT = "def slug(title):\n    return title.lower()\n"
WRONG = "def slug(title):\n    return title\n"
PAIR = ("Ada", "Bo & Co")
MARKUP = "<img src=x onerror=alert(1)><b id=mine>"
# No Python runs in this loop, so only the end of the worker stops it.
STUCK = "import itertools\n\ndef slug(title):\n    return sum(itertools.repeat(1))\n"
FILL_THE_STORAGE = """() => {
  for (let size = 2 ** 22, count = 0; size >= 1; ) {
    try { localStorage.setItem(`ballast${count++}`, "x".repeat(size)); } catch { size /= 2; }
  }
}"""
HOLD_A_REQUEST = """() => {
  const post = MessagePort.prototype.postMessage;
  MessagePort.prototype.postMessage = function (request) {
    MessagePort.prototype.postMessage = post;
    window.release = () => this.postMessage(request);
  };
}"""
REFUSE_STORAGE = """Object.defineProperty(window, "localStorage", {
  get() { throw new DOMException("Access is denied.", "SecurityError"); },
})"""


@pytest.fixture(scope="module")
def built():
    return play_site("slug")


@pytest.fixture(scope="module")
def address(built):
    with hosted(built) as site:
        yield f"{site}/slug/play.html"


@pytest.fixture
def context(browser):
    with profile(browser) as opened:
        yield opened


@pytest.fixture
def learner(context, address):
    return Learner(context, f"{address}?role=driver").wait()


@pytest.fixture(scope="module")
def typist(browser, address):
    """One tab for the tests that only type and look, since Python takes seconds to load."""
    with profile(browser) as opened:
        yield Learner(opened, f"{address}?role=driver").wait()


# Verdicts


def test_the_page_is_not_a_secure_context(typist):
    assert typist.page.evaluate("[isSecureContext, typeof SharedArrayBuffer]") == [
        False,
        "undefined",
    ]


def test_a_pause_in_typing_runs_the_tests_and_marks_the_failing_line(typist):
    assert typist.write(CODE, WRONG).colour == "red"
    assert "assert 'Hello' == 'hello'" in typist.text("#details")
    typist.press(f"{TESTS}:5")
    assert typist.text(".cm-line.marked") == 'assert slug("Hello") == "hello"'
    assert typist.write(CODE, RIGHT).verdict == "green 1 test passed"
    typist.open(TESTS)
    assert typist.page.locator(".marked").count() == 0


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("while True: pass", "red .*time"),
        ("import itertools; return sum(itertools.repeat(1))", "red .*time"),
        ("return slug(title)", "red 1 failed"),
        ("import sys; sys.setrecursionlimit(10**8); return list(map(slug, [title]))", "red"),
        ("while True: print('flood' * 100)", "red .*output"),
        ("import os; os._exit(0)", "red"),
    ],
)
def test_code_that_never_returns_is_stopped_and_the_page_goes_on(typist, body, verdict):
    assert re.match(verdict, typist.write(CODE, f"def slug(title):\n    {body}\n").verdict)
    assert len(typist.text("#details")) < 10_000
    assert typist.write(CODE, RIGHT).colour == "green"
    assert not typist.notices


def test_the_learners_text_and_output_stay_text(typist):
    typist.write(CODE, f"def slug(title):\n    print({MARKUP!r})\n    raise OSError({MARKUP!r})\n")
    assert typist.text("#details").count(MARKUP) >= 2
    assert MARKUP in typist.do("compare").said
    assert typist.page.locator("#mine, main img").count() == 0


def test_a_file_can_be_made_renamed_and_deleted(typist):
    typist.write(CODE, "from kata.slug.words import slug\n")
    assert typist.write("kata/slug/wrods.py", RIGHT).colour == "amber"
    typist.press("Rename")
    typist.page.get_by_label("The file's path").fill("kata/slug/words.py")
    typist.page.keyboard.press("Enter")
    expect(typist.page.locator("#verdict")).to_contain_text("green")
    typist.delete("kata/slug/words.py")
    assert typist.wait().colour == "amber"


def test_a_path_that_no_folder_can_hold_is_refused_and_its_text_is_kept(typist):
    assert "../outside.py" in typist.write("../outside.py", "kept = 1\n").notices
    assert typist.read("../outside.py") == "kept = 1\n"
    typist.delete("../outside.py")
    assert not typist.wait().notices


@pytest.mark.parametrize("width", [390, 820, 1440])
def test_nothing_scrolls_sideways(typist, width):
    typist.page.set_viewport_size({"width": width, "height": 800})
    typist.write(CODE, f"def slug(title):\n    return {'long' * 200!r}\n").do("compare")
    assert not scrolls_sideways(typist.page)


def test_on_a_phone_the_verdict_stays_in_sight_and_the_first_press_of_a_button_counts(typist):
    typist.page.set_viewport_size({"width": 390, "height": 800})
    typist.write(CODE, WRONG + "\n" * 60)
    typist.page.locator(".cm-line").nth(30).click()
    expect(typist.page.locator("#verdict")).to_be_in_viewport(ratio=1)
    said = typist.text("#talk")
    box = typist.page.locator("#commands [data-command=compare]").bounding_box()
    typist.page.mouse.click(box["x"] + 10, box["y"] + 10, delay=100)
    assert typist.wait().text("#talk") != said


# Commands


def test_a_cycle_is_played_by_keyboard_alone(learner):
    keys = learner.page.keyboard
    learner.editor.focus()
    keys.type("def slug(title):\nreturn title.lower()")
    assert learner.wait().colour == "green"
    keys.press("Escape")
    keys.press("c")
    assert learner.wait().trail[-1][0].startswith("green ")
    expect(learner.editor).to_be_focused()
    keys.press("Control+Enter")
    assert learner.wait().colour == "red"
    keys.press("Escape")
    keys.press("Tab")
    expect(learner.editor).not_to_be_focused()


def test_hint_skip_undo_and_review(learner):
    assert "Hint 1" in learner.write(CODE, WRONG).do("hint").said
    assert learner.do("skip").colour == "green"
    assert learner.do("review").said
    assert learner.do("undo").read(CODE) == WRONG


def test_a_solo_learner_writes_the_test(context, address):
    learner = Learner(context, f"{address}?role=solo&at=1").wait()
    false = 'from kata.slug import slug\n\ndef test_it():\n    assert slug("a b") == "a_b"\n'
    assert "a-b" in learner.write("tests/slug/test_mine.py", false).do("next").said
    learner.write("tests/slug/test_mine.py", false.replace("a_b", "a-b"))
    assert learner.page.locator("#aims .met").count() >= 2


def begin_as_a_pair(learner, minutes=""):
    learner.press("Practices")
    learner.press("Begin another")
    learner.page.locator("#names").fill(", ".join(PAIR))
    learner.page.get_by_label("Minutes").fill(minutes)
    learner.press("Begin")
    expect(learner.page.locator("#turn")).to_be_visible()
    return learner.wait()


def test_two_people_take_turns(learner):
    first = begin_as_a_pair(learner).text("#driver")
    second = learner.do("pass").text("#driver")
    assert [name in first for name in PAIR] == [name not in second for name in PAIR]
    expect(begin_as_a_pair(learner, minutes="5").page.locator("#clock")).to_contain_text("4:")


def test_a_download_is_played_on_in_the_terminal(learner, tmp_path):
    learner.write(CODE, RIGHT).do("check").do("next").write(CODE, f"{RIGHT}# not committed\n")
    kata("join", learner.download(tmp_path), folder := tmp_path / "mine")
    subjects = git("log", "--reverse", "--format=%s", cwd=folder).splitlines()
    assert [each.replace(": ", " ", 1) for each in subjects] == [move for move, _ in learner.trail]
    assert (folder / CODE).read_text() == f"{RIGHT}# not committed\n"
    (folder / CODE).write_text(RIGHT.replace("lower()", "lower().replace(' ', '-')"))
    assert "Committed as green" in kata("check", cwd=folder).stdout


# Nothing is lost


def test_a_reload_in_mid_cycle_keeps_the_moves_and_the_last_keystroke(learner):
    trail = learner.write(CODE, RIGHT).do("check").do("next").trail
    learner.type(CODE, f"{RIGHT}# typed last")
    assert learner.reload().trail == trail
    assert (learner.read(CODE), learner.colour) == (f"{RIGHT}# typed last", "red")


def test_a_tab_that_is_closed_while_it_hangs_loses_nothing(context, address, learner):
    learner.type(CODE, STUCK)
    learner.page.keyboard.press("Control+s")
    learner.page.close()
    again = Learner(context, address).wait()
    assert (again.read(CODE), again.colour) == (STUCK, "red")


def test_a_reply_never_overwrites_what_was_typed_since(learner):
    learner.page.evaluate(HOLD_A_REQUEST)
    learner.page.locator("#commands [data-command=skip]").click()
    learner.page.locator("#question-yes").click()
    learner.page.wait_for_selector("body.busy")
    learner.type(CODE, WRONG)
    learner.page.evaluate("release()")
    assert "as you typed it" in learner.wait().notices
    assert learner.trail[-1][0].startswith("skip")
    assert (learner.read(CODE), learner.colour) == (WRONG, "red")


@emulates
def test_all_works_with_no_network_after_loading_even_a_new_worker(context, learner, tmp_path):
    context.set_offline(True)
    for more in ("", "# The spare worker hangs too.\n"):
        assert learner.write(CODE, STUCK + more).colour == "red"
    assert learner.write(CODE, RIGHT).do("check").do("next").colour == "red"
    assert learner.download(tmp_path).stat().st_size


def test_two_tabs_show_one_practice(context, address, learner):
    other = Learner(context, address).wait()
    learner.write(CODE, RIGHT).do("check")
    expect(other.page.locator("#moves li")).to_have_count(len(learner.trail))
    other.write("kata/slug/more.py", "more = 1\n")
    expect(learner.page.get_by_title("kata/slug/more.py")).to_be_visible()
    assert other.read(CODE) == learner.read(CODE) == RIGHT
    assert not learner.notices + other.notices


def test_a_tab_that_missed_anothers_change_does_not_overwrite_it(context, address, learner):
    context.add_init_script("addEventListener('storage', (e) => e.stopImmediatePropagation())")
    deaf = Learner(context, address).wait()
    learner.write(CODE, RIGHT)
    assert "Another tab" in deaf.write(CODE, WRONG).notices
    assert (learner.reload().read(CODE), deaf.reload().read(CODE)) == (RIGHT, WRONG)


def test_a_link_to_a_step_keeps_the_saved_practice(context, address, learner):
    learner.write(CODE, WRONG).page.close()
    later = Learner(context, f"{address}?at=2").wait()
    assert "slug/03" in later.reload().text("#standing")
    later.press("Practices")
    later.press("Open")
    expect(later.page.locator("#standing")).to_contain_text("slug/01")
    assert later.wait().read(CODE) == WRONG


def test_a_link_to_no_step_says_so(context, address):
    page = Learner(context, f"{address}?at=nowhere").page
    expect(page.locator("#notices")).to_contain_text("nowhere")
    assert page.evaluate("localStorage.length") == 0


def test_a_practice_goes_on_in_a_new_build_of_the_site(context, built, tmp_path):
    shutil.copytree(built, site := tmp_path / "site")
    with hosted(site) as address:
        learner = Learner(context, f"{address}/slug/play.html?role=driver").wait()
        trail = learner.write(CODE, RIGHT).do("check").trail
        bundle = json.loads(learner.text("#build"))["addresses"]["bundle"]
        (site / "slug" / bundle).rename(site / "newer")
        page = site / "slug/play.html"
        page.write_text(page.read_text().replace(bundle, "../newer/"))
        assert learner.reload().trail == trail
        assert learner.do("next").colour == "red"


def test_a_practice_of_a_newer_version_is_left_as_it_is(learner):
    [key] = [key for key in learner.page.evaluate("Object.keys(localStorage)") if "practice" in key]
    learner.page.evaluate("key => localStorage.setItem(key, '{\"version\": 2}')", key)
    assert "newer version" in learner.reload().write(CODE, RIGHT).notices
    assert learner.page.evaluate("key => localStorage.getItem(key)", key) == '{"version": 2}'


def test_full_storage_is_said_until_there_is_room_again(learner):
    learner.page.evaluate(FILL_THE_STORAGE)
    assert "storage is full" in learner.write(CODE, RIGHT + "# more\n" * 999).notices
    assert learner.colour == "green"
    learner.page.evaluate("localStorage.removeItem('ballast0')")
    assert not learner.write(CODE, RIGHT).notices


def test_refused_storage_is_said_and_the_practice_goes_on(context, address, tmp_path):
    context.add_init_script(REFUSE_STORAGE)
    learner = Learner(context, f"{address}?role=driver").wait()
    assert "refuses to store" in learner.notices
    assert learner.write(CODE, RIGHT).do("check").do("next").colour == "red"
    assert learner.download(tmp_path).stat().st_size


def test_code_that_wipes_its_disk_leaves_the_practice_whole(learner):
    trail = learner.write(CODE, RIGHT).do("check").trail
    learner.write(CODE, f"import shutil\nshutil.rmtree('/', ignore_errors=True)\n{RIGHT}")
    assert learner.reload().trail == trail
    assert learner.write(CODE, RIGHT).do("next").colour == "red"


# While Python loads


@contextmanager
def slow_host(site):
    """It holds Python back until the event is set."""
    released = Event()

    class Slow(UnderASubPath):
        def do_GET(self):
            if self.path.endswith(".wasm"):
                released.wait()
            super().do_GET()

    with hosted(site, Slow) as address:
        try:
            yield address, released
        finally:
            released.set()


def test_the_task_can_be_read_and_typed_at_while_python_loads(context, built):
    with slow_host(built) as (site, released):
        learner = Learner(context, f"{site}/slug/play.html")
        learner.type(CODE, RIGHT)
        learner.page.reload()
        expect(learner.page.get_by_role("progressbar", name="Loading Python")).to_be_visible()
        assert "lower case" in learner.text("#task")
        released.set()
        assert learner.wait().colour == "green"
        assert learner.do("check").trail[-1][0].startswith("green ")


def test_so_can_that_of_a_later_step(context, built):
    with slow_host(built) as (site, released):
        learner = Learner(context, f"{site}/slug/play.html?at=2")
        learner.page.get_by_title(CODE, exact=True).wait_for()
        typed = learner.read(CODE) + "# Mine.\n"
        learner.type(CODE, typed)
        task = learner.text("#task")
        released.set()
        assert (learner.wait().text("#task"), learner.read(CODE)) == (task, typed)
        assert "replace" in typed


@emulates
def test_hypothesis_comes_after_the_first_verdict_and_is_there_with_no_network(context):
    asked = []
    context.on("request", lambda request: asked.append(request.url))
    with hosted(play_site("bowling")) as site:
        with context.expect_event("requestfinished", lambda request: "hypothesis" in request.url):
            learner = Learner(context, f"{site}/bowling/play.html?role=driver")
            learner.page.evaluate(HOLD_A_REQUEST)
            learner.page.wait_for_function("() => window.release")
            assert not any("hypothesis" in each for each in asked)
            learner.page.evaluate("release()")
        learner.wait()
        context.set_offline(True)
        given = "import hypothesis.strategies\n\n\ndef test_it():\n    assert False\n"
        [tests] = [path for path in learner.paths if path.startswith("tests/")]
        assert learner.write(tests, given).verdict.startswith("red 1 failed")
