"""A test's id, as pytest writes it: `path::Class::name[case]`. A path alone stands for a file."""

TestId = str


def file_of(test: TestId) -> str:
    """
    >>> file_of("tests/test_it.py::TestHand::test_pair[2c 2d]")
    'tests/test_it.py'
    """
    return test.partition("::")[0]


def name_in_file(test: TestId) -> str:
    """Empty for a file.

    >>> name_in_file("tests/test_it.py::TestHand::test_pair[2c 2d]")
    'TestHand::test_pair[2c 2d]'
    """
    return test.partition("::")[2]


def names_in(test: TestId) -> list[str]:
    """Its classes, and then its function.

    >>> names_in("tests/test_it.py::TestHand::test_pair[a::b]")
    ['TestHand', 'test_pair']
    """
    return without_case(test).split("::")[1:]


def case_of(test: TestId) -> str:
    """Its function, with its parameters.

    >>> case_of("tests/test_it.py::TestHand::test_pair[a::b]")
    'test_pair[a::b]'
    """
    return function_of(test) + test.removeprefix(without_case(test))


def function_of(test: TestId) -> str:
    """
    >>> function_of("tests/test_it.py::TestHand::test_pair[a::b]")
    'test_pair'
    """
    return without_case(test).rpartition("::")[2]


def without_case(test: TestId) -> TestId:
    """The id that all the cases of a parametrized test share.

    >>> without_case("tests/[old]/test_it.py::test_pair[2c 2d]")
    'tests/[old]/test_it.py::test_pair'
    """
    path, colons, name = test.partition("::")
    return path + colons + name.partition("[")[0]
