"""Writing tests: a result as a claim, a claim as a file, and several files as one."""

import ast
import posixpath
import re
import sys
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import chain, count, pairwise

from toolz import unique

from kata.dojo.core.finding import Example
from kata.dojo.core.parsing import parameters, statements
from kata.dojo.search.candidates import Candidate, Claim, Detail, Evaluation, Template
from kata.dojo.search.source import (
    BODY,
    DEFINITIONS,
    HOST_NAME,
    bound,
    is_a_test,
    needed,
    sets_up_unasked,
    synchronous,
    text_of,
    used,
    with_body,
)

# A result as a claim


FLOAT = re.compile(r"-?\d+(\.\d+|(\.\d+)?e[-+]\d+)")


def claim_of(candidate: Candidate, result: Evaluation) -> Claim:
    *setup, last = synchronous(candidate.text).split("\n")
    if result.is_raised:
        lines = [f"with pytest.raises({result.text}):", *_indented([*setup, last])]
    elif candidate.template.check.is_boolean:
        lines = [*setup, f"assert {last}" if result.text == "True" else f"assert not ({last})"]
    else:
        lines = [*setup, _assertion(result.view.format(last), result.text)]
    verb = "raises" if result.is_raised else "is"
    return Claim(candidate, "\n".join(lines), outcome=f"{verb} {result.text}")


def thorough_claim_of(candidate: Candidate, result: Evaluation) -> Claim:
    """It checks all the details of the result at once. Each of its parts checks one."""

    def parts() -> Iterator[Claim]:
        return (_claim_about(candidate, result, [detail]) for detail in result.details)

    return _claim_about(candidate, result, result.details)._replace(parts=parts)


def _claim_about(candidate: Candidate, result: Evaluation, details: Sequence[Detail]) -> Claim:
    *setup, last = synchronous(candidate.text).split("\n")
    about_it = ["{}" in detail.expression for detail in details]
    if result.is_raised:
        raises = f"with pytest.raises({result.text}){' as raised' if any(about_it) else ''}:"
        subject, action = "raised.value", [raises, *_indented([last])]
    elif about_it == [True]:
        subject, action = f"({last})", []
    else:
        subject, action = "result", [f"result = {last}" if any(about_it) else last]
    checks = (_assertion(each.expression.replace("{}", subject), each.text) for each in details)
    return Claim(
        candidate, "\n".join([*setup, *action, *checks]), outcome=_about(details[0], result)
    )


def _about(detail: Detail, result: Evaluation) -> str:
    what = detail.expression.replace("str({})", "message").replace("type({}).__name__", "type")
    if result.is_raised:
        return f"raises {result.text} with {what}"
    return f"{'has' if '{}' in detail.expression else 'leaves'} {what} {detail.text}"


def _indented(lines: Iterable[str]) -> list[str]:
    return [f"    {line}" for line in lines]


def _assertion(expression: str, value: str) -> str:
    if FLOAT.fullmatch(value):
        return f"assert ({expression}) == pytest.approx({value})"
    return f"assert ({expression}) {'is' if value in ('None', 'True', 'False') else '=='} {value}"


# A test's name


LONGEST_PHRASE, LONGEST_ARGUMENTS = 40, 24
IN_WORDS = {
    r"(?<![\w'])-(?=\d)": " minus ",
    r"''|\[\]|\{\}$|(?<!\w)\(\)": " empty ",
    r"\bb(?=')|\bself\.|\\\w": " ",
    r"(?<=[a-z])(?=[A-Z])": " ",
}


def behaviour_of(claim: Claim) -> str:
    """What is called, with what, and what comes of it.

    >>> from kata.dojo.search.candidates import CheckKind
    >>> fare = Candidate(Template("", "", "Bus().fare(-1)", CheckKind.VALUE))
    >>> behaviour_of(Claim(fare, "", outcome="raises ValueError"))
    'fare_of_minus_1_raises_value_error'
    """
    [last] = ast.parse(claim.candidate.text.rpartition("\n")[2]).body
    phrases = [*_subject(getattr(last, "value", last)), claim.outcome]
    return "_".join(word for phrase in phrases for word in _words(phrase))


