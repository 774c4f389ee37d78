from mailbox import Maildir

from kata.reminders import Letter, post
from tests.reminders.test_letters import late, text_for


def test_the_letter_word_for_word():
    assert text_for(late(2, "Emma"), late(1, "Dracula")) == (
        "Dear Ada,\n\nPlease bring back:\nEmma\nDracula\n\nYou owe £0.30.\n"
    )


def test_the_headers_word_for_word(tmp_path):
    post(tmp_path / "mail", Letter("ada@example.org", "Hello\n"))
    [mail] = Maildir(tmp_path / "mail")
    assert "\nTo: ada@example.org\nSubject: Your library books are late\n" in mail.as_string()
