import pytest

from kata.dojo.core.tree import as_sources, path_fault, to_bytes, to_text


def test_bytes_that_are_not_text_come_back_as_they_were():
    data = b"caf\xe9 \xff\x00"
    assert to_bytes(to_text(data)) == data


@pytest.mark.parametrize("name", [".git", ".Git", ".git.", ".git ", "GIT~1"])
def test_every_name_by_which_some_system_knows_the_git_folder_is_refused(name):
    assert path_fault(f"kata/{name}/config") == "enters .git"


def test_line_ends_and_a_byte_order_mark_matter_in_data_and_not_in_code():
    text = "\ufeffN = 1\r\n"
    assert as_sources({"a.py": text, "a.csv": text}) == {"a.py": "N = 1\n", "a.csv": text}
