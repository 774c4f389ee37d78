"""Run in Pyodide when the site is built: compile the packages in the folders of /packages.

Compiling takes most of the time that an import takes. But bytecode is bigger than its source, so
only what a first verdict imports is compiled, and a source stays only if something may read it.
"""

import sys

AT_THE_START = set(sys.modules)  # Before this file's own imports.

# ruff: noqa: E402
import py_compile
import site
from importlib import import_module
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

PACKAGES = Path("/packages")
STDLIB = Path(next(path for path in sys.path if path.endswith(".zip")))
WITHOUT_SOURCE = ("_pytest", "jinja2", "markdown_it", "pluggy", "pygments", "tomlkit")
UNCHECKED = py_compile.PycInvalidationMode.UNCHECKED_HASH  # A file's date is lost in a zip.


def imported_from(folder: Path) -> set[Path]:
    modules = [sys.modules[name] for name in sys.modules.keys() - AT_THE_START]
    files = {Path(getattr(module, "__file__", None) or "") for module in modules}
    return {file for file in files if file.is_relative_to(folder)}


def compile_file(file: Path, name_in_the_page: Path, to: Path | None) -> None:
    names = str(file), to and str(to), str(name_in_the_page)
    py_compile.compile(*names, doraise=True, invalidation_mode=UNCHECKED)


def compile_in_place(file: Path) -> None:
    _zip, package, *rest = file.relative_to(PACKAGES).parts
    instead = file.with_suffix(".pyc") if package in WITHOUT_SOURCE else None
    compile_file(file, Path(site.getsitepackages()[0], package, *rest), instead)
    if instead:
        file.unlink()


def write_stdlib(compiled: set[Path]) -> None:
    """Pyodide's own has only sources."""
    source, bytecode = Path("module.py"), Path("module.pyc")
    with ZipFile(STDLIB) as old, ZipFile(PACKAGES / "python_stdlib.zip", "w") as new:
        for name in old.namelist():
            if STDLIB / name in compiled:
                source.write_bytes(old.read(name))
                compile_file(source, STDLIB / name, bytecode)
                new.writestr(ZipInfo(f"{name}c"), bytecode.read_bytes(), ZIP_DEFLATED, 9)
            else:
                new.writestr(ZipInfo(name), old.read(name), ZIP_DEFLATED, 9)


sys.path.extend(map(str, PACKAGES.iterdir()))
import_module("kata.dojo.browser.entry")
import_module("tomlkit")
Path("test_red.py").write_text("def test_red():\n    assert [1] == [2]\n")
import_module("pytest").main(["--capture=sys", "-p", "no:faulthandler", "test_red.py"])
write_stdlib(imported_from(STDLIB))

import_module("hypothesis")
for file in imported_from(PACKAGES):
    compile_in_place(file)
