"""The report's page, in Chromium."""

import pytest

from kata.dojo.mutation.report import Report
from kata.dojo.pages.mutation import mutation_page
from tests.browser import PHONE, browser, scrolls_sideways, visit  # noqa: F401
from tests.shell.mutation.samples import every_status


@pytest.fixture
def show(visit, tmp_path):  # noqa: F811
    def shown(report, *args, **options):
        (tmp_path / "page.html").write_text(mutation_page(report), encoding="utf-8")
        return visit(tmp_path / "page.html", *args, **options)

    return shown


def visible(page):
    return page.locator(".mutant:visible b").all_inner_texts()


def test_the_page_marks_the_source_filters_by_status_and_charts_the_steps(show):
    page = show(every_status())
    assert page.inner_text("#score") == "75%"
    assert page.locator(".pip:visible").count() == 5
    assert visible(page) == ["Survived", "Excused"]
    assert page.locator(".mutant.survived mark").all_inner_texts() == ["40", "41"]

    page.get_by_label("Killed by a crash").check()
    assert (visible(page), page.locator(".pip:visible").count()) == (["Killed by a crash"], 1)
    assert "test_sums.py::test[" in page.inner_text(".mutant.crash")
    page.get_by_label("All 5").check()
    page.click('[data-line="3"]')
    assert visible(page) == ["Timed out", "Survived", "Excused"]

    assert page.locator(".column .number").all_inner_texts() == ["1", "2", "3"]
    whole, killed = (
        page.locator(".column").nth(1).locator(part).bounding_box()["height"]
        for part in (".bar", ".assertion")
    )
    assert killed == pytest.approx(whole / 2, abs=1)


def test_text_stays_text_and_a_phone_without_scripts_can_read_it_all(show):
    page = show(every_status(), PHONE, java_script_enabled=False)
    assert page.locator("img").count() == 0
    for place in ("h1", '[data-line="1"]', ".excused .reason", ".survived ins"):
        assert r"</script><img src=x onerror=alert(1)>\x1b[2J" in page.inner_text(place)
    page.get_by_label("Survived 1").check()
    assert visible(page) == ["Survived"]
    assert not scrolls_sideways(page)


def test_a_filter_shows_only_its_lines_and_outlasts_a_reload(show):
    report = every_status()
    page = show(report._replace(results=[each._replace(covered_by=()) for each in report.results]))
    assert page.inner_text("#sterner") == "66.6%"
    page.get_by_label("Not reached 1").check()
    assert "No test reaches it" in page.inner_text(".mutant:visible")
    page.get_by_label("Killed by a crash").check()
    page.reload()
    assert page.get_by_label("Killed by a crash").is_checked()
    assert (visible(page), page.locator(".line:visible").count()) == (["Killed by a crash"], 1)


def test_a_step_with_no_mutants_says_so():
    assert "no code to mutate yet" in mutation_page(Report("fizz/01-one", {}, []))
