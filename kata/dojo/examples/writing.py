"""From an answer to a claim, and from a claim to a test file."""

import ast
import re
import textwrap
from functools import lru_cache

from kata.dojo.examples.preambles import needed, used
from kata.dojo.examples.questions import Answer, Claim, Form, Question

TEXT = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'""")
FLOAT = re.compile(r"-?\d+(\.\d+|(\.\d+)?e[-+]\d+)")
OPPOSITES = {ast.Eq: ast.NotEq, ast.Is: ast.IsNot, ast.In: ast.NotIn}
OPPOSITES |= {opposite: operator for operator, opposite in OPPOSITES.items()}


def claim_of(question: Question, answer: Answer, *, to_the_letter: bool = False) -> Claim:
    """`to_the_letter` also holds an exception to its message."""
    *setup, last = question.text.split("\n")
    if answer.is_raised:
        lines = [f"with pytest.raises({answer.text}){' as raised' * to_the_letter}:"]
        lines += [f"    {line}" for line in (*setup, last)]
        lines += [f"assert str(raised.value) == {answer.message!r}"] * to_the_letter
    elif question.form.looks.is_yes_or_no:
        lines = [*setup, f"assert {last}" if answer.text == "True" else f"assert not ({last})"]
    else:
        lines = [*setup, f"assert ({answer.lens.format(last)}) {_being(answer.text)}"]
    return Claim(question, "\n".join(lines))


def _being(value: str) -> str:
    if FLOAT.fullmatch(value):
        return f"== pytest.approx({value})"
    return "is None" if value == "None" else f"== {value}"


def file_of(claim: Claim, name: str) -> str:
    """A whole file of one test, which needs no other test file."""
    body = _Tidier().visit(ast.parse(claim.body))
    preamble = claim.question.form.preamble
    above = dict.fromkeys(needed(f"import pytest\n{preamble}", used([body])))
    imports = [each for each in above if each.startswith(("import ", "from "))]
    test = f"def {name}():\n{textwrap.indent(_double_quoted(ast.unparse(body)), '    ')}"
    blocks = ["\n".join(imports), *(each for each in above if each not in imports), test]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


@lru_cache(maxsize=256)
def baggage(form: Form) -> int:
    """About how much a file must bring along, to ask a question of this form."""
    return len("".join(needed(form.preamble, {*re.findall(r"\w+", form.template)})))


def _double_quoted(source: str) -> str:
    """
    >>> print(_double_quoted('''f('a', "it's", 'say "b"')'''))
    f("a", "it's", 'say "b"')
    """
    return TEXT.sub(lambda text: text[0] if '"' in text[0] else f'"{text[0][1:-1]}"', source)


class _Tidier(ast.NodeTransformer):
    """Says an assertion as a person would."""

    def visit_Assert(self, node: ast.Assert) -> ast.Assert:
        match node.test:
            case ast.UnaryOp(ast.Not(), ast.Compare(left, [op], right)) if type(op) in OPPOSITES:
                return ast.Assert(ast.Compare(left, [OPPOSITES[type(op)]()], right))
        return node
