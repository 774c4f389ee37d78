"""Run in Pyodide when the site is built: compile the packages in the folders of /packages.

Compiling takes most of the time that an import takes. But bytecode is bigger than its source, so
only what a first verdict imports is compiled, and a source stays only if something may read it.
"""

import importlib
import py_compile
import site
import sys
from pathlib import Path

PACKAGES = Path("/packages")
WITHOUT_SOURCE = ("_pytest", "jinja2", "markdown_it", "pluggy", "pygments", "tomlkit")
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH  # A file's date is lost in a zip.


def compile_module(file: Path) -> None:
    _zip, package, *rest = file.relative_to(PACKAGES).parts
    unpacked = Path(site.getsitepackages()[0], package, *rest)
    instead = str(file.with_suffix(".pyc")) if package in WITHOUT_SOURCE else None
    py_compile.compile(str(file), instead, str(unpacked), doraise=True, invalidation_mode=UNCHECKED)
    if instead:
        file.unlink()


sys.path.extend(map(str, PACKAGES.iterdir()))
for name in ("kata.dojo.browser.entry", "tomlkit", "hypothesis"):
    importlib.import_module(name)

Path("test_red.py").write_text("def test_red():\n    assert [1] == [2]\n")
importlib.import_module("pytest").main(["--capture=sys", "-p", "no:faulthandler", "test_red.py"])

files = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
for file in map(Path, files):
    if file.is_relative_to(PACKAGES):
        compile_module(file)