def _subject(node: ast.AST) -> list[str]:
    match node:
        case ast.Await(inner):
            return _subject(inner)
        case ast.Call(ast.Attribute(ast.Call() as receiver, name), [], []):
            return [name, *_subject(receiver)[1:]]
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments, keywords):
            given = " ".join(map(ast.unparse, [*arguments, *keywords]))
            return (
                [name, f"of {given}"]
                if _words(given) and len(given) <= LONGEST_ARGUMENTS
                else [name]
            )
    return [
        ast.unparse(node)
        .replace("==", "equals")
        .replace(" < ", " below ")
        .replace(" > ", " above ")
    ]


def _words(phrase: str) -> list[str]:
    """As many as make a short phrase."""
    for sign, meaning in IN_WORDS.items():
        phrase = re.sub(sign, meaning, phrase)
    words = re.findall(r"[a-z0-9]+", phrase.lower())
    return [
        word for at, word in enumerate(words) if len("".join(words[: at + 1])) <= LONGEST_PHRASE
    ]


def unused_name(name: str, taken: Container[str]) -> str:
    names = chain([name], (f"{name}_{number}" for number in count(2)))
    return next(each for each in names if each not in taken)


def unused_path(folder: str, name: str, paths: Iterable[str]) -> str:
    """Pytest may refuse two test files of one name, even in two folders."""
    taken = {posixpath.basename(path).removesuffix(".py") for path in paths}
    return posixpath.join(folder, f"{unused_name(name, taken)}.py")


# A claim as a file


TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'""")
OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}
IMPORTS = (ast.Import, ast.ImportFrom)


def file_text(claim: Claim, name: str) -> str:
    """A whole file with one test, and what it needs of its preamble."""
    template = claim.candidate.template
    host = template.host or f"def {HOST_NAME}():\n    {BODY}"
    [test] = _Tidier().visit(ast.parse(with_body(host.replace(HOST_NAME, name), claim.body))).body
    wanted = _names_for(test)
    if template.host:
        wanted.update(*map(bound, filter(sets_up_unasked, statements(template.preamble))))
    preamble = f"import asyncio\nimport pytest\n{template.preamble}"
    return _joined([*needed(preamble, wanted), _double_quoted(ast.unparse(test))])


def _names_for(test: ast.stmt) -> set[str]:
    """What it uses, with the fixtures that it asks for. A class loses its unused members."""
    if not isinstance(test, ast.ClassDef):
        return used([test]) | _fixture_names(test)
    kept = [each for each in test.body if is_a_test(each) or sets_up_unasked(each)]
    while more := [e for e in test.body if e not in kept and _words_in(kept) & {*bound(e)}]:
        kept += more
    test.body = [each for each in test.body if each in kept]
    return used([test]).union(*map(_fixture_names, test.body)) - {*_members(test)}


def _members(test: ast.ClassDef) -> Iterator[str]:
    return (name for each in test.body if isinstance(each, DEFINITIONS) for name in bound(each))


def _words_in(code: Iterable[ast.stmt]) -> set[str]:
    return {word for statement in code for word in re.findall(r"\w+", ast.unparse(statement))}


def _fixture_names(test: ast.stmt) -> set[str]:
    if not isinstance(test, ast.FunctionDef):
        return set()
    marks = (ast.unparse(each) for each in test.decorator_list)
    named = (word for mark in marks if "usefixtures" in mark for word in re.findall(r"\w+", mark))
    return {*parameters(test), *named}


def _joined(blocks: Iterable[str]) -> str:
    """Statements as a file, each once. An import stays below what sets the path for it."""
    ordered = sorted(unique(blocks), key=_rank)
    text = ordered[0]
    for above, block in pairwise(ordered):
        if any(isinstance(statements(each)[0], DEFINITIONS) for each in (above, block)):
            text += "\n\n"
        elif _rank(above) != _rank(block):
            text += "\n"
        text += f"\n{block}"
    return f"{text}\n"


def _rank(block: str) -> int:
    """The standard library, then pytest, then what sets the path, and then the rest."""
    match statements(block)[0]:
        case ast.ImportFrom("__future__"):
            return 0
        case ast.Import([ast.alias(module), *_]) | ast.ImportFrom(str(module)):
            top = module.partition(".")[0]
            return 1 if top in sys.stdlib_module_names else 2 if top == "pytest" else 3
    return 3


@lru_cache(maxsize=256)
def preamble_size(template: Template) -> int:
    """About how many characters of the preamble and the host a test of this template needs."""
    words = {*re.findall(r"\w+", template.code + template.host)}
    return len("".join(needed(template.preamble, words))) + len(template.host)


