"""Making a file's mutants. After an edit, only those of the changed statements are made again."""

import re
import sys
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import libcst as cst
from libcst.metadata import CodePosition, MetadataWrapper, PositionProvider
from mutmut.mutation.pragma_handling import PragmaParseError, PragmaVisitor

from kata.dojo.core.errors import UsageError
from kata.dojo.core.parsing import in_known_syntax, statements
from kata.dojo.mutation.excuses import by_pragma
from kata.dojo.mutation.mutant import MODULE_LEVEL, Mutant, Noise, named, shared_ends
from kata.dojo.mutation.noise import noise_of
from kata.dojo.mutation.operators import operators_for
from kata.dojo.mutation.sites import Site, sites

LEFTOVER_COMMA = re.compile(r", (?=\)\Z)")
TOP_LEVEL = re.compile(r"(?!(else|elif|except|finally)\b)[\w@]")  # A line that starts a statement.


def generate(path: str, source: str, was: str = "", had: Sequence[Mutant] = ()) -> list[Mutant]:
    """Each different mutant that is still Python, in the order of the text.

    It is quicker if told what the file was before an edit, and what mutants it had.
    """
    if error := _first_error(source):
        line = error.lineno or source.partition("\0")[0].count("\n") + 1  # A null byte has none.
        ours = "{}.{}".format(*sys.version_info)
        raise UsageError(
            f"{path}, line {line}: syntax error: {error.msg}. Mend that first. If the "
            f"file is right for a Python newer than {ours}, install kata-dojo on that Python."
        )
    known = {block.text: block.lifted(had) for block in blocks(was)}

    def mutants_in(text: str) -> Iterable[Mutant]:
        return known[text] if text in known else File(path, text).mutants()

    try:
        spared = File(path, source).spared_lines() if "no mutate" in source else set()
        found = [each for block in blocks(source) for each in block.placed(mutants_in(block.text))]
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError) as error:
        reason = str(error).partition("\n")[0]
        raise UsageError(f"mutmut cannot read {path}: {reason} Name it in do_not_mutate.") from None
    except PragmaParseError as error:
        raise UsageError(f"{' '.join(str(error).split())}. Mend the pragmas.") from None
    in_order = named(sorted(found, key=lambda each: each.start), {path: source})
    return [by_pragma(each, source, spared) for each in in_order]


class File:
    """Mutants are spliced into the text: libcst takes far longer to replace a node in a module."""

    def __init__(self, path: str, source: str) -> None:
        self.path, self.source = path, source
        self.wrapper = MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True)
        self.places = self.wrapper.resolve(PositionProvider)
        self.lines, self.known_lines = source.split("\n"), in_known_syntax(source).split("\n")
        self.line_starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def spared_lines(self) -> set[int]:
        """The lines that a `# pragma: no mutate` covers."""
        self.wrapper.visit(pragmas := PragmaVisitor(self.path))
        return pragmas.no_mutate_lines | pragmas.ignore_node_lines

    def mutants(self) -> Iterator[Mutant]:
        seen, marked = set(), dict[cst.CSTNode, Noise]()
        for site in sites(self.wrapper.module, marked):
            for name, operator in operators_for(type(site.node)):
                for old, new in operator(site.node):
                    mutant = self.mutant(site, name, old, new)
                    edit = _narrowed(mutant)
                    if mutant.new != mutant.old and edit not in seen and self.fits(site, mutant):
                        seen.add(edit)
                        yield mutant._replace(noise=site.noise or noise_of(old, new, marked) or "")

    def mutant(self, site: Site, operator: str, old: cst.CSTNode, new: cst.CSTNode | str) -> Mutant:
        """A node's place leaves out the brackets and spaces around it, which its code has."""
        place = self.places[old]
        start = self.offset(place.start)
        text = self.source[start : self.offset(place.end)]
        if not isinstance(new, str):
            before, _, after = self.code(site, old).partition(text)
            new = self.code(site, new).removeprefix(before).removesuffix(after)
        where = place.start.line, place.start.column + 1, start
        owner = site.owner or MODULE_LEVEL
        return Mutant(self.path, owner, operator, *where, text, LEFTOVER_COMMA.sub("", new))

    def code(self, site: Site, node: cst.CSTNode) -> str:
        """The node's code, with its later lines indented as they are at the site."""
        first = self.places[site.statement].start
        if indent := self.source[self.line_starts[first.line - 1] : self.offset(first)]:
            node = cst.IndentedBlock([node], indent=indent)  # type: ignore[list-item]
        return self.wrapper.module.code_for_node(node)

    def fits(self, site: Site, mutant: Mutant) -> bool:
        """Is the module-level statement around the mutant, decorators and all, still Python?"""
        first = next(iter(getattr(site.top, "decorators", ())), site.top)
        start, end = self.places[first].start.line - 1, self.places[site.top].end.line
        own = slice(mutant.line - 1, mutant.end[0])
        # Newer syntax is slow to rewrite, so that is done again only if the mutant is in it.
        lines = self.known_lines if self.known_lines[own] == self.lines[own] else self.lines
        mistake = mutant.context({self.path: self.source})[1]
        code = [*lines[start : own.start], mistake, *lines[own.stop : end], ""]
        return not _syntax_error("\n".join(code))

    def offset(self, position: CodePosition) -> int:
        return self.line_starts[position.line - 1] + position.column


