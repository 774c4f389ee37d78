"""Each request that the page can make, and what is in the reply."""

import json
from base64 import b64decode
from zipfile import ZipFile

import pytest

from kata.dojo.browser.kata_json import read_recording
from kata.dojo.practice import solo
from kata.dojo.practice.room_reports import read_report
from kata.dojo.shell.library import Library
from tests.page import Page, data_of, in_pyodide, recording_of

CODE, MINE = "kata/slug/__init__.py", "tests/slug/test_mine.py"
HELLO = "def slug(title):\n    return 'hello'\n"
LOWER = "def slug(title):\n    return title.lower()\n"


def a_test(claim):
    return f"from kata.slug import slug\n\n\ndef test_mine():\n    assert {claim}\n"


def offers(view):
    return [each["command"] for each in view["offers"]]


def suggested(view):
    return [each["command"] for each in view["offers"] if each["is_suggested"]]


# The kata's data


@pytest.mark.parametrize("name", ["poker", "till"])
def test_a_kata_comes_back_whole_from_its_data(runner, name):
    assert read_recording(data_of(name, runner)) == recording_of(name)


def test_the_names_to_use_do_not_depend_on_the_order_of_a_trees_files(runner):
    ours, theirs = read_recording(data_of("camel", runner)).kata, Library().kata("camel")
    turns = [at for at, move in enumerate(ours.moves) if solo.is_a_turn(ours, move)]
    assert [solo.names_at(ours, at) for at in turns] == [solo.names_at(theirs, at) for at in turns]


def test_the_preview_is_what_a_start_shows(page):
    preview, view = json.loads(page.kata)["preview"], page.start().view
    assert preview | {"trail": None} == view | {"trail": None}
    assert (view["task"]["kind"], view["open"]) == ("code", CODE)
    assert list(view["files"]) == [CODE, "tests/slug/test_slug.py"]


# Starting


def test_what_was_typed_into_the_preview_is_kept_and_not_committed(page):
    view = page.start(files={CODE: LOWER}).view
    assert (view["files"][CODE], suggested(view)) == (LOWER, ["check"])
    assert page.do("check")["trail"][-1]["kind"] == "green"


def test_a_start_after_a_step(page):
    view = page.start(at="2", role="driver").view
    assert (view["progress"]["done"], view["task"]["kind"], view["open"]) == (2, "code", CODE)


def test_given_code_is_introduced_and_nothing_lands(worker, runner):
    page = Page(worker, data_of("till", runner)).start()
    assert Library().kata("till").given.title in page.said
    assert (page.subjects, suggested(page.view)) == (["start: till"], ["next"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"at": "<b>"}, "no step 'slug/&lt;b&gt;'"),
        ({"role": "author"}, "no role 'author'"),
        ({"rules": ["no-fun"]}, "no rule 'no-fun'"),
        ({"names": ["Ada", "ada"]}, "Two people are called Ada"),
        ({"names": ["Ada", "Bo"], "minutes": -1}, "minutes"),
    ],
)
def test_bad_settings_are_refused(page, settings, cause):
    assert cause in page.start(**settings).reply["html"]


# Turns and rules


def test_in_ping_pong_a_red_passes_the_turn(page):
    turn = page.start(at="1", names=["Ada", "Bo"]).view["turn"]
    assert turn == {"text": "Ada drives", "driver": "Ada", "people": ["Ada", "Bo"], "until": None}
    view = page.write(MINE, a_test("slug('a b') == 'a-b'")).do("check")
    assert (view["trail"][-1]["author"], view["turn"]["driver"]) == ("Ada", "Bo")
    assert page.do("pass")["turn"]["driver"] == "Ada"


def test_a_clock_says_when_the_turn_ends(page):
    view = page.start(names=["Ada", "Bo"], minutes=4).view
    assert view["turn"]["until"] == view["trail"][0]["time"] + 4 * 60


def test_a_broken_rule_is_named_on_each_run(page):
    page.start(role="driver", rules=["no-ifs"]).write(
        CODE, "def slug(t):\n    return t if t else t\n"
    )
    assert "<strong>no-ifs</strong>" in "".join(page.do("run")["remarks_html"])


# Commands


