"""A report for other programs to read: Stryker's JSON, Markdown, and GitHub's annotations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from kata.dojo.core.finding import Finding
from kata.dojo.core.testid import file_of, name_in_file
from kata.dojo.core.text import counted
from kata.dojo.core.tree import Tree
from kata.dojo.mutation.gaps import Gap, gaps, headline, left_alone
from kata.dojo.mutation.report import Report, Result, Status, Tally

THRESHOLDS = {"high": 95, "low": 80}
STRYKERS = {
    Status.ASSERTION: "Killed",
    Status.CRASH: "Killed",
    Status.TIMEOUT: "Timeout",
    Status.SURVIVED: "Survived",
    Status.EXCUSED: "Ignored",
}


def stryker(report: Report) -> dict[str, Any]:
    """The keys of our own are `summary`, `steps`, and a mutant's `function` and `fate`."""
    files = {path: _file(report.sources[path], its) for path, its in report.by_file().items()}
    steps = [{"tag": tag, **_figures(tally)} for tag, tally in report.steps]
    return {
        "schemaVersion": "2",
        "thresholds": THRESHOLDS,
        "framework": {"name": "kata-dojo"},
        "files": files,
        "testFiles": _test_files(report.results),
        "summary": {
            "name": report.name,
            **_figures(report.tally),
            "unreached": report.unreached,
            "remaining": report.remaining,
            "leftAlone": sum(report.left_alone.values()),
            "notes": list(report.notes),
        },
    } | ({"steps": steps} if steps else {})


def _file(source: str, results: Sequence[Result]) -> dict[str, Any]:
    lines = source.split("\n")
    mutants = [_mutant(result, lines) for result in results]
    return {"language": "python", "source": source, "mutants": mutants}


def _position(lines: Sequence[str], line: int, column: int) -> dict[str, int]:
    """JavaScript counts a character such as an emoji as two.

    >>> _position(["'😀' + x"], 1, 5)
    {'line': 1, 'column': 6}
    """
    before = lines[line - 1][: column - 1]
    return {"line": line, "column": column + sum(ord(each) > 0xFFFF for each in before)}


def _mutant(result: Result, lines: Sequence[str]) -> dict[str, Any]:
    mutant = result.mutant
    start, end = _position(lines, mutant.line, mutant.column), _position(lines, *mutant.end)
    optional = {"statusReason": result.reason, "killedBy": result.test and [result.test]}
    return {
        "id": mutant.id,
        "mutatorName": mutant.operator,
        "replacement": mutant.new,
        "location": {"start": start, "end": end},
        "status": "NoCoverage" if result.is_unreached else STRYKERS[result.status],
        "coveredBy": list(result.covered_by),
        "function": mutant.function,
        "fate": result.status,
        **{key: value for key, value in optional.items() if value},
        **(_suggested(result.suggestion) if result.suggestion else {}),
    }


def _suggested(finding: Finding) -> dict[str, Any]:
    path, test = finding.example or (None, None)
    return {
        "suggestedTest": test,
        "suggestedPath": path,
        "inputsTried": finding.tried,
        "searchFailure": finding.failure or None,
        "searchObstacle": finding.obstacle or None,
    }


def _test_files(results: Sequence[Result]) -> dict[str, Any]:
    tests = {test for result in results for test in (result.test, *result.covered_by) if test}
    files = defaultdict(list)
    for test in sorted(tests):
        files[file_of(test)].append({"id": test, "name": name_in_file(test) or test})
    return {path: {"tests": its} for path, its in files.items()}


def _figures(tally: Tally) -> dict[str, Any]:
    return {
        "score": tally.score,
        "scoreWithoutCrashes": tally.without_crashes.score,
        **tally._asdict(),
    }


# For a pull request

MOST_MARKDOWN = 60_000  # Characters. A comment on GitHub holds 65,536.
MARKDOWN_MARK = "<!-- kata mutate -->"


def markdown(report: Report) -> str:
    """For a comment on a pull request, or the summary of a job."""
    stopped = f"The run was cut short, with {counted(report.remaining, 'mutant')} still to judge."
    notes = [stopped if report.is_cut_short else "", left_alone(report)]
    parts = [MARKDOWN_MARK, f"## {_escaped(headline(report))}", *filter(None, notes)]
    space, left_out = MOST_MARKDOWN, 0
    for section in (_section(gap, report.sources) for gap in gaps(report)):
        if len(section) < space:
            parts.append(section)
            space -= len(section) + len("\n\n")
        else:
            left_out += 1
    if left_out:
        parts.append(f"… and survivors in {counted(left_out, 'more place')}.")
    return "\n\n".join(parts) + "\n"


def _section(gap: Gap, sources: Tree) -> str:
    parts = [f"### {_escaped(gap.place)} in {_escaped(gap.function)}", _escaped(gap.why)]
    if gap.shown:
        parts.append(_fenced("diff", "\n".join(gap.diff(sources))))
    for example in filter(None, (each.example for each in gap.suggestions)):
        parts += ["This test would notice:", _fenced("python", example.test.strip())]
    return "\n\n".join(parts)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&|~@#])", r"\\\1", " ".join(text.split()))


def _fenced(language: str, code: str) -> str:
    fence = max(["``", *re.findall("`+", code)], key=len) + "`"
    return f"{fence}{language}\n{code}\n{fence}"


def annotations(report: Report, prefix: str) -> Iterator[str]:
    """Commands for GitHub Actions. `prefix` is the way from the repository's top to the project."""
    for gap in gaps(report):
        title = f"{counted(len(gap.survivors), 'mutant')} survived"
        file = _encoded(prefix + gap.path).replace(":", "%3A").replace(",", "%2C")
        message = _encoded("\n".join([gap.why, *gap.diff(report.sources)]))
        yield f"::warning file={file},line={gap.line},title={title}::{message}"


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
