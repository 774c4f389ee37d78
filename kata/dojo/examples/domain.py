"""A kata may say which inputs it has an opinion on. Its `domain.py` is optional.

That file has a predicate for each function that it limits, of the same name and parameters. For a
function that returns a function, the predicate may return a predicate.
"""

from kata.dojo.core.tree import Tree

FENCE = """

from . import _domain


def _fenced(function, is_fair):
    def fenced(*arguments, **keywords):
        if not (verdict := is_fair(*arguments, **keywords)):
            raise NotImplementedError("the kata leaves this open")
        answer = function(*arguments, **keywords)
        return _fenced(answer, verdict) if callable(verdict) else answer

    return fenced


for _name, _is_fair in vars(_domain).items():
    if getattr(_is_fair, "__module__", "") == _domain.__name__ and _name in globals():
        globals()[_name] = _fenced(globals()[_name], _is_fair)
"""


def fenced(tree: Tree, package: str, domain: str) -> Tree:
    """The tree with a package whose functions have no answer outside the domain."""
    front = f"{package}__init__.py"
    fence = {front: tree.get(front, "") + FENCE, f"{package}_domain.py": domain}
    return {**tree, **fence} if domain else tree
