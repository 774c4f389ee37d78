"""What an aim may ask for. Each idiom counts whether it is a library's or is written by hand."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

from toolz import concat

from kata.dojo.core.parsing import parameters
from kata.dojo.lessons.reach import (
    Definition,
    DefOrLambda,
    Reach,
    body_of,
    bound_in,
    free_names,
    in_scope,
    locals_of,
)

# What the standard library, toolz and their like call these idioms.
PIPES = {"pipe", "thread_first", "thread_last", "flow", "compose", "compose_left", "rcompose"}
FOLDS = {"reduce", "accumulate", "reduceby", "reductions"}
PARTIALS = {"partial", "partialmethod", "rpartial", "curry", "curried"}
STREAMS = {"iterate", "count", "cycle", "islice", "take", "takewhile", "accumulate"}
CACHES = {"cache", "lru_cache", "cached_property", "memoize"}


def has_pipeline(code: Reach) -> bool:
    return _has(code, PIPES, _names_its_stages) or any(_threads(code, d) for d in code.uses)


def has_fold(code: Reach) -> bool:
    return _has(code, FOLDS, _recurs_with_an_accumulator)


def has_partial_application(code: Reach) -> bool:
    return _has(code, PARTIALS, _returns_a_closure, _fixes_an_argument)


def has_higher_order_function(code: Reach) -> bool:
    return _has(code, set(), _calls_a_parameter)


def has_stream(code: Reach) -> bool:
    return _has(code, STREAMS, _is_a_generator)


def has_cache(code: Reach) -> bool:
    return _has(code, CACHES, _remembers)


def is_composition(code: Reach) -> bool:
    """The name itself is made of stages. It is not enough that something which it calls is."""
    return any(
        _borrows(code, each, PIPES)
        or _threads(code, each)
        or any(_is_a_combinator(code, helper) for helper in _helpers(code, each))
        for each in _with_delegates(code, code.roots)
    )


def _has(code: Reach, borrowed: set[str], *by_hand: Callable[[DefOrLambda], bool]) -> bool:
    return any(
        _borrows(code, each, borrowed) or any(_writes(each, idiom) for idiom in by_hand)
        for each in code.uses
    )


def _borrows(code: Reach, definition: Definition, names: set[str]) -> bool:
    libraries = (used for used in code.uses[definition] if isinstance(used, str))
    return any(names.intersection(used.split(".")) for used in libraries)


@lru_cache(maxsize=1024)
def _writes(definition: Definition, idiom: Callable[[DefOrLambda], bool]) -> bool:
    return any(map(idiom, definition.functions))


def _helpers(code: Reach, definition: Definition) -> list[Definition]:
    return [used for used in code.uses[definition] if isinstance(used, Definition)]


# Pipelines and compositions


def _threads(code: Reach, definition: Definition) -> bool:
    """It takes a value through functions that it is handed, or that it has in a list."""
    folds_stages = _borrows(code, definition, FOLDS) and any(
        _writes(each, _applies_a_stage) for each in [definition, *_helpers(code, definition)]
    )
    return folds_stages or _writes(definition, _calls_stages_in_turn)


def _is_a_combinator(code: Reach, definition: Definition) -> bool:
    takes_many = any(function.args.vararg for function in definition.functions)
    chains = _borrows(code, definition, PIPES | FOLDS)
    return (takes_many and chains) or _writes(definition, _calls_stages_in_turn)


def _with_delegates(code: Reach, definitions: Sequence[Definition]) -> list[Definition]:
    """These, and the helper of any that has one helper and only hands its work to that."""
    found = list(definitions)
    for definition in found:
        helpers = [each for each in _helpers(code, definition) if _is_called(each, definition)]
        if len(helpers) == 1 and helpers[0] not in found and _is_one_expression(definition):
            found.append(helpers[0])
    return found


def _is_called(helper: Definition, definition: Definition) -> bool:
    """It is used by the body, and is no mere type in the signature."""
    body = (
        body_of(definition.node) if isinstance(definition.node, DefOrLambda) else [definition.node]
    )
    used = {part for node in body for name in free_names(node) for part in name}
    return not used.isdisjoint(bound_in([helper.node]))


def _is_one_expression(definition: Definition) -> bool:
    return not isinstance(definition.node, DefOrLambda) or len(body_of(definition.node)) == 1


def _applies_a_stage(function: DefOrLambda) -> bool:
    """As `lambda value, stage: stage(value)` does."""
    names = parameters(function)
    calls = (call for call in _calls(function) if len(call.args) == 1)
    return any([_name(call.args[0]), _name(call.func)] == names for call in calls)


def _calls_stages_in_turn(function: DefOrLambda) -> bool:
    """As in `g(f(x))`, in a loop with `x = stage(x)`, or by recursion on the rest of the stages."""
    own = locals_of(function)
    for node in _nodes(function):
        match node:
            case ast.Call(ast.Name(outer), [ast.Call(inner, [_]), *_]):
                stage = _name(inner.value if isinstance(inner, ast.Subscript) else inner)
                if stage in own and (outer in own or outer == getattr(function, "name", "")):
                    return True
            case ast.For(ast.Name(stage)) if any(_feeds(stage, n) for n in ast.walk(node)):
                return True
    return False


def _feeds(stage: str, node: ast.AST) -> bool:
    match node:
        case ast.Assign([ast.Name(result)], ast.Call(ast.Name(called), [ast.Name(given)])):
            return called == stage and result == given
    return False


def _names_its_stages(function: DefOrLambda) -> bool:
    """Three calls or more, a line each, and each is given only what the one before gave."""
    body, inputs = body_of(function), parameters(function)
    for node in body:
        match node:
            case ast.Assign([ast.Name(made)], ast.Call(_, [ast.Name(given)])) if given in inputs:
                inputs = [made]
            case ast.Return(ast.Call(_, [ast.Name(given)])) if given in inputs:
                return len(body) >= 3
            case ast.Return(ast.Name(given)) if given in inputs:
                return len(body) > 3
            case _:
                break
    return False


# The other idioms


def _recurs_with_an_accumulator(function: DefOrLambda) -> bool:
    """It calls itself, and one argument is made of its own last value and another parameter."""
    names = parameters(function)
    for call in _calls(function):
        if _name(call.func) == getattr(function, "name", None):
            given = [
                *zip(names, call.args, strict=False),
                *((k.arg, k.value) for k in call.keywords),
            ]
            sources = ((name, _sources(value, function) & set(names)) for name, value in given)
            if any(name in made_of and len(made_of) > 1 for name, made_of in sources):
                return True
    return False


def _sources(value: ast.expr, function: DefOrLambda) -> set[str]:
    """The names that a value is made of, also by way of the function's variables."""
    names = _read_in([value])
    for node in reversed(list(in_scope(body_of(function)))):
        if isinstance(node, ast.Assign) and not names.isdisjoint(bound_in(node.targets)):
            names |= _read_in([node.value])
    return names


