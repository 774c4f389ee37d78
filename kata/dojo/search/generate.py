"""New inputs from old ones: random, systematic, at boundaries, and smaller."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, cycle, islice, product
from random import Random
from typing import Any

from toolz import concat, unique

from kata.dojo.core.parsing import nodes, statements
from kata.dojo.search.candidates import HOLE, Candidate, CheckKind, Groups, Name, Slot, Template
from kata.dojo.search.corpus import Corpus, is_a_number, is_atom, joined, parts, pieces, with_item
from kata.dojo.search.source import bound, constants, used

# Random variation


Inputs = list[Any]

RENAMABLE = (str, int, Name)


def varied(inputs: Sequence[Any], corpora: Sequence[Corpus], rng: Random) -> Inputs:
    """The inputs after a few random changes. Bugs hide in ties, so one often copies another."""
    result = list(inputs)
    if rng.random() < 0.25:
        at = rng.randrange(len(result))
        result[at] = rng.choice(corpora[at].similar)
    if len(result) > 1 and rng.random() < 0.4:
        result = _mirrored(result, corpora, rng)
    for _ in range(rng.choice((1, 1, 1, 2, 2, 3))):
        at = rng.randrange(len(result))
        if rng.random() < 0.4:
            renaming = _renaming(result[at], corpora[at], rng)
            result = [renamed(each, renaming) for each in result]
        else:
            result[at] = changed(result[at], corpora[at], rng)
    return result


def _mirrored(inputs: Inputs, corpora: Sequence[Corpus], rng: Random) -> Inputs:
    """One input becomes a copy of another, cut down to its own length if need be."""
    one = rng.randrange(len(inputs))
    alike = [at for at, each in enumerate(inputs) if at != one and type(each) is type(inputs[one])]
    other = rng.choice([at for at in alike if corpora[at] is corpora[one]] or alike or [one])
    copy, target = parts(inputs[other]), parts(inputs[one])
    if (
        copy
        and target
        and len(copy.items) > len(target.items)
        and corpora[one] is not corpora[other]
    ):
        kept = sorted(rng.sample(range(len(copy.items)), len(target.items)))
        return with_item(inputs, one, copy.join([copy.items[at] for at in kept]))
    return with_item(inputs, one, inputs[other])


def _renaming(value: Any, corpus: Corpus, rng: Random) -> dict[Any, Any]:
    """Swap two pieces, or permute a whole alphabet. A pair of cards is still a pair after it."""
    while not is_atom(value) and (split := parts(value)) and split.items:
        at = rng.randrange(len(split.items))
        value, corpus = split.items[at], corpus.within((at, len(split.items)))
        if rng.random() < (0.9 if corpus.alphabets else 0.15):
            break
    old = rng.choice(corpus.alphabets or [corpus.distinct])
    if (is_atom(value) or corpus.alphabets) and old and rng.random() < 0.7:
        shift = rng.randrange(len(old))
        new = rng.choice(([*old[shift:], *old[:shift]], rng.sample(old, len(old))))
    else:
        old = [value, changed(value, corpus, rng)]
        new = old[::-1]
    return {each: other for each, other in zip(old, new, strict=True) if type(each) in RENAMABLE}


def renamed(value: Any, renaming: dict[Any, Any]) -> Any:
    if type(value) in RENAMABLE and value in renaming:
        return renaming[value]
    if is_atom(value) or not (split := parts(value)):
        return value
    return joined(split.join, [renamed(item, renaming) for item in split.items], value)


def changed(value: Any, corpus: Corpus, rng: Random) -> Any:
    """One change, at any depth."""
    if isinstance(value, bool):
        return not value
    if is_a_number(value) and rng.random() < 0.8:
        return _nudged(value, corpus, rng)
    split = parts(value)
    if (
        not split
        or (corpus.is_a_part and is_atom(value))
        or rng.random() < _chance_of_replacing(corpus)
    ):
        return rng.choice(corpus.similar or [value])
    items = list(split.items)
    if items and rng.random() < (0.95 if len(corpus.lengths) == 1 and corpus.is_a_part else 0.65):
        at = rng.randrange(len(items))
        places = [(at, len(items))] * 3 + [(at, 0), (at - len(items), 0), None]
        place = places[0] if isinstance(value, tuple) else rng.choice(places)
        items[at] = changed(items[at], corpus.within(place), rng)
    else:
        items = _rearranged(items, corpus, rng)
    return joined(split.join, items, value)


def _chance_of_replacing(corpus: Corpus) -> float:
    """A word from an alphabet is mostly replaced whole, so that it stays a known word."""
    if corpus.alphabets:
        return 0.85
    return 0.4 if corpus.is_a_part else 0.1


def _nudged(number: float, corpus: Corpus, rng: Random) -> float:
    """A number near this one, near another in the corpus, or near a constant of the code."""
    peer = rng.choice(corpus.numbers or [number])
    constant = rng.choice(corpus.dictionary.numbers or [peer])
    anywhere = rng.randint(int(min(number, peer)), int(max(number, peer)))
    near = [number + 1, number - 1, peer, peer, anywhere, number + peer, number * 2, number // 2]
    far = rng.randint(*map(int, corpus.bounds))
    return rng.choice([*near, far, constant, constant + rng.choice((-1, 1, number))])


def _rearranged(items: Inputs, corpus: Corpus, rng: Random) -> Inputs:
    """Reorder, replace, drop or add items. The first five ways mostly keep the length."""
    start = rng.randint(0, len(items))
    stop = start + rng.choice((1, 1, 2, 3))
    donor = parts(rng.choice(corpus.similar or [items]))
    spliced = list(donor.items) if donor else items
    ways: list[Callable[[], Inputs]] = [
        lambda: rng.sample(items, len(items)),
        lambda: items[start:] + items[:start],
        lambda: items[:start] + spliced[start:],
        lambda: items[:start] + rng.sample(items, min(len(items), 1)) + items[start + 1 :],
        lambda: items[:start] + spliced[start:stop] + items[stop:],
        lambda: items[:start] + items[stop:],
        lambda: items[:start],
        lambda: items[:stop] + items[start:],
        lambda: [*items[:start], rng.choice(corpus.within().values or [0]), *items[start:]],
        lambda: [*items, rng.choice(corpus.within().values or [0])],
    ]
    return rng.choice(ways[:5] if len(corpus.lengths) == 1 and rng.random() < 0.7 else ways)()


# Systematic variants of the seeds


FEW_CLASSES = range(3, 13)
TWO_CALLS = re.compile(rf"(\w+\({HOLE}\)) == (\w+\({HOLE}\))")


def systematic_variants(
    seeds: Sequence[Candidate], corpora: Mapping[Slot, Corpus]
) -> Iterator[Candidate]:
    """The variants that are worth trying for every seed, before any random one."""
    return chain(_shifted(seeds, corpora), _substituted(seeds, corpora), _corrupted(seeds))


def _shifted(seeds: Iterable[Candidate], corpora: Mapping[Slot, Corpus]) -> Iterator[Candidate]:
    """Each seed, with its inputs shifted along each of their alphabets."""
    for seed in unique(seeds, key=lambda each: (each.template, "".join(sorted(each.text)))):
        pairs = zip(seed.inputs, seed.template.slots, strict=True)
        for old in unique(
            each for value, slot in pairs for each in _alphabets(value, corpora[slot])
        ):
            for shift in range(1, len(old)):
                renaming = dict(zip(old, [*old[shift:], *old[:shift]], strict=True))
                yield seed._replace(inputs=[renamed(value, renaming) for value in seed.inputs])


def shifted_samples(
    evaluated: Mapping[Template, Groups], corpora: Mapping[Slot, Corpus]
) -> Iterator[Candidate]:
    """For a template that sorts inputs into a few classes: one of each, shifted twice."""
    classifiers = (
        evaluated[template]
        for template in evaluated
        if len(template.slots) == 1 and len(evaluated[template]) in FEW_CLASSES
    )
    samples = sorted(
        (group[0] for group in concat(classifiers)), key=lambda each: len(repr(each.inputs))
    )
    return (twice for each in samples for twice in _shifted(_shifted([each], corpora), corpora))


def _substituted(seeds: Sequence[Candidate], corpora: Mapping[Slot, Corpus]) -> Iterator[Candidate]:
    """Each template with one hole, with every value that is similar to its inputs."""
    for template in unique(seed.template for seed in seeds):
        if len(template.slots) == 1 and template.check is not CheckKind.EXCEPTION:
            yield from (
                Candidate(template, [value]) for value in corpora[template.slots[0]].similar
            )


def _corrupted(seeds: Sequence[Candidate]) -> Iterator[Candidate]:
    """Valid inputs with one part replaced: by a part of a rejected input, or by a duplicate."""
    valid = [seed for seed in seeds if seed.template.check is not CheckKind.EXCEPTION]
    known = {repr(piece) for seed in valid for piece in pieces(seed.inputs)}
    for template, inputs, _ in seeds:
        if template.check is CheckKind.EXCEPTION and len(inputs) == 1 and (bad := parts(inputs[0])):
            bad_parts = [item for item in bad.items if repr(item) not in known][:2]
            splits = (
                parts(seed.inputs[0]) for seed in valid if seed.template.slots[:1] == template.slots
            )
            for items, join in islice(unique(filter(None, splits), key=lambda h: len(h.items)), 4):
                for bad_part, at in product([*bad_parts, *items[:1]], range(len(items))):
                    yield Candidate(
                        template, [joined(join, with_item(items, at, bad_part), inputs[0])]
                    )


def _alphabets(value: Any, corpus: Corpus) -> Iterator[Sequence[str]]:
    """The shortest alphabet that fits the value, and likewise for its first two parts."""
    yield from sorted(corpus.alphabets, key=len)[:1]
    if not is_atom(value) and (split := parts(value)):
        for at, item in enumerate(split.items[:2]):
            yield from _alphabets(item, corpus.within((at, len(split.items))))


def orderings(seeds: Sequence[Candidate]) -> Iterator[Candidate]:
    """If the tests say `best(a) == hand(b)` and compare hands by `<`, compare bests too."""
    codes = {seed.template.code for seed in seeds}
    for template, inputs, _ in seeds:
        if template.check is CheckKind.RELATION and (calls := TWO_CALLS.fullmatch(template.code)):
            one, other = calls.groups()
            if codes & {f"{other} < {other}", f"{other} > {other}"}:
                slots, code = template.slots[:1] * 2, f"{one} > {one}"
                order = template._replace(code=code, check=CheckKind.TRUTH, slots=slots)
                yield Candidate(order, [inputs[0], inputs[0]])


# Boundary values, from the constants in the code


EDGE_VALUES: Sequence[Any] = (0, 1, -1, 2, 10, 100, 0.5, -1.5, "", *" aAX0é\n", None, True, [], [0])
REGEX = {  # Each sign of a regular expression, and a text that it matches.
    r"\[\^.+?\]|\\[wS]": "q",
    r"\\d": "1",
    r"\\s": " ",
    r"\[(\\?.).*?\]": r"\1",
    r"\(\?\w+\)|(?<=\()\?(P<\w+>|:)|(?<!\\)[$^*+?]|\\[bAZ]|\\": "",
}
ARITHMETIC: Mapping[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
MOST_PIECES = 8  # Taken from one text in the code.
LONGEST_RUN = 1100  # The greatest constant that is also tried as a length.
LONGEST_LITERAL = 6000  # In characters. Nobody would keep a test with a longer one.


def boundary_values(source: str, lines: range) -> list[Any]:
    """Values at and around the constants on these lines, and those that the lines name."""
    docstrings = {node.value for node in nodes(source) if isinstance(node, ast.Expr)}
    here = [n for n in nodes(source) if getattr(n, "lineno", 0) in lines and n not in docstrings]
    names = used(node for node in here if isinstance(node, ast.Name))
    assignments = (each for each in statements(source) if isinstance(each, ast.Assign))
    named = [
        n for each in assignments if names & {*bound(each)} for n in islice(ast.walk(each), 20)
    ]
    return list(unique(_around(constants([*here, *named])), key=repr))


def bounds_at(source: str, line: int, column: int) -> list[Any]:
    """If a comparison is at this place: its bounds, and the values on both sides of each.

    >>> bounds_at("MOST = 3 * 3\\nfare = 5 if 2 < age <= MOST else 7", 2, 16)
    [2, 1, 3, 9, 8, 10]
    """
    operands = (
        operand
        for node in nodes(source)
        if isinstance(node, ast.Compare)
        and (node.lineno, node.col_offset) <= (line, column)
        and (line, column) < (node.end_lineno or 0, node.end_col_offset or 0)
        for operand in (node.left, *node.comparators)
    )
    assignments = (each for each in nodes(source) if isinstance(each, ast.Assign | ast.AnnAssign))
    values = {name: each.value for each in assignments for name in bound(each)}
    return list(_around(_number(operand, values) for operand in operands))


def _number(node: ast.expr | None, values: Mapping[str, ast.expr | None]) -> Any:
    """The value of arithmetic on constants and on names for them. Otherwise None."""
    match node:
        case ast.Constant(int(number) | float(number)):
            return number
        case ast.Name(name) | ast.Attribute(attr=name) if name in values:
            return _number(values[name], {**values, name: None})
        case ast.UnaryOp(ast.USub(), operand):
            return _number(ast.BinOp(ast.Constant(0), ast.Sub(), operand), values)
        case ast.BinOp(left, sign, right) if type(sign) in ARITHMETIC:
            one, other = _number(left, values), _number(right, values)
            with suppress(TypeError, ArithmeticError):
                if not isinstance(sign, ast.Pow) or (abs(one) <= 16 and other <= LONGEST_RUN):
                    return ARITHMETIC[type(sign)](one, other)
    return None


def _around(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if type(value) in (int, float):
            yield from (value, value - 1, value + 1)
        elif isinstance(value, str | bytes):
            texts = (value, *_matches(value), *value.split(), *pieces(value))
            yield from [each for each in unique(texts) if len(repr(each)) < 60][:MOST_PIECES]


def _matches(pattern: str | bytes) -> Iterator[str]:
    r"""If this is a simple regular expression, some texts that it matches.

    >>> list(_matches(r"(?i)^(t)he(sis|ses)\d+$"))
    ['thesis1', 'theses1']
    """
    if isinstance(pattern, bytes):
        return
    for choice in (0, -1):
        text = pattern
        for sign, meaning in REGEX.items():
            text = re.sub(sign, meaning, text)
        while group := re.search(r"\(([^()]*)\)", text):
            text = text.replace(group[0], group[1].split("|")[choice])
        yield text.split("|")[choice]


def with_constant(inputs: Sequence[Any], constant: Any) -> Iterator[list[Any]]:
    """Every way of putting a constant into one of the inputs.

    >>> list(with_constant([["tea"]], 2))[:2]
    [[2], [['tea', 'tea']]]
    """
    for at, value in enumerate(inputs):
        yield from (with_item(inputs, at, each) for each in _with_constant(value, constant))


def _with_constant(value: Any, constant: Any) -> Iterator[Any]:
    """In place of the value, as its length, beside it, or in its first or last part."""
    yield constant
    if not (split := parts(value)):
        return
    items = list(split.items)
    if type(constant) is int and items and 0 <= constant <= LONGEST_RUN:
        runs = (
            joined(split.join, [*islice(cycle(each), constant)], value)
            for each in (items, items[-1:])
        )
        yield from (each for each in runs if len(repr(each)) <= LONGEST_LITERAL)
    if type(value) is type(constant) is str:
        middle = len(value) // 2
        yield from (constant + value, value + constant, value[:middle] + constant + value[middle:])
    elif not isinstance(value, str):
        yield from (
            joined(split.join, each, value) for each in ([*items, constant], [constant, *items])
        )
    if not items or is_atom(value):
        return
    for at in {0, len(items) - 1}:
        within = [constant] if is_atom(items[at]) else _with_constant(items[at], constant)
        yield from (joined(split.join, with_item(items, at, each), value) for each in within)


# Shrinking


def shrunk(inputs: Sequence[Any]) -> Iterator[list[Any]]:
    """All the inputs that are one step smaller.

    >>> list(shrunk(["ab", True]))
    [['', True], ['b', True], ['a', True]]
    """
    for at, value in enumerate(inputs):
        yield from (with_item(inputs, at, less) for less in smaller(value))


def smaller(value: Any) -> Iterator[Any]:
    """The largest steps come first."""
    if type(value) is int:
        halvings = (value - int(value / 2**step) for step in range(min(value.bit_length(), 20)))
        yield from halvings if value.bit_length() < 1000 else [0]
    elif split := parts(value):
        items = list(split.items)
        for size in _sizes(len(items)):
            starts = range(0, len(items), size) if size > 2 else range(len(items) - size + 1)
            yield from (split.join(items[:at] + items[at + size :]) for at in starts)
        if not (isinstance(value, str) and len(items) == len(value)):
            for rest in shrunk(items):
                with suppress(TypeError, ValueError):  # An item of a dict may no longer be a pair.
                    yield split.join(rest)


def _sizes(length: int) -> list[int]:
    """How many items to cut out at once: all, a half, a quarter, and so on, and two."""
    halves = (length >> step for step in range(length.bit_length()))
    return sorted({*halves, min(length, 2)} - {0}, reverse=True)
