import json
from datetime import UTC, datetime, timedelta

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Opaque
from kata.dojo.practice.history import Entry
from kata.dojo.practice.saved import (
    NOTES,
    changes,
    load,
    practice_json,
    read_practice,
    read_record,
    record_json,
    records,
    save,
)
from kata.dojo.practice.situation import Notes
from kata.dojo.practice.state import Person
from kata.dojo.practice.store import SAVE, MemoryStore

NOW = datetime(2026, 3, 1, tzinfo=UTC)
ADA, BO = Person("Ada", "ada@example.org"), Person("Bö", "bo@example.org")
START = {"practice.toml": 'format = 1\nkata = "fizz"\n', "a.py": "A = '♠'\r\n", "b.py": "\udce9"}


def practice():
    store = MemoryStore(NOW)
    store.commit(Entry("start", "fizz"), START, [ADA, BO], is_a_check=False)
    store.now += timedelta(minutes=1)
    store.files["a.py"] = "A = 1\n"
    store.keep_point(SAVE, "red", store.files)
    del store.files["b.py"]
    store.commit(Entry("green", "one", "Why.").stating(Passed=1), store.files, [BO, ADA], True)
    store.files["c.py"] = "unfinished"
    store.remember(hints_given=2, hints_for="one", me=None, impurities_told=["print"])
    return store


def everything(store):
    entries = [*store.history(), *store.undo_points()]
    return entries, list(map(store.tree, entries)), store.files, store.recall()


def test_a_saved_practice_comes_back_whole():
    assert everything(load(save(practice()), NOW)) == everything(practice())


def test_a_record_has_the_message_the_author_the_time_and_what_changed():
    [record] = records(practice(), 1)
    assert record_json(record) == {
        "message": "green: one\n\nWhy.\n\nKata-Move: green\nKata-Passed: 1\n"
        "Co-authored-by: Ada <ada@example.org>\n",
        "author": {"name": "Bö", "mail": "bo@example.org"},
        "time": NOW.timestamp() + 60,
        "files": {"a.py": "A = 1\n", "b.py": None},
    }
    assert read_record(json.loads(json.dumps(record_json(record)))) == record


def test_the_first_record_has_every_file_and_there_is_none_past_the_last():
    assert next(records(practice())).files == START
    assert [*records(practice(), 2), *records(practice(), 3)] == []


def test_a_file_that_is_not_read_is_in_no_record():
    assert changes({"big": "small"}, {"big": Opaque("100644 abc")}) == {"big": None}


@pytest.mark.parametrize(
    "fault",
    [
        {"message": None},
        {"message": "a\0b"},
        {"author": "Ada"},
        {"author": {"name": "Ada"}},
        {"author": {"name": "Ada\ncommitter x", "mail": ""}},
        *({"time": time} for time in (True, 1.5, -1, 10**30, "1")),
        {"files": []},
        {"files": {"a.py": 1}},
        *({"files": {path: ""}} for path in ("", "/a", "../a", "a//b", ".GIT/x", "a\\b", "C:a")),
    ],
)
def test_a_bad_record_is_refused(fault):
    with pytest.raises(UsageError, match="damaged"):
        read_record(record_json(next(records(practice()))) | fault)


@pytest.mark.parametrize(
    "fault",
    [
        {"format": "1"},
        {"commits": []},
        {"commits": [1]},
        {"points": [record_json(next(records(practice()))) | {"tip": 2}]},
        {"notes": {"hints_given": "2"}},
        {"notes": {"hints_given": -99}},
        {"notes": {"impurities_told": [[]]}},
        {"work": {"../a": ""}},
    ],
)
def test_a_bad_practice_is_refused(fault):
    with pytest.raises(UsageError, match="damaged"):
        read_practice(practice_json(practice()) | fault)


@pytest.mark.parametrize("text", ["", "♠", "{}", save(practice())[:-20]])
def test_a_text_that_is_no_saved_practice_is_refused(text):
    with pytest.raises(UsageError, match="damaged"):
        load(text, NOW)


def test_a_newer_format_is_refused_as_such():
    with pytest.raises(UsageError, match="newer kata-dojo, in format 2"):
        read_practice({"format": 2})


def test_notes_that_name_a_program_or_a_folder_are_not_read():
    notes = {"python": "/bin/evil", "steps": "/", "pending": ["x"], "leap": "1"}
    assert read_practice(practice_json(practice()) | {"notes": notes}).notes == {"leap": "1"}


def test_every_note_that_a_practice_in_memory_can_have_is_saved():
    names = list(Notes.__annotations__)
    assert names[: names.index("untracked")] == list(NOTES)