def _double_quoted(source: str) -> str:
    """
    >>> print(_double_quoted('''f('a', "it's", 'say "b"')'''))
    f("a", "it's", 'say "b"')
    """
    return TEXT.sub(lambda text: text[0] if '"' in text[0] else f'"{text[0][1:-1]}"', source)


class _Tidier(ast.NodeTransformer):
    """Writes `not (a == b)` as `a != b`, and likewise for `is` and `in`."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        match node.test:
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [op], right)) if type(op) in OPPOSITES:
                return ast.Assert(ast.Compare(left, [OPPOSITES[type(op)]()], right))
        return node


def id_of(example: Example) -> str:
    """The id of its test, which comes last in the file."""
    test = statements(example.test)[-1]
    nested = [test, test.body[-1]] if isinstance(test, ast.ClassDef) else [test]
    return "::".join([example.path, *(name for each in nested for name in bound(each))])


# Several files as one


def merged(files: Iterable[str]) -> str:
    """One file with all these tests. A name that would mean two things gets a number."""
    meanings: dict[str, str] = {}  # What each name stands for so far.
    preamble: list[str] = []
    tests: dict[str, str] = {}  # By class and set-up, or else by text.
    for file in unique(files):
        *above, test = _without_clashes(file, meanings)
        preamble += above
        shared, own = _split(test)
        tests[shared] = (
            f"{tests[shared]}\n\n{_numbered(own, tests[shared])}" if shared in tests else test
        )
    return _joined([*_gathered(preamble), *tests.values()])


def _without_clashes(file: str, meanings: dict[str, str]) -> Iterator[str]:
    """Its statements, with an import for each name. It adds their names to `meanings`."""
    renaming: dict[str, str] = {}
    for statement in statements(file):
        for each in _one_name_each(statement):
            original = text_of(each, file.split("\n")) if each is statement else ast.unparse(each)
            meaning = _split(_renamed(original, renaming))[0]
            for name in {*bound(each)} - {"*"}:
                is_a_package = isinstance(each, ast.Import) and not each.names[0].asname
                mine = name if is_a_package else meaning
                others = {other for other in meanings if meanings[other] != mine}
                new = renaming.get(name) or unused_name(name, others)
                meanings[new] = mine
                renaming[name] = new
            yield _renamed(original, renaming)


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    match statement:
        case ast.Import(names):
            return [ast.Import([each]) for each in names]
        case ast.ImportFrom(module, names):
            return [ast.ImportFrom(module, [each], 0) for each in names]
    return [statement]


def _renamed(statement: str, renaming: Mapping[str, str]) -> str:
    """It is left as it was written if none of its names changes."""
    changed = {old: new for old, new in renaming.items() if old != new}
    if not changed.keys() & {*re.findall(r"\w+", statement)}:
        return statement
    copy = deepcopy(statements(statement)[0])
    if isinstance(copy, DEFINITIONS):
        copy.name = changed.get(copy.name, copy.name)
    for node in ast.walk(copy):
        match node:
            case ast.Name(name):
                node.id = changed.get(name, name)
            case ast.arg(name):
                node.arg = changed.get(name, name)
            case ast.alias(name, alias):
                node.asname = changed.get(alias or name, alias)
    return _double_quoted(ast.unparse(copy))


def _split(statement: str) -> tuple[str, str]:
    """A test class without its test, and that test. Other statements stay whole."""
    [node] = statements(statement)
    if not (isinstance(node, ast.ClassDef) and is_a_test(node)):
        return statement, ""
    test = text_of(node.body[-1], statement.split("\n"))
    return statement.removesuffix(test), test


def _numbered(method: str, test_class: str) -> str:
    name = re.findall(r"def (test\w*)", method)[0]
    return method.replace(name, unused_name(name, re.findall(r"def (\w+)", test_class)), 1)


def _gathered(preamble: Sequence[str]) -> Iterator[str]:
    """All that is imported from one module goes into one statement."""
    names: dict[str, list[str]] = {}
    for statement in unique(preamble):
        head, _, name = statement.partition(" import ")
        is_gathered = statement.startswith("from ") and name != "*"
        names.setdefault(f"{head} import " if is_gathered else statement, []).extend(
            [name] if is_gathered else []
        )
    return (head + ", ".join(sorted(its)) for head, its in names.items())
