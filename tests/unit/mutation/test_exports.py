"""The JSON report against the schema that Stryker publishes."""

import json

import pytest

from kata.dojo.mutation.exports import stryker
from kata.dojo.mutation.report import Report
from tests.commands import ROOT
from tests.shell.mutation.samples import CODE, every_status

SCHEMA = ROOT / "build/stryker/package/src/mutation-testing-report-schema.json"


@pytest.mark.skipif(not SCHEMA.exists(), reason="needs Stryker's schema, which .ci/run fetches")
@pytest.mark.parametrize("is_empty", [False, True])
def test_the_report_is_valid(is_empty):
    from jsonschema import validators

    report = Report("empty", {}, []) if is_empty else every_status()
    schema = json.loads(SCHEMA.read_bytes())
    validator = validators.validator_for(schema)(schema)
    document = json.loads(json.dumps(stryker(report)))
    assert [error.message for error in validator.iter_errors(document)] == []
    assert not validator.is_valid(document | {"files": {CODE: {}}})


def test_a_crash_is_a_kill_with_a_reason_and_an_excuse_is_left_out_of_the_score():
    document = stryker(every_status())
    mutants = document["files"][CODE]["mutants"]
    statuses = ["Killed", "Killed", "Timeout", "Survived", "Ignored"]
    assert [mutant["status"] for mutant in mutants] == statuses
    assert (mutants[1]["fate"], mutants[1]["statusReason"][:3]) == ("crash", "<b>")
    assert document["summary"]["score"] == 75
    [tests] = document["testFiles"].values()
    assert mutants[0]["killedBy"] == [test["id"] for test in tests["tests"]]
