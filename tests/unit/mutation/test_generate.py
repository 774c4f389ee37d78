"""Which mutants are made, and where they are said to be."""

import ast

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.mutation.target import target_of
from kata.dojo.shell.mutation import mutants_of
from tests.shell.mutation.samples import CODE, DOUBLE, changes, project


def made_by(operator, code):
    return [line for line, mutant in changes(code).items() if mutant.operator == operator]


@pytest.mark.parametrize(
    ("operator", "code", "mutated"),
    [
        ("stage.drop", "pipe(x, f, g)", ["pipe(x, g)", "pipe(x, f)"]),
        ("stage.drop", "toolz.compose_left(f)", ["toolz.compose_left()"]),
        ("stage.swap", "pipe(x, f, g, h)", ["pipe(x, g, f, h)", "pipe(x, f, h, g)"]),
        ("stage.swap", "compose(f, *more)", ["compose(*more, f)"]),
        ("stage.swap", "pipe(x, f, f)", []),
        ("stage.swap", "compose(f)(x, y)", []),
        ("opposite", "min(map(all, x))", ["max(map(all, x))", "min(map(any, x))"]),
        ("opposite", "between(min=x)", []),
        ("comparison.reverse", "a < b >= c == d", ["a > b >= c == d", "a < b <= c == d"]),
        ("condition", "[x for x in y if x or z]", ["[x for x in y if not (x or z)]"]),
        ("condition", "a if(b)else c", ["a if(not (b))else c"]),
        ("condition", "while x := f(): pass", ["while not (x := f()): pass"]),
        ("condition", "match x:\n  case _ if y: pass", ["case _ if not (y): pass"]),
    ],
)
def test_the_mistakes_that_functional_code_invites(operator, code, mutated):
    assert made_by(operator, code) == mutated


def test_types_imports_and_exports_are_not_mutated():
    code = """\
        from numpy import max
        __all__ = ["Cards"]
        T = TypeVar("T")
        Cards = tuple[Card, ...] | None
        Suit: TypeAlias = Literal["c"]
        def f(x: Literal[1]) -> "Cards": ...
    """
    assert changes(code) == {}


def test_a_constant_that_looks_like_a_type_is_mutated():
    assert set(changes("Top = RANKS[0]")) == {"Top = None", "Top = RANKS[1]"}


def test_a_mutant_that_would_not_be_python_is_not_made():
    assert set(changes("match x:\n  case -2: pass")) == {"case -3: pass"}


def test_a_statement_that_starts_with_a_bracket_is_mutated():
    assert set(changes("(\n  x\n  .take(1)\n)")) == {".take(None)", ".take(2)", "pass"}


def test_a_mutant_belongs_to_its_function_class_or_table():
    code = """\
        TABLE = [1]
        class Hand:
            size = 2
            def top(self):
                def inner():
                    return 3
        assert 4
    """
    numbers = [each.function for each in changes(code).values() if each.operator == "number"]
    assert numbers == ["TABLE", "Hand", "Hand.top", "(module)"]


def test_a_place_counts_characters_from_one_and_ends_after_the_code():
    mutant = changes('x = "♠", (\n  f(1,\n    2))')["f(None,"]
    assert ((mutant.line, mutant.column), mutant.end) == ((2, 3), (3, 7))
    mutant = changes('x = "♠", 7')['x = "♠", 8']
    assert ((mutant.line, mutant.column), mutant.end) == ((1, 10), (1, 11))


def test_indented_code_of_several_lines_keeps_its_layout_and_its_strings():
    code = 'class A:\n\tdef f(x):\n\t\tmatch x:\n\t\t\tcase a: return g(\n\t\t\t\t"""a\nb""", x\n'
    code += "\t\t\t)\n\t\t\tcase _: pass\n"
    target = target_of("sums", {**project(""), CODE: code.replace("case a", "case [a]")})
    source, texts = target.tree[CODE], [each.text(target.tree) for each in mutants_of(target)]
    assert source.replace('""", x', '""", None') in texts
    assert source.replace("\t\t\tcase _: pass\n", "") in texts
    assert len({ast.dump(ast.parse(text)) for text in texts}) == len(texts) == 6


def test_windows_line_ends_and_a_byte_order_mark_change_nothing():
    saved = {**project(""), CODE: "\ufeff" + DOUBLE.replace("\n", "\r\n")}
    assert mutants_of(target_of("sums", saved)) == list(changes(DOUBLE).values())


@pytest.mark.parametrize(
    ("settings", "left"),
    [
        ("", {"src/sums.py: 2", "src/sums.py: 'XXaXX'", "src/deep/more.py: 6"}),
        ('do_not_mutate = ["src/deep/*"]', {"src/sums.py: 2", "src/sums.py: 'XXaXX'"}),
        ('only_mutate = ["*/more.py"]', {"src/deep/more.py: 6"}),
        ('disable_mutation_types = ["string"]', {"src/sums.py: 2", "src/deep/more.py: 6"}),
        ("do_not_mutate_patterns = ['^assert \\d']", {"src/sums.py: 'XXaXX'"}),
    ],
)
def test_mutmuts_settings_choose_the_code(settings, left):
    others = {"src/deep/more.py": "assert 5", "src/test_it.py": "assert 7", "src2/x.py": "assert 8"}
    tree = project("assert 1\nassert 'a'", settings=settings, **others)
    mutants = mutants_of(target_of("sums", tree))
    assert {f"{m.path}: {m.new}" for m in mutants if m.operator != "string.upper"} == left


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({CODE: "x = 1\ndef f(:"}, "src/sums.py, line 2: syntax error"),
        ({CODE: "type A = int\nclass B[T]:\n    pass\ndef f(:"}, "line 4: syntax error"),
        ({CODE: "x = 1\ny = '\0'"}, "line 2: syntax error: .* null bytes"),
        ({CODE: "x = 1\nreturn x"}, "line 2: syntax error: 'return' outside function"),
        ({CODE: "x = 'caf\udce9'"}, "src/sums.py, line 1: byte 0xe9 is not text"),
        ({CODE: "x = " + " + ".join("1" * 900)}, "mutmut cannot read src/sums.py"),
        ({CODE: "# pragma: no mutate start\nx = 1"}, "Missing no mutate end .* src/sums.py:1"),
        ({"pyproject.toml": "", "setup.cfg": "[mutmut]\n?"}, "setup.cfg cannot be read"),
        ({"pyproject.toml": "[tool.mutmut"}, "pyproject.toml is not valid TOML"),
        ({"pyproject.toml": "[tool.mutmut]\nsource_paths = 'src'"}, "must be a list of strings"),
        ({"pyproject.toml": "[tool.mutmut]\ndo_not_mutate_patterns = ['(']"}, "no regular exp"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_place(files, message):
    with pytest.raises(UsageError, match=message):
        mutants_of(target_of("sums", project("", **files)))
