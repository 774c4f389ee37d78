"""Stock mutmut's mutants, set beside ours."""

import re
from contextlib import chdir
from importlib import import_module

from kata.dojo.shell.mutation import mutants_of

MOVED = "mutmut's internals have moved: mend kata/dojo/mutation, or keep the pin as it was"


def internal(module, name):
    try:
        return getattr(import_module(f"mutmut.{module}"), name)
    except (ImportError, AttributeError) as error:
        raise AssertionError(MOVED) from error


def stock_and_ours(target, folder):
    """Each function as stock mutmut mutates it, and our mutant that has just that code, if any."""
    ours = {_bare(mutant.text(target.tree)): mutant for mutant in mutants_of(target)}
    with chdir(folder):  # It reads its settings there.
        internal("configuration", "reset_config")()
        stock = [code for file in target.sources.items() for code in _mutated_functions(*file)]
    return {code: next((ours[text] for text in ours if code in text), None) for code in stock}


def _mutated_functions(path, source):
    import libcst as cst

    for mutation in internal("mutation.file_mutation", "create_mutations")(path, source)[1]:
        if isinstance(function := mutation.contained_by_top_level_function, cst.FunctionDef):
            mutated = function.deep_replace(mutation.original_node, mutation.mutated_node)
            yield _bare(cst.Module([mutated]).code)


def _bare(code):
    return re.sub(r"\s+|,\s*(?=\))", "", code)