def test_a_run_keeps_nothing_and_status_judges_the_test(page):
    assert page.start(at="1").view["open"] == MINE
    view = page.write(MINE, a_test("slug('a') == 'b'")).do("run")
    assert (page.reply["practice"], view["wants_status"]) == (None, True)
    view = page.do("status")
    assert (view["aims"][0]["met"], view["wants_status"]) == (False, False)
    assert "Your test is false" in view["remarks_html"][0]


def test_undo_brings_back_what_skip_replaced(page):
    page.start(role="driver").write(CODE, "# mine\n").do("skip")
    assert (page.view["verdict"]["colour"], suggested(page.view)) == ("green", ["next"])
    assert page.do("undo")["files"][CODE] == "# mine\n"


def test_hints_go_on_from_one_request_to_the_next(page):
    page.start(role="driver").do("hint")
    first = page.said
    page.do("hint")
    assert "Hint 1 of" in first
    assert "Hint 1 of" not in page.said


def test_the_learners_text_stays_text(page):
    page.start(role="driver").write(CODE, "'<img src=x> <code>kata skip</code>'\n").do("compare")
    assert "&lt;img src=x&gt;" in page.said
    assert "<img" not in page.said
    assert 'data-command="skip"' not in page.said


WRONG = """\
seen = []


def slug(title):
    seen.append(title)
    while title == "":
        pass
    return title.lower().replace(" ", "-", 2)
"""


def review_finds_and_lands_a_counter_example(page):
    page.start(at="2", role="driver").do("undo")
    view = page.write(CODE, WRONG).do("review")
    assert "A counter-example." in page.said
    assert "changes the global <code>seen</code>" in page.said
    assert "land" in offers(view)
    assert page.do("land")["trail"][-1]["kind"] == "red"


def test_review(page):
    review_finds_and_lands_a_counter_example(page)


@pytest.mark.slow
def test_review_in_pyodide(tmp_path, runner):
    with in_pyodide(tmp_path) as worker:
        review_finds_and_lands_a_counter_example(Page(worker, data_of("slug", runner)))
        assert worker.starts == 1


def test_the_navigator_is_answered_with_code(page):
    page.start(role="navigator").write(MINE, a_test("slug('a') == 'a'"))
    assert page.do("next")["verdict"]["colour"] == "green"


def test_mutation_needs_the_download(page):
    reply = page.start().do("mutant")
    assert (reply["ok"], reply["offers_download"]) == (False, True)


@pytest.mark.parametrize(
    "path", ["../x.py", "/x.py", "practice.toml", "kata/slug", CODE.upper(), ".env"]
)
def test_a_file_that_cannot_be_kept_is_refused(page, path):
    assert "Rename the file." in page.start().write(path, "").do("run")["html"]


def test_a_damaged_practice_is_refused(page):
    page.saved = page.start().saved[:-9]
    assert "damaged" in page.do("run")["html"]


def test_a_practice_goes_on_in_a_newer_build_of_its_kata(page):
    page.start(role="driver").write(CODE, HELLO).do("check")
    first_step = Library().kata("slug").steps[0]
    page.kata = page.kata.replace(json.dumps(first_step.title), '"A new title"')
    assert page.do("run")["progress"]["step_title"] == "A new title"
    assert page.do("next")["trail"][-1]["kind"] == "red"


# Ways out


def test_the_download_has_the_work_that_is_not_checked(page, tmp_path):
    page.start().write(MINE, "# mine\n").do("download")
    (tmp_path / "slug.zip").write_bytes(b64decode(page.reply["download"]["base64"]))
    with ZipFile(tmp_path / "slug.zip") as archive:
        assert archive.read(f"slug/{MINE}") == b"# mine\n"
    assert "kata join slug.zip" in page.reply["download"]["html"]


def test_a_practice_whose_step_is_gone_can_still_be_downloaded(page):
    page.start().kata = page.kata.replace("slug/01-first-test", "slug/01-another")
    assert "no step 'slug/01-first-test'" in page.do("run")["html"]
    assert page.do("download")["download"]["name"] == "slug.zip"


def test_a_room_can_read_the_moves_and_the_standing(page):
    page.start(names=["Ada"])
    moves = page.do("moves", first=1, most=50)["moves"]
    body = {"key": "k" * 32, "now": 0, "first": 1, "moves": moves, "status": page.view["standing"]}
    report = read_report(body)
    assert [each.record.entry.subject for each in report.moves] == page.subjects[1:]
    assert report.standing.names == ["Ada"]
