import json

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Opaque
from kata.dojo.practice.history import committed
from kata.dojo.practice.room_reports import (
    LARGEST_REPORT,
    LONGEST_MESSAGE,
    MOST_FILES,
    Report,
    SentMove,
    Standing,
    batch,
    cut_down,
    new_moves,
    read_report,
    read_settings,
    report_json,
)
from kata.dojo.practice.saved import Record
from kata.dojo.practice.state import Person
from kata.dojo.practice.status import AimStatus

ADA, KEY = Person("Ada", "ada@example.org"), "k" * 32


def text(kind, heading="it", body=""):
    return f"{kind}: {heading}\n\n{body}\n\nKata-Move: {kind}\nKata-Phase: failing\n"


def move(files, message=None):
    return SentMove(Record(message or text("red"), ADA, 5, files))


def sent_size(moves):
    return len(json.dumps(report_json(Report(KEY, 0, 0, moves))))


def test_a_report_reads_back():
    standing = Standing(["Ada"], "slug/01-a", 1, 9, [AimStatus("No loop.", None)])
    report = Report(KEY, 7.5, 3, [move({"a": "2"})._replace(before={"a": "1"})], standing)
    assert read_report(json.loads(json.dumps(report_json(report)))) == report


@pytest.mark.parametrize(
    "fault",
    [
        {"key": "é" * 32},
        {"now": float("nan")},
        {"now": "noon"},
        {"first": -1},
        {"first": float("inf")},
        {"moves": [{}]},
        {"status": []},
        {"status": {"aims": ["No loop."]}},
    ],
    ids=str,
)
def test_a_bad_value_is_refused_by_its_name(fault):
    with pytest.raises(UsageError, match=r"`\w+`"):
        read_report({"key": KEY, "now": 0} | fault)


@pytest.mark.parametrize("fault", [{"role": "editor"}, {"rules": ["none"]}, {"turn_minutes": -1}])
def test_settings_that_a_pair_cannot_follow_are_refused(fault):
    with pytest.raises(UsageError):
        read_settings(fault)


def test_a_long_status_is_cut_short():
    standing = read_report({"key": KEY, "now": 0, "status": {"names": ["n" * 999] * 999}}).standing
    assert standing.names == ["n" * 100] * 20


def test_an_ordinary_move_is_not_cut():
    ordinary = move({"a": "1" * 50_000, "b": None})._replace(before={"a": "0"})
    assert cut_down(ordinary) == ordinary


def test_a_long_message_still_says_what_the_move_was():
    short = cut_down(move({}, text("red", "a pair", "words " * 99_999))).record
    assert len(short.message) <= LONGEST_MESSAGE
    assert (short.entry.subject, short.entry.facts) == ("red: a pair", {"Phase": "failing"})


def test_the_largest_move_fits_in_a_report():
    files = {f"{number}{'😀' * 190}": "😀" * number for number in range(1, 999)}
    [cut] = batch([move(files, "😀" * LONGEST_MESSAGE)._replace(before=files)] * 2)
    assert len(cut.record.files) == MOST_FILES
    assert sent_size([cut]) < LARGEST_REPORT


def test_a_batch_is_limited_by_count_and_by_size():
    assert len(batch([move({})] * 99)) == 50
    assert len(batch([move({"a": "1" * 100_000})] * 99)) == 4


def queue_after(commits, queued=(), is_a_kata=True):
    history = [
        committed(said, ADA, 5)._replace(hash=str(at)) for at, (said, _) in enumerate(commits)
    ]
    new = new_moves(history, lambda entry: commits[int(entry.hash)][1], queued, is_a_kata)
    return [*queued, *new]


START, RED = (text("start"), {"a": "1"}), (text("red"), {"a": "2", "b": "1"})


def test_a_commit_is_queued_once_though_its_twin_follows_in_the_same_second():
    queued = queue_after([START, RED])
    assert queue_after([START, RED], queued) == queued
    assert len(queue_after([START, RED, RED], queued)) == 3


def test_after_a_reset_the_room_gets_the_files_as_they_are():
    queued = queue_after([START, (text("green"), {"a": "3"})], queue_after([START, RED]))
    assert queued[-1].record.files == {"a": "3", "b": None}


def test_an_own_projects_file_comes_with_its_earlier_text_only_once():
    trees = [{"a": "1", "big": Opaque("1")}, {"a": "2", "big": "small"}, {"a": "3", "big": "small"}]
    commits = list(zip(map(text, ("start", "red", "green")), trees, strict=True))
    assert [each.before for each in queue_after(commits, is_a_kata=False)] == [{}, {"a": "1"}, {}]
