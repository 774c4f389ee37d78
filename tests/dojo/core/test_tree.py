import pytest

from kata.dojo.core.tree import path_fault, to_bytes, to_text


def test_bytes_that_are_not_text_come_back_as_they_were():
    data = b"caf\xe9 \xff\x00"
    assert to_bytes(to_text(data)) == data


@pytest.mark.parametrize("name", [".git", ".Git", ".git.", ".git ", "GIT~1"])
def test_every_name_by_which_some_system_knows_the_git_folder_is_refused(name):
    assert path_fault(f"kata/{name}/config") == "enters .git"
