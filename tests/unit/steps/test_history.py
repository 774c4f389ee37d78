from kata.dojo.steps.history import CommitToWrite, Tag, fast_import, to_commits, to_steps
from kata.dojo.steps.journal import journal
from kata.dojo.steps.model import About
from tests.sample import FIZZ_KATA


def test_steps_to_history_and_back_loses_nothing():
    commits = to_commits(FIZZ_KATA)
    assert commits[1].message.startswith("red: one is one\n\n**Navigator:**")
    assert to_steps(commits) == FIZZ_KATA.steps


def test_the_journal_gives_each_step_its_tag_its_lesson_its_test_and_its_moves():
    assert journal([FIZZ_KATA], "steps").split("### ")[1] == (
        "1. One is one\n\n[`fizz/01-one`](steps/fizz/01-one.md)\n\nWhat 01-one teaches.\n\n"
        "- **Red:** one is one (`test_one_is_one`)\n- **Green:** fake it\n\n"
    )


def test_the_journal_opens_by_saying_what_wrote_it_and_how_to_read_it():
    mark, title, preface = journal([], "steps").split("\n\n")
    assert ("`kata journal`" in mark, title, "**Red**" in preface) == (True, "# Journal", True)


def test_the_stream_for_git_has_fixed_names_and_dates_and_only_what_changed():
    commits = [
        CommitToWrite("é\n", {"a": "1", "k": ""}),
        CommitToWrite("b\n", {"a/b": "2", "k": ""}, Tag("t", "T")),
    ]
    who = "kata-dojo <dojo@kata-dojo.invalid>"
    assert fast_import("ref", commits).decode().split("\n") == [
        *[
            "reset ref",
            "commit ref",
            "mark :1",
            f"committer {who} 946684860 +0000",
            "data 3",
            "é",
            "",
        ],
        *["M 100644 inline a", "data 1", "1", "M 100644 inline k", "data 0", ""],
        *["commit ref", "mark :2", f"committer {who} 946684920 +0000", "data 2", "b", ""],
        *["D a", "M 100644 inline a/b", "data 1", "2"],
        *["tag t", "from :2", f"tagger {who} 946684920 +0000", "data 1", "T", ""],
    ]


def test_history_starts_from_the_katas_start():
    assert to_commits(FIZZ_KATA)[0] == CommitToWrite(
        "start: Fizz\n\nCounting, with a twist.\n", FIZZ_KATA.start
    )


def test_a_folder_goes_before_a_file_takes_its_name():
    stream = fast_import("ref", [CommitToWrite("", {"a/b": ""}), CommitToWrite("", {"a": ""})])
    assert b"D a/b\nM 100644 inline a\n" in stream


def test_a_message_with_no_body_is_one_line():
    untold = FIZZ_KATA._replace(about=About("fizz", "Fizz"))
    assert to_commits(untold)[0].message == "start: Fizz\n"