def _returns_a_closure(function: DefOrLambda) -> bool:
    inner = [each for each in in_scope(body_of(function)) if isinstance(each, DefOrLambda)]
    closures = [each for each in inner if not _read_in([each]).isdisjoint(parameters(function))]
    return any(
        result is closure or _name(result) == getattr(closure, "name", None)
        for result in _results(function)
        for closure in closures
    )


def _fixes_an_argument(function: DefOrLambda) -> bool:
    """As `lambda frame: cleared_in(1, frame)` does."""
    match function:
        case ast.Lambda(body=ast.Call(ast.Name(), given, keywords)):
            passed = [_name(each) for each in [*given, *(keyword.value for keyword in keywords)]]
            return set() < set(parameters(function)) < set(passed)
    return False


def _calls_a_parameter(function: DefOrLambda) -> bool:
    names = set(parameters(function)) - {"cls"}
    return any(_name(call.func) in names for call in _calls(function))


def _is_a_generator(function: DefOrLambda) -> bool:
    yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in _nodes(function))
    return yields or any(isinstance(result, ast.GeneratorExp) for result in _results(function))


def _remembers(function: DefOrLambda) -> bool:
    """It stores something in a table that outlives the call."""
    own = locals_of(function)
    for node in in_scope(body_of(function)):
        match node:
            case ast.Subscript(ast.Name(table), ctx=ast.Store()) if table not in own:
                return True
            case ast.Attribute(ast.Name(table), "setdefault") if table not in own:
                return True
    return False


def _nodes(function: DefOrLambda) -> Iterable[ast.AST]:
    return concat(map(ast.walk, body_of(function)))


def _calls(function: DefOrLambda) -> Iterator[ast.Call]:
    return (node for node in _nodes(function) if isinstance(node, ast.Call))


def _results(function: DefOrLambda) -> list[ast.expr]:
    if isinstance(function, ast.Lambda):
        return [function.body]
    return [n.value for n in in_scope(function.body) if isinstance(n, ast.Return) and n.value]


def _read_in(nodes: Sequence[ast.AST]) -> set[str]:
    return {name[0] for node in nodes for name in free_names(node)}


def _name(node: ast.AST) -> str:
    return node.id if isinstance(node, ast.Name) else ""
