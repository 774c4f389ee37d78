from functools import partial
from mailbox import Maildir

import pytest

from kata.reminders import Letter, post
from tests.reminders.inbox import delivered, fake_post

LETTER = Letter("ada@example.org", "You owe £0.10.\n")


@pytest.fixture(params=["fake", "real"])
def mailer(request, tmp_path):
    """A way to send, and a way to see what arrived."""
    if request.param == "fake":
        inbox = []
        return partial(fake_post, inbox), inbox.copy
    return partial(post, tmp_path / "mail"), partial(delivered, tmp_path / "mail")


def test_a_posted_letter_arrives(mailer):
    send, arrived = mailer
    send(LETTER)
    assert arrived() == [(LETTER.to, LETTER.body)]


def test_a_mail_has_a_subject(tmp_path):
    post(tmp_path / "mail", LETTER)
    [mail] = Maildir(tmp_path / "mail")
    assert mail["Subject"]


def test_a_bad_address_is_refused(mailer):
    send, arrived = mailer
    with pytest.raises(OSError, match="nobody"):
        send(Letter("nobody", "Hello\n"))
    assert arrived() == []