def _narrowed(mutant: Mutant) -> tuple[int, int, str]:
    """The same for two mutants that make the same change from different nodes."""
    head, tail = shared_ends(mutant.old, mutant.new)
    return mutant.start + head, mutant.stop - tail, mutant.new[head : len(mutant.new) - tail]


def _first_error(source: str) -> SyntaxError | None:
    """This Python stops at the first newer syntax, but the mistake may lie further down."""
    if not (error := _syntax_error(source)):
        return None
    lines = source.split("\n")
    later = (
        at for at in range(error.lineno or len(lines), len(lines)) if TOP_LEVEL.match(lines[at])
    )
    if (at := next(later, None)) and not _syntax_error("\n".join(lines[:at])):
        return _first_error("\n" * at + "\n".join(lines[at:])) or error
    return error


def _syntax_error(code: str) -> SyntaxError | None:
    return _compile_error(code) and _compile_error(in_known_syntax(code))


def _compile_error(code: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(code, "mutant", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except ValueError as error:  # Before 3.11.4, that is how Python refuses a null byte.
        return SyntaxError(str(error))
    return None


class Block(NamedTuple):
    """A module-level statement with the comments above it, or several that share a line."""

    text: str
    lines_above: int
    start: int

    def placed(self, mutants: Iterable[Mutant]) -> list[Mutant]:
        """Mutants of its text, as mutants of the file."""
        return [_moved(each, self.lines_above, self.start) for each in mutants]

    def lifted(self, mutants: Iterable[Mutant]) -> list[Mutant]:
        """Those of the file's mutants that lie in it, as mutants of its text."""
        own = (each for each in mutants if 0 <= each.start - self.start < len(self.text))
        return [_moved(each, -self.lines_above, -self.start) for each in own]


def blocks(source: str) -> list[Block]:
    r"""
    >>> [block.text for block in blocks("a = 1\n# Two.\nb = 2; c = 3\n")]
    ['a = 1\n', '# Two.\nb = 2; c = 3\n']
    """
    lines = source.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    ends = ((one.end_lineno or 0, other.lineno) for one, other in pairwise(statements(source)))
    cuts = [end for end, following in ends if end < following and lines[end - 1][-1] != "\\"]
    return [
        Block(source[starts[first] : starts[stop]], first, starts[first])
        for first, stop in pairwise([0, *cuts, len(lines)])
    ]


def _moved(mutant: Mutant, lines: int, characters: int) -> Mutant:
    """Its excuse depended on where it was."""
    return mutant._replace(line=mutant.line + lines, start=mutant.start + characters, excuse="")
