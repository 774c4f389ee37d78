"""The questions that are worth asking of every seed, before any is left to chance."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, product
from typing import Any

from toolz import concat, unique

from kata.dojo.examples.breeding import Family
from kata.dojo.examples.kin import Kin
from kata.dojo.examples.parts import is_atom, joined, parts, pieces, with_item
from kata.dojo.examples.questions import HOLE, Form, Looks, Question, Slot
from kata.dojo.examples.varying import renamed

KINDS = range(3, 13)
LINK = re.compile(rf"(\w+\({HOLE}\)) == (\w+\({HOLE}\))")


def echoes(seeds: Sequence[Question], kins: Mapping[Slot, Kin]) -> Iterator[Question]:
    return chain(_transposed(seeds, kins), _transplanted(seeds, kins), _spoilt(seeds))


def _transposed(seeds: Iterable[Question], kins: Mapping[Slot, Kin]) -> Iterator[Question]:
    """Each seed, moved along its alphabets."""
    for seed in unique(seeds, key=lambda each: (each.form, "".join(sorted(each.text)))):
        pairs = zip(seed.inputs, seed.form.slots, strict=True)
        for old in unique(each for value, slot in pairs for each in _alphabets(value, kins[slot])):
            for shift in range(1, len(old)):
                renaming = dict(zip(old, [*old[shift:], *old[:shift]], strict=True))
                yield seed._replace(inputs=[renamed(value, renaming) for value in seed.inputs])


def in_every_key(heard: Mapping[Form, Family], kins: Mapping[Slot, Kin]) -> Iterator[Question]:
    """Where a form sorts its input into a few kinds: one of each, along two alphabets at once."""
    sorting = (heard[form] for form in heard if len(form.slots) == 1 and len(heard[form]) in KINDS)
    samples = sorted(
        (group[0] for group in concat(sorting)), key=lambda each: len(repr(each.inputs))
    )
    return (twice for each in samples for twice in _transposed(_transposed([each], kins), kins))


def _transplanted(seeds: Sequence[Question], kins: Mapping[Slot, Kin]) -> Iterator[Question]:
    """Each lone input, replaced by all that are like it."""
    for form in unique(seed.form for seed in seeds):
        if len(form.slots) == 1 and form.looks is not Looks.FOR_A_REFUSAL:
            yield from (Question(form, [value]) for value in kins[form.slots[0]].lookalikes)


def _spoilt(seeds: Sequence[Question]) -> Iterator[Question]:
    """What was refused in one input, or a part twice, at each place of some sound inputs."""
    sound = [seed for seed in seeds if seed.form.looks is not Looks.FOR_A_REFUSAL]
    known = {repr(piece) for seed in sound for piece in pieces(seed.inputs)}
    for form, inputs, _ in seeds:
        if form.looks is Looks.FOR_A_REFUSAL and len(inputs) == 1 and (bad := parts(inputs[0])):
            culprits = [item for item in bad.items if repr(item) not in known][:2]
            hosts = (parts(seed.inputs[0]) for seed in sound if seed.form.slots[:1] == form.slots)
            for items, join in islice(unique(filter(None, hosts), key=lambda h: len(h.items)), 4):
                for culprit, at in product([*culprits, *items[:1]], range(len(items))):
                    yield Question(form, [joined(join, with_item(items, at, culprit), inputs[0])])


def _alphabets(value: Any, kin: Kin) -> Iterator[Sequence[str]]:
    """For each of its first few pieces, the alphabet that fits it most closely."""
    yield from sorted(kin.alphabets, key=len)[:1]
    if not is_atom(value) and (cut := parts(value)):
        for at, item in enumerate(cut.items[:2]):
            yield from _alphabets(item, kin.within((at, len(cut.items))))


def orderings(seeds: Sequence[Question]) -> Iterator[Question]:
    """If tests say `best(a) == hand(b)`, and put hands in order, then bests have an order too."""
    templates = {seed.form.template for seed in seeds}
    for form, inputs, _ in seeds:
        if form.looks is Looks.FOR_A_LINK and (link := LINK.fullmatch(form.template)):
            one, other = link.groups()
            if templates & {f"{other} < {other}", f"{other} > {other}"}:
                slots, template = form.slots[:1] * 2, f"{one} > {one}"
                order = form._replace(template=template, looks=Looks.AT_ITS_TRUTH, slots=slots)
                yield Question(order, [inputs[0], inputs[0]])
