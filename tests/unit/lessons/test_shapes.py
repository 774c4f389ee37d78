"""Each check of the syntax, on many designs."""

import pytest

from kata.dojo.lessons.behaviour import CALLS
from kata.dojo.lessons.checking import IDIOMS, SMELLS, check_shapes
from kata.dojo.steps.aims import CHECKS
from tests.aims import CODE, aiming, lines

LOOP = "def g(xs):\n for x in xs: print(x)"


def checked(check, source, **others):
    tree = {CODE: source, **{f"kata/demo/{name}.py": text for name, text in others.items()}}
    [result] = check_shapes([aiming(check)], tree)
    return result


def test_every_check_that_a_step_may_state_is_decided():
    assert {*SMELLS, *IDIOMS, *CALLS, "pure", "kills"} == set(CHECKS)


def test_aims_that_need_a_run_are_left_out():
    assert len(check_shapes([aiming("pure(f)", "no_loop(f)")], {CODE: "f = 1"})) == 1


@pytest.mark.parametrize(
    "source",
    [
        "from kata.demo.a import g as f",
        "from .a import g\nf = g",
        "from .a import *\ndef f(xs): return g(xs)",
        "from . import a\ndef f(xs): return a.g(xs)",
        "import kata.demo.a\ndef f(xs): return kata.demo.a.g(xs)",
        "import kata.demo.a as b\nf = lambda xs: b.g(xs)",
        "def f(xs):\n from kata.demo.a import g\n return g(xs)",
        "from .a import g\nTABLE = {}\nTABLE[1] = g\ndef f(xs): return TABLE[1](xs)",
        "from .a import g\ndef f(xs, how=g): return how(xs)",
        "from .a import g\nclass C:\n def m(self): g([])\ndef f(): return C().m()",
    ],
)
def test_a_name_is_followed_into_other_files(source):
    assert checked("no_loop(f)", source, a=LOOP).places == [("kata/demo/a.py", 2)]


def test_a_name_wins_over_a_module_of_that_name():
    assert checked("no_loop(g)", "from .g import g", g=LOOP).places == [("kata/demo/g.py", 2)]


@pytest.mark.parametrize(
    "function",
    ["def f(xs): return xs", "def f(g): return g()", "def f(xs): return [g for g in xs]"],
)
def test_code_that_the_name_does_not_reach_is_free(function):
    assert checked("no_loop(f)", f"{LOOP}\n{function}").met
    assert not checked("no_loop()", f"{LOOP}\n{function}").met


@pytest.mark.parametrize(
    ("source", "other"),
    [
        ("", ""),
        ("def f(:", ""),
        ("from .a import g\nf = g", "def g(:"),
        ("from .a import f", "from . import f"),
    ],
)
def test_code_that_is_missing_or_broken_meets_no_aim(source, other):
    assert not checked("no_loop(f)", source, a=other).met


@pytest.mark.parametrize(
    ("check", "body", "at_fault"),
    [
        ("no_loop(f)", "return [x for x in xs]", []),
        ("no_loop(f)", "return map(str, xs)", []),
        ("no_loop(f)", "return xs and f(xs[1:])", []),
        ("no_loop(f)", "while xs:\n  for x in xs: pass", [2, 3]),
        ("no_rebinding(f)", "a = 1\n b = a\n return [a for a in xs]", []),
        ("no_rebinding(f)", "if xs:\n  a = 1\n else:\n  a = 2\n return a", []),
        ("no_rebinding(f)", "if xs:\n  a = 1\n  return a\n a = 2\n return a", []),
        ("no_rebinding(f)", "try:\n  a = xs[0]\n except IndexError:\n  a = 0", []),
        ("no_rebinding(f)", "return xs.add(1)", []),
        ("no_rebinding(f)", "a = 1\n if xs:\n  a = 2", [4]),
        ("no_rebinding(f)", "xs = sorted(xs)", [2]),
        ("no_rebinding(f)", "a = 0\n for x in xs:\n  a = a + x", [4]),
        ("no_rebinding(f)", "a = 0\n return [a := a + x for x in xs]", [3]),
        ("no_rebinding(f)", "xs += [1]\n xs.append(1)\n xs[0] = 1\n xs.y = 1", [2, 3, 4, 5]),
        ("no_rebinding(f)", "global n\n return xs.pop()", [2, 3]),
        ("no_floats(f)", "return xs // 100", []),
        ("no_floats(f)", "a = 0.4\n return float(xs)", [2, 3]),
        ("max_lines(f, 2)", '"""Words."""\n\n # More.\n a = 1\n return a', []),
        ("max_lines(f, 2)", "a = 1\n b = 2\n return a", [1]),
        ("max_levels(f, 1)", "if xs: pass\n elif not xs: pass\n else: pass", []),
        ("max_levels(f, 1)", "if xs: pass\n else:\n  if xs: pass", [4]),
        ("max_levels(f, 1)", "for x in xs:\n  if x:\n   if x: pass", [3]),
        ("max_nested_ifs(f, 1)", "for x in xs:\n  if x:\n   if x: pass", [4]),
        ("max_branches(f, 1)", "return 1 if xs else 2", []),
        ("max_branches(f, 1)", "if xs: return 0\n return 1 if xs else 2", [1]),
        ("no_repeats(f)", "print(1)\n print(2)\n print(3)\n print(4)", []),
        ("no_repeats(f)", "a = g(xs)\n h(a)\n b = k(xs)\n h(b)", []),
        ("no_repeats(f)", "a = g(xs, 1)\n h(a)\n pass\n b = g(xs, 2)\n h(b)", [2, 5]),
    ],
)
def test_a_smell_is_found_at_its_lines(check, body, at_fault):
    result = checked(check, f"def f(xs):\n {body}")
    assert (result.met, lines(result)) == (not at_fault, at_fault)


