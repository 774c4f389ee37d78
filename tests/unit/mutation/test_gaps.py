"""The survivors, as a reviewer is shown them."""

import pytest

from kata.dojo.mutation.exports import annotations, markdown, stryker
from kata.dojo.mutation.gaps import gaps
from kata.dojo.mutation.generate import generate
from kata.dojo.mutation.report import Report, Result, Status

SOURCE = """\
def label():
    return "```<b>50%"
def idle(n):
    n += 1
    return n * 2
def price(age):
    return 5 if age < 18 else 9
"""
PATH = "a,b.py"


def result(mutant):
    is_killed = mutant.function == "price" and mutant.new != "19" and "<=" not in mutant.new
    tests = () if mutant.function == "idle" else ("test_a.py::test_it",)
    return Result(mutant, Status.ASSERTION if is_killed else Status.SURVIVED, covered_by=tests)


REPORT = Report("shop", {PATH: SOURCE}, list(map(result, generate(PATH, SOURCE))))


def test_logic_comes_first_then_unreached_code_and_text_last():
    found = [(gap.function, gap.line, gap.is_whole_function) for gap in gaps(REPORT)]
    assert found == [("price", 7, False), ("idle", 4, True), ("label", 2, False)]


def test_a_line_is_shown_once_with_each_of_its_survivors():
    assert list(gaps(REPORT)[0].diff(REPORT.sources)) == [
        "- return 5 if age < 18 else 9",
        "+ return 5 if age <= 18 else 9",
        "+ return 5 if age < 19 else 9",
    ]


def test_code_stays_code_in_markdown():
    assert '````diff\n- return "```<b>50%"' in markdown(REPORT)


def test_an_annotation_is_one_line_with_the_path_from_the_top():
    *_, last = annotations(REPORT, "shop/")
    assert last.startswith("::warning file=shop/a%2Cb.py,line=2,title=")
    assert 'noticed.%0A- return "```<b>50%25"%0A' in last


def test_what_no_test_reaches_has_no_coverage_in_strykers_words():
    mutants = stryker(REPORT)["files"][PATH]["mutants"]
    assert {each["function"] for each in mutants if each["status"] == "NoCoverage"} == {"idle"}


@pytest.mark.parametrize("length", [9_000, 70_000])
def test_markdown_fits_in_a_comment_however_long_the_lines_are(length):
    source = "".join(f"def f{n}():\n    return {n} + {'x' * length}\n" for n in range(4))
    text = markdown(Report("shop", {PATH: source}, list(map(result, generate(PATH, source)))))
    assert len(text) < 65_536
    assert "more place" in text
