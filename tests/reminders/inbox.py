from mailbox import Maildir


def delivered(folder):
    """The address and the text of each mail in a Maildir folder."""
    return [(mail["To"], mail.get_payload(decode=True).decode()) for mail in Maildir(folder)]


def fake_post(inbox, letter):
    if "@" not in letter.to:
        raise OSError(letter.to)
    inbox.append((letter.to, letter.body))