REDUCE = "from functools import reduce\n"
COMPOSED = [
    "from toolz import compose_left as c\nf = c(a, b)",
    "import toolz\ndef f(x): return toolz.pipe(x, a, b)",
    "from toolz import *\ng = compose(b, a)\ndef f(x): return tuple(g(x))",
    REDUCE + "def f(x): return reduce(lambda v, s: s(v), [a, b], x)",
    REDUCE + "def ap(v, s): return s(v)\ndef f(x): return reduce(ap, [a, b], x)",
    "def then(g, h): return lambda x: h(g(x))\nf = then(a, b)",
    "def go(x, *ss):\n for s in ss: x = s(x)\n return x\ndef f(x): return go(x, a, b)",
    "def go(x, ss): return go(ss[0](x), ss[1:]) if ss else x\ndef f(x): return go(x, [a, b])",
]
NESTED = "def f(x): return c(b(a(x)))"
WITH = {
    "composition": COMPOSED,
    "pipeline": [*COMPOSED, "def f(x):\n y = a(x)\n z = b(y)\n return c(z)"],
    "fold": [
        REDUCE + "def f(xs): return reduce(add, xs)",
        "import itertools as it\ndef f(xs): return it.accumulate(xs)",
        "def f(xs, t=0): return f(xs[1:], t + xs[0]) if xs else t",
        "def f(xs, t=0):\n u = t + xs[0]\n return [u, *f(xs[1:], t=u)]",
    ],
    "partial_application": [
        "from functools import partial\nf = partial(g, 1)",
        "from toolz import curry\n@curry\ndef g(a, b): pass\nf = g(1)",
        "from toolz.curried import map\nf = map(str)",
        "def g(a): return lambda b: a + b\nf = g(1)",
        "def g(a):\n def h(b): return a + b\n return h\nf = g(1)",
        "f = lambda b: g(1, b)",
    ],
    "higher_order": ["def g(how, x): return how(x)\ndef f(x): return g(str, x)"],
    "stream": [
        "def f(xs): yield from xs",
        "def f(xs): return (x for x in xs)",
        "from toolz import iterate\ndef f(x): return iterate(g, x)",
    ],
    "cached": [
        "import functools\n@functools.lru_cache(9)\ndef f(x): pass",
        "SEEN = {}\ndef f(x):\n if x not in SEEN: SEEN[x] = g(x)\n return SEEN[x]",
    ],
}
WITHOUT = {
    "composition": [
        NESTED,
        "from toolz import compose\ng = compose(a, b)\ndef f(x):\n y = g(x)\n return y, x",
    ],
    "pipeline": [NESTED, "from toolz import pipe\n" + NESTED, "def pipe(x): pass\nf = pipe"],
    "fold": ["def f(xs, n): return xs[0] + f(xs[1:], n - 1)", REDUCE + "def f(reduce): reduce()"],
    "partial_application": [
        "def f(b): return g(1, b)",
        "def f(xs): return sorted(xs, key=lambda x: g(x))",
        "def f(a): return lambda b: b",
    ],
    "higher_order": ["def f(x): return g(x)"],
    "stream": ["def f(xs): return [x for x in xs]", "def f(xs): return xs.count(1)"],
    "cached": ["def f(x):\n seen = {}\n seen[x] = 1"],
}


@pytest.mark.parametrize(("idiom", "source"), [(i, s) for i in WITH for s in WITH[i]])
def test_an_idiom_counts_however_it_is_written(idiom, source):
    assert checked(f"{idiom}(f)", source).met


@pytest.mark.parametrize(("idiom", "source"), [(i, s) for i in WITHOUT for s in WITHOUT[i]])
def test_a_missing_idiom_points_at_the_name(idiom, source):
    result = checked(f"{idiom}(f)", source)
    assert not result.met
    assert source.split("\n")[result.places[0].line - 1].startswith(("def f", "f ="))
