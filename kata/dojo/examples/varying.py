"""From the inputs of a question to others that are nearly the same."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

from kata.dojo.examples.kin import Kin
from kata.dojo.examples.parts import is_a_number, is_atom, joined, parts, with_item
from kata.dojo.examples.questions import Name

Inputs = list[Any]

PIECES = (str, int, Name)


def varied(inputs: Sequence[Any], kins: Sequence[Kin], dice: Random) -> Inputs:
    """After one change or a few. Ties and near ties hide mistakes, so sides are copied often."""
    result = list(inputs)
    if dice.random() < 0.25:
        at = dice.randrange(len(result))
        result[at] = dice.choice(kins[at].lookalikes)
    if len(result) > 1 and dice.random() < 0.4:
        result = _mirrored(result, kins, dice)
    for _ in range(dice.choice((1, 1, 1, 2, 2, 3))):
        at = dice.randrange(len(result))
        if dice.random() < 0.4:
            renaming = _renaming(result[at], kins[at], dice)
            result = [renamed(each, renaming) for each in result]
        else:
            result[at] = changed(result[at], kins[at], dice)
    return result


def _mirrored(inputs: Inputs, kins: Sequence[Kin], dice: Random) -> Inputs:
    """One input becomes a copy of another, or as much of one as it has room for."""
    one = dice.randrange(len(inputs))
    alike = [at for at, each in enumerate(inputs) if at != one and type(each) is type(inputs[one])]
    other = dice.choice([at for at in alike if kins[at] is kins[one]] or alike or [one])
    copy, room = parts(inputs[other]), parts(inputs[one])
    if copy and room and len(copy.items) > len(room.items) and kins[one] is not kins[other]:
        kept = sorted(dice.sample(range(len(copy.items)), len(room.items)))
        return with_item(inputs, one, copy.join([copy.items[at] for at in kept]))
    return with_item(inputs, one, inputs[other])


def _renaming(value: Any, kin: Kin, dice: Random) -> dict[Any, Any]:
    """Two pieces trade places, or all move along their alphabet. Patterns survive either."""
    while not is_atom(value) and (cut := parts(value)) and cut.items:
        at = dice.randrange(len(cut.items))
        value, kin = cut.items[at], kin.within((at, len(cut.items)))
        if dice.random() < (0.9 if kin.alphabets else 0.15):
            break
    old = dice.choice(kin.alphabets or [kin.distinct])
    if (is_atom(value) or kin.alphabets) and old and dice.random() < 0.7:
        shift = dice.randrange(len(old))
        new = dice.choice(([*old[shift:], *old[:shift]], dice.sample(old, len(old))))
    else:
        new = (old := [value, changed(value, kin, dice)])[::-1]
    return {each: other for each, other in zip(old, new, strict=True) if type(each) in PIECES}


def renamed(value: Any, renaming: dict[Any, Any]) -> Any:
    if type(value) in PIECES and value in renaming:
        return renaming[value]
    if is_atom(value) or not (cut := parts(value)):
        return value
    return joined(cut.join, [renamed(item, renaming) for item in cut.items], value)


def changed(value: Any, kin: Kin, dice: Random) -> Any:
    """One change, at any depth."""
    if isinstance(value, bool):
        return not value
    if is_a_number(value) and dice.random() < 0.8:
        return _nudged(value, kin, dice)
    cut = parts(value)
    whole = 0.85 if kin.alphabets else 0.4 if kin.is_a_part else 0.1  # A known word stays a word.
    if not cut or (kin.is_a_part and is_atom(value)) or dice.random() < whole:
        return dice.choice(kin.lookalikes or [value])
    items = list(cut.items)
    if items and dice.random() < (0.95 if len(kin.lengths) == 1 and kin.is_a_part else 0.65):
        at = dice.randrange(len(items))
        places = [(at, len(items))] * 3 + [(at, 0), (at - len(items), 0), None]
        place = places[0] if isinstance(value, tuple) else dice.choice(places)
        items[at] = changed(items[at], kin.within(place), dice)
    else:
        items = _rearranged(items, kin, dice)
    return joined(cut.join, items, value)


def _nudged(number: float, kin: Kin, dice: Random) -> float:
    peer = dice.choice(kin.numbers or [number])
    constant = dice.choice(kin.stock.numbers or [peer])
    anywhere = dice.randint(int(min(number, peer)), int(max(number, peer)))
    near = [number + 1, number - 1, peer, peer, anywhere, number + peer, number * 2, number // 2]
    far = dice.randint(*map(int, kin.bounds))
    return dice.choice([*near, far, constant, constant + dice.choice((-1, 1, number))])


def _rearranged(items: Inputs, kin: Kin, dice: Random) -> Inputs:
    start = dice.randint(0, len(items))
    stop = start + dice.choice((1, 1, 2, 3))
    donor = parts(dice.choice(kin.lookalikes or [items]))
    gift = list(donor.items) if donor else items
    moves: list[Callable[[], Inputs]] = [
        lambda: dice.sample(items, len(items)),
        lambda: items[start:] + items[:start],
        lambda: items[:start] + gift[start:],
        lambda: items[:start] + dice.sample(items, bool(items)) + items[start + 1 :],
        lambda: items[:start] + gift[start:stop] + items[stop:],
        lambda: items[:start] + items[stop:],
        lambda: items[:start],
        lambda: items[:stop] + items[start:],
        lambda: [*items[:start], dice.choice(kin.within().values or [0]), *items[start:]],
        lambda: [*items, dice.choice(kin.within().values or [0])],
    ]
    return dice.choice(moves[:5] if len(kin.lengths) == 1 and dice.random() < 0.7 else moves)()
