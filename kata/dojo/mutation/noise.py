"""Code whose mutants are seldom worth reading. It is left alone, unless `--all` asks for it.

Few teams test the words of a log line, and a report that is full of such survivors goes unread.
"""

import re
from collections.abc import Iterator, Sequence

import libcst as cst
from libcst.helpers import get_full_name_for_node

from kata.dojo.mutation.mutant import Noise

Marks = Iterator[tuple[cst.CSTNode, Noise]]

LOG_CALL = re.compile(
    r"(.*[._])?(?i:log|logger|logging|get_?logger)(\.(bind|opt))?"
    r"\.(trace|debug|info|success|warn|warning|error|exception|critical|fatal|log)"
    r"|(.*\.)?(getLogger|get_logger)|logging\.basicConfig"
)
TELLS_OF_A_FAULT = re.compile(r"\w*(Error|Exception|Warning)|warn|error|fail")
MESSAGE_NAME = re.compile(r"(?i)(\w*_)?(msg|message|detail|reason)")
MAKES_A_MESSAGE = re.compile(r"_*(format|make|build|get)_(error|error_message|error_msg)")
TRANSLATORS = {"_", "gettext", "gettext_lazy", "ngettext", "dedent", "str", "repr"}
CACHES = {"cache", "lru_cache", "cached_property", "memoize"}
FOR_TYPE_CHECKERS = {
    *("overload", "override", "final", "no_type_check", "type_check_only", "dataclass_transform"),
    *("abstractmethod", "abstractproperty"),
}
METADATA = re.compile("__(version|version_info|author|email|license|copyright|credits|slots)__")
TYPE_NAME = re.compile(r"_?[A-Z]\w*[a-z]\w*")


def full_name(node: cst.CSTNode) -> str:
    return get_full_name_for_node(node) or ""


def last_name(node: cst.CSTNode) -> str:
    """The `pipe` of `toolz.pipe`."""
    return full_name(node).rpartition(".")[2]


def marks(node: cst.CSTNode, owner: str) -> Marks:
    """Which parts of this node are noise, with all that they hold. `owner` is what it lies in."""
    match node:
        case cst.Expr(value) | cst.Assign(value=value) if _is_logging(value):
            yield node, Noise.LOGGING
        case cst.If(body=body, orelse=None) if _only_logs(body):
            yield node, Noise.LOGGING
        case cst.Decorator(decorator) if last_name(decorator) in CACHES:
            yield node, Noise.CACHING
        case cst.Decorator(decorator) if last_name(decorator) in FOR_TYPE_CHECKERS:
            yield node, Noise.TYPES
        case cst.Assign([cst.AssignTarget(cst.Name(name))], value):
            if METADATA.fullmatch(name):
                yield node, Noise.METADATA
            elif TYPE_NAME.fullmatch(name) and _is_a_union(value):
                yield node, Noise.TYPES
        case cst.Assert(msg=cst.BaseExpression() as message):
            yield message, Noise.MESSAGES
        case cst.Raise(cst.Call(args=arguments)):
            yield from _messages(arguments)
        case cst.Call(function, [first, _]) if last_name(function) == "cast":
            yield first.value, Noise.TYPES
        case cst.Call(function, arguments) if _tells_of_a_fault(function, owner):
            yield from _messages(arguments)
        case cst.FunctionDef(decorators=marked) if any(map(_is_overload, marked)):
            yield node, Noise.TYPES
        case cst.FunctionDef(cst.Name(name), body=body) if MAKES_A_MESSAGE.fullmatch(name):
            yield from _text_in(body.body)
        case cst.IndentedBlock(body):
            yield from _messages_made_beforehand(body)


def noise_of(old: cst.CSTNode, new: object, marked: dict[cst.CSTNode, Noise]) -> Noise | None:
    """To drop an argument, or make it None, is a change to the call that touches only that."""
    if isinstance(old, cst.Call) and isinstance(new, cst.Call):
        kept = {argument.value for argument in new.args}
        lost = [argument.value for argument in old.args if argument.value not in kept]
        if len(lost) == 1:
            return marked.get(lost[0])
    return None


