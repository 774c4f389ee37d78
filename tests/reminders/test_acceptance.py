from kata.reminders import run
from tests.reminders.inbox import delivered


def test_no_loans_no_letters(tmp_path):
    (tmp_path / "loans.csv").write_text("")
    run(tmp_path / "loans.csv", tmp_path / "mail")
    assert delivered(tmp_path / "mail") == []


def test_a_late_book_brings_a_letter(tmp_path):
    (tmp_path / "loans.csv").write_text("Ada,ada@example.org,Emma,2001-01-01\n")
    run(tmp_path / "loans.csv", tmp_path / "mail")
    mails = dict(delivered(tmp_path / "mail"))
    assert list(mails) == ["ada@example.org"]
    assert "Emma" in mails["ada@example.org"]
    assert "£5.00" in mails["ada@example.org"]


def test_the_run_returns_what_happened(tmp_path):
    loans = "Ada,ada@example.org,Emma,2001-01-01\nBob,bob,Dracula,2001-01-01\n"
    (tmp_path / "loans.csv").write_text(loans)
    outcome = run(tmp_path / "loans.csv", tmp_path / "mail")
    assert (outcome.sent, outcome.unsent) == (["ada@example.org"], ["bob"])


def test_a_spreadsheets_file_is_read(tmp_path):
    (tmp_path / "loans.csv").write_text("Zoë,zoe@example.org,Emma,2001-01-01\n", "utf-8-sig")
    run(tmp_path / "loans.csv", tmp_path / "mail")
    [(_, text)] = delivered(tmp_path / "mail")
    assert "Zoë" in text
    assert "\ufeff" not in text
