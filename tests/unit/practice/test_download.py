import json
import random
import stat
import struct
from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.practice.download import (
    MOST_BYTES,
    MOST_COMMITS,
    MOST_FILES,
    download,
    read_download,
    unzipped,
)
from kata.dojo.practice.saved import HISTORY, practice_json
from tests.unit.practice.test_saved import NOW, everything, practice

GOOD = download(practice())


def read(data):
    return read_download(unzipped(data), NOW)


def zipped(*members):
    with ZipFile(packed := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members:
            archive.writestr(name, data)
    return packed.getvalue()


def members(data=GOOD):
    return [(name, ZipFile(BytesIO(data)).read(name)) for name in ZipFile(BytesIO(data)).namelist()]


def with_history(text):
    return zipped(*((dict(members()) | {f"fizz/{HISTORY}": text}).items()))


def with_commits(*changes):
    value = practice_json(practice())
    value["commits"] += [value["commits"][-1] | {"files": files} for files in changes]
    return with_history(json.dumps(value))


def test_a_download_comes_back_whole():
    assert everything(read(GOOD)) == everything(practice())


def test_unzipped_it_is_one_folder_with_the_files_as_they_are():
    files = dict(members())
    assert sorted(files) == [f"fizz/{each}" for each in ("a.py", "c.py", HISTORY, "practice.toml")]
    assert files["fizz/c.py"] == b"unfinished"


@pytest.mark.parametrize("folder", ["", "fizz (1)/", "Downloads/fizz/", "fizz\\"])
def test_it_may_be_edited_and_zipped_again(folder):
    files = {name.replace("fizz/", folder): data for name, data in members()}
    litter = {"__MACOSX/": "", "__MACOSX/._a.py": "x", f"{folder}.DS_Store": "x"}
    again = zipped(*(files | litter | {f"{folder}c.py": "finished"}).items())
    assert read(again).files == practice().files | {"c.py": "finished"}


def test_a_learners_file_with_the_historys_name_and_half_a_character_both_come_along():
    store = practice()
    store.files |= {HISTORY: "mine", "c.py": "\ud83d"}
    assert read(download(store)).files == store.files | {"c.py": "\ufffd"}


@pytest.mark.filterwarnings("ignore:Duplicate name")
@pytest.mark.parametrize(
    ("path", "why"),
    [
        *((path, "leaves the tree") for path in ("../x", "/x", "fizz/../../x", "..\\x", "../")),
        *(
            (f"fizz/{git}/x", "enters .git")
            for git in (".git", ".GiT", ".git. ", "GIT~1", "a/.git")
        ),
        *((f"fizz/{git}/x", "not a plain") for git in (".g\u200cit", ".git::$INDEX_ALLOCATION")),
        ("C:/x", "not a plain"),
        ("other/x", "outside the practice's folder"),
        ("fizz/" + "x" * 300, "too long"),
        *((f"fizz/{path}", "clash") for path in ("a.py", "A.py", "a.py.", "a.py/b")),
    ],
)
def test_a_bad_path_is_refused_in_the_zip(path, why):
    with pytest.raises(UsageError, match=why):
        read(zipped(*members(), (path, "")))


@pytest.mark.parametrize("path", ["../x", ".GIT/config", "A.py", "a.py/b", "x" * 300])
def test_a_bad_path_is_refused_even_in_an_old_commit(path):
    with pytest.raises(UsageError, match="the path"):
        read(with_commits({path: ""}, {path: None}))


def test_a_file_may_give_way_to_a_folder_of_its_name():
    assert len(read(with_commits({"d": ""}, {"d": None, "d/e": ""})).history()) == 4


@pytest.mark.parametrize(
    ("field", "value", "why"),
    [("external_attr", stat.S_IFLNK << 16, "is a link"), ("compress_type", ZIP_BZIP2, "Deflate")],
)
def test_an_odd_member_is_refused(field, value, why):
    setattr(member := ZipInfo("fizz/odd"), field, value)
    with pytest.raises(UsageError, match=why):
        read(zipped(*members(), (member, "/")))


@pytest.mark.parametrize(
    "make",
    [
        lambda: zipped(*members(), ("fizz/big", bytes(MOST_BYTES))),
        lambda: zipped(*members(), ("fizz/big", bytes(MOST_BYTES // 2))),
        lambda: zipped(*members(), *((f"fizz/{n}", "") for n in range(MOST_FILES))),
        lambda: with_commits(dict.fromkeys(map(str, range(MOST_FILES)), "")),
        lambda: with_commits(*[{}] * MOST_COMMITS),
        lambda: with_commits(dict.fromkeys(map(str, range(900)), ""), *[{}] * 1200),
    ],
)
def test_too_much_is_refused(make):
    with pytest.raises(UsageError, match="too big"):
        read(make())


def test_a_zip_that_understates_a_size_is_broken():
    data = zipped(*members(), ("fizz/big", bytes(123_456)))
    with pytest.raises(UsageError, match="broken"):
        read(data.replace(struct.pack("<I", 123_456), struct.pack("<I", 10)))


@pytest.mark.parametrize(
    ("data", "why"),
    [
        (b"", "no zip"),
        (GOOD[:-30], "broken"),
        (zipped(("a.py", "")), f"lacks {HISTORY}"),
        (with_history("{"), "not JSON"),
        (with_history("[" * 200_000), "not JSON"),
        (with_history('{"format": 2}'), "newer kata-dojo"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_download_is_refused(data, why):
    with pytest.raises(UsageError, match=why):
        read(data)


def test_no_damaged_byte_is_a_crash_or_changes_a_text():
    chance, texts = random.Random(1), set(practice().files.values())
    for at in range(len(GOOD)):
        with suppress(UsageError):
            store = read(GOOD[:at] + chance.randbytes(1) + GOOD[at + 1 :])
            assert store.history() == practice().history()
            assert set(store.files.values()) <= texts