def _is_overload(decorator: cst.Decorator) -> bool:
    return last_name(decorator.decorator) == "overload"


def _is_logging(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Call) and bool(LOG_CALL.fullmatch(full_name(node.func)))


def _only_logs(suite: cst.BaseSuite) -> bool:
    return all(isinstance(each, cst.Expr) and _is_logging(each.value) for each in _flat(suite.body))


def _flat(body: Sequence[cst.CSTNode]) -> Iterator[cst.CSTNode]:
    for statement in body:
        yield from statement.body if isinstance(statement, cst.SimpleStatementLine) else [statement]


def _is_a_union(node: cst.CSTNode) -> bool:
    """Such as `hook | Callable[[State], bool]`. A union of sets or flags has no such part."""
    match node:
        case cst.BinaryOperation(left, cst.BitOr(), right):
            return _is_generic(left) or _is_generic(right) or _is_a_union(left)
    return False


def _is_generic(node: cst.CSTNode) -> bool:
    name = last_name(node)
    is_a_type = TYPE_NAME.fullmatch(name) or name in ("list", "dict", "tuple", "set", "type")
    return name == "None" or (isinstance(node, cst.Subscript) and bool(is_a_type))


def _tells_of_a_fault(function: cst.CSTNode, owner: str) -> bool:
    """It makes an exception or a warning, or passes an exception's message to its base class."""
    kind, _, method = owner.rpartition(".")
    is_base = last_name(function) == method == "__init__" and TELLS_OF_A_FAULT.fullmatch(kind)
    return bool(is_base or TELLS_OF_A_FAULT.fullmatch(last_name(function)))


def _messages(arguments: Sequence[cst.Arg]) -> Marks:
    """A code, a status or an object that goes with the message is no wording."""
    for argument in arguments:
        value, keyword = argument.value, argument.keyword and argument.keyword.value
        is_named_so = MESSAGE_NAME.fullmatch(keyword or last_name(value)) or keyword == "stacklevel"
        if is_named_so or (_is_text(value) and not keyword):
            yield value, Noise.MESSAGES


def _is_text(node: cst.CSTNode | None) -> bool:
    match node:
        case cst.BinaryOperation(left, _, right):
            return _is_text(left) or _is_text(right)
        case cst.IfExp(body=body):
            return _is_text(body)
        case cst.Call(cst.Attribute(receiver)) if _is_text(receiver):
            return True
        case cst.Call(function):
            return last_name(function) in TRANSLATORS or bool(
                MAKES_A_MESSAGE.fullmatch(last_name(function))
            )
    return isinstance(node, cst.BaseString)


def _messages_made_beforehand(body: Sequence[cst.CSTNode]) -> Marks:
    """As in `text = "..."`, and then `raise ValueError(text)`."""
    *before, last = None, *_flat(body)
    if not (isinstance(last, cst.Raise) and isinstance(last.exc, cst.Call)):
        return
    used = {name.value: name for each in last.exc.args for name in _names_in(each.value)}
    for statement in before:
        match statement:
            case cst.Assign([cst.AssignTarget(cst.Name(name))]) | cst.AugAssign(cst.Name(name)):
                if name in used and (_is_text(statement.value) or MESSAGE_NAME.fullmatch(name)):
                    yield from ((each, Noise.MESSAGES) for each in (statement, used[name]))


def _names_in(node: cst.CSTNode) -> Iterator[cst.Name]:
    """The node itself, or the arguments of a call that makes text."""
    if isinstance(node, cst.Name):
        yield node
    elif isinstance(node, cst.Call) and _is_text(node):
        yield from (name for each in node.args for name in _names_in(each.value))


def _text_in(body: Sequence[cst.CSTNode]) -> Marks:
    for statement in _flat(body):
        if isinstance(statement, cst.Assign | cst.Return) and _is_text(statement.value):
            yield statement, Noise.MESSAGES
