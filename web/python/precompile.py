"""Run in Pyodide when the site is built: add bytecode to the packages in /packages.

Only the modules that a failing test needs are compiled. The rest would be downloaded for nothing.
"""

import importlib
import py_compile
import sys
from pathlib import Path

PACKAGES = Path("/packages")

sys.path.extend(map(str, PACKAGES.iterdir()))
for name in ("kata.dojo.practice.session", "tomlkit", "hypothesis.strategies"):
    importlib.import_module(name)

Path("test_red.py").write_text("def test_red():\n    assert [1] == [2]\n")
importlib.import_module("pytest").main(["--capture=sys", "-p", "no:faulthandler", "test_red.py"])

for module in list(sys.modules.values()):
    file = getattr(module, "__file__", None)
    if file and Path(file).is_relative_to(PACKAGES):
        # A file's date is lost in a zip, so the bytecode must not be checked against it.
        unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
        py_compile.compile(file, doraise=True, invalidation_mode=unchecked)
