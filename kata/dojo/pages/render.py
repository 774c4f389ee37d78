"""Templates, Markdown and code as HTML. Users' text stays text, and nothing loads from outside."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache, lru_cache
from html import escape
from posixpath import splitext
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name, get_lexer_for_filename
from pygments.token import Comment, Generic, Keyword, Name, Number, Operator, String, _TokenType
from pygments.util import ClassNotFound

from kata.dojo.core.patches import CONTEXT, LineChange
from kata.dojo.core.text import counted, harmless
from kata.dojo.core.tree import Tree, changed
from kata.dojo.steps.diffs import lines_of

TEMPLATES = PackageLoader("kata.dojo.pages")
CLASSES = {  # Of base.css, for each family of tokens. The narrowest family wins.
    String.Doc: "c",
    Comment: "c",
    Generic.Prompt: "c",
    Keyword.Constant: "n",
    Number: "n",
    Keyword: "k",
    Operator.Word: "k",
    Name.Decorator: "k",
    String: "s",
    Name.Function: "d",
    Name.Class: "d",
}


def render(template: str, **values: object) -> str:
    """A file of templates/, filled in. `_environment` lists the filters that it may use."""
    return harmless(_environment().get_template(template).render(values))


def render_in_pieces(template: str, **values: object) -> Iterator[str]:
    """The same, for a page that may be too large to hold at once."""
    pieces = _environment().get_template(template).stream(values)
    pieces.enable_buffering(2000)
    return map(harmless, pieces)


def asset(name: str) -> Markup:
    """A stylesheet or script of templates/, to put inside a page or beside it."""
    return Markup(TEMPLATES.get_source(_environment(), name)[0])


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=TEMPLATES,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    filters = (asset, counted, highlighted, inline, markdown)
    environment.filters.update({each.__name__: each for each in filters})
    return environment


def markdown(text: str) -> Markup:
    r"""
    >>> markdown("**bold** <b>")
    Markup('<p><strong>bold</strong> &lt;b&gt;</p>\n')
    """
    return Markup(_Markdown().render(text))


def inline(text: str) -> Markup:
    """A title or a heading. It may stand inside a link, so it has none of its own.

    >>> inline("call `rank`")
    Markup('call <code>rank</code>')
    """
    return Markup(_Markdown("link", "autolink").renderInline(text))


@cache
class _Markdown(MarkdownIt):
    """No raw HTML, and no pictures: one becomes a link to it."""

    def __init__(self, *without: str) -> None:
        super().__init__("commonmark", {"html": False, "highlight": _fenced})
        self.enable("table").disable(["image", *without])

    def validateLink(self, url: str) -> bool:
        return bool(re.match("https?://|mailto:|#", url, re.IGNORECASE))


def _fenced(code: str, language: str, _attributes: str) -> str:
    try:
        return "\n".join(_lines(code, get_lexer_by_name(language)))
    except ClassNotFound:
        return ""  # The parser escapes it instead.


@lru_cache(maxsize=512)
def highlighted(code: str, path: str = "code.py") -> tuple[Markup, ...]:
    r"""A file's lines. Each is whole HTML, even in the middle of a long string.

    >>> highlighted("x < 1\n")
    (Markup('x &lt; <span class="n">1</span>'),)
    """
    lines = _lines(code, _lexer(splitext(path)[1]))
    return tuple(map(Markup, lines if lines[-1] else lines[:-1]))


@lru_cache(maxsize=4096)
def highlighted_line(line: str, path: str) -> Markup:
    """One line, read without its file. A room's diffs show the same lines again and again."""
    return Markup("".join(_lines(line, _lexer(splitext(path)[1]))))


@cache
def _lexer(suffix: str) -> Lexer:
    try:
        return get_lexer_by_name("python") if suffix == ".py" else get_lexer_for_filename(suffix)
    except ClassNotFound:
        return get_lexer_by_name("text")


def _lines(code: str, lexer: Lexer) -> list[str]:
    tokens = lexer.get_tokens_unprocessed(harmless(code))
    return "".join(_spans(_class(kind), escape(text)) for _, kind, text in tokens).split("\n")


@cache
def _class(kind: _TokenType) -> str:
    return next((CLASSES[family] for family in reversed(kind.split()) if family in CLASSES), "")


def _spans(name: str, html: str) -> str:
    """One for each line of a token."""
    if not name:
        return html
    return "\n".join(line and f'<span class="{name}">{line}</span>' for line in html.split("\n"))


# Files and diffs as numbered, highlighted lines


class CodeLine(NamedTuple):
    number: int
    html: Markup
    indent: int  # A line that is too long for the screen wraps to the right of this.
    change: LineChange = "kept"


class FileDiff(NamedTuple):
    path: str
    note: str
    hunks: list[list[CodeLine]]


def listing(tree: Tree, path: str) -> list[CodeLine]:
    text = tree.get(path, "")
    lines = zip(lines_of(text), highlighted(text, path), strict=True)
    return [CodeLine(number, html, indent_of(line)) for number, (line, html) in enumerate(lines, 1)]


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def changes(before: Tree, after: Tree) -> list[FileDiff]:
    """Whole files are highlighted, so a hunk that starts inside a docstring still looks right."""
    return [
        FileDiff(path, _note(before, after, path), list(_hunks(before, after, path)))
        for path in changed(before, after)
    ]


def _note(before: Tree, after: Tree, path: str) -> str:
    if path not in before:
        return "new file"
    return "" if path in after else "removed"


def _hunks(before: Tree, after: Tree, path: str) -> Iterator[list[CodeLine]]:
    old, new = listing(before, path), listing(after, path)
    texts = lines_of(before.get(path, "")), lines_of(after.get(path, ""))
    for group in SequenceMatcher(None, *texts, autojunk=False).get_grouped_opcodes(CONTEXT):
        yield [
            line
            for change, a, b, c, d in group
            for line in (new[c:d] if change == "equal" else _replaced(old[a:b], new[c:d]))
        ]


def _replaced(old: list[CodeLine], new: list[CodeLine]) -> Iterator[CodeLine]:
    yield from (line._replace(change="removed") for line in old)
    yield from (line._replace(change="added") for line in new)
