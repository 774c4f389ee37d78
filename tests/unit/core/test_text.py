import codecs

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.text import decode, without_password


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_reads_the_same_however_it_was_saved(encoding):
    assert decode("é\r\nb\rc\n".encode(encoding), "f") == "é\nb\nc\n"


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (b"a\ncaf\xe9\n", "line 2: byte 0xe9"),
        (b"a b\n\n\0\n", "line 3: byte 0x00"),
        (codecs.BOM_UTF16_LE + "a\n".encode("utf-16-le") + b"b", "line 2: byte 0x62"),
    ],
)
def test_what_is_not_text_is_refused_at_its_first_bad_byte(data, place):
    with pytest.raises(UsageError, match=f"^f, {place} is not text"):
        decode(data, "f")


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("https://token@example.org/a@b.git", "https://example.org/a@b.git"),
        ("https://ada:p@ss@example.org/dojo", "https://example.org/dojo"),
        ("ssh://ada:secret@example.org/dojo", "ssh://example.org/dojo"),
        ("ssh://git@example.org:22/dojo", "ssh://git@example.org:22/dojo"),
        ("git@example.org:dojo", "git@example.org:dojo"),
    ],
)
def test_an_address_loses_its_password_and_keeps_the_user_that_ssh_needs(address, shown):
    assert without_password(address) == shown
