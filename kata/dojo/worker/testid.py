"""The parts of a test's id, as in `core/testid.py`, which the worker cannot import."""


def file_of(test: str) -> str:
    return test.partition("::")[0]


def name_in_file(test: str) -> str:
    return test.partition("::")[2]


def without_case(test: str) -> str:
    path, colons, name = test.partition("::")
    return path + colons + name.partition("[")[0]
