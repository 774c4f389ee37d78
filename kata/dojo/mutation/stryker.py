"""A report in the format that Stryker publishes, and that other tools read."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from kata.dojo.core.finding import Finding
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
        path, _, name = test.partition("::")
        files[path].append({"id": test, "name": name or path})
    return {path: {"tests": its} for path, its in files.items()}


def _figures(tally: Tally) -> dict[str, Any]:
    return {
        "score": tally.score,
        "scoreWithoutCrashes": tally.without_crashes.score,
        **tally._asdict(),
    }
