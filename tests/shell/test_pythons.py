"""Which Python is chosen, among real environments."""

import os
import subprocess
import sys

import pytest

from kata.dojo.core.errors import UsageError
from kata.dojo.core.project import Project
from kata.dojo.core.tree import Script
from kata.dojo.shell.disk import files_in, write_tree
from kata.dojo.shell.pythons import OWN, install_command, installed, python_for
from tests.commands import git, posix_only
from tests.projects import environment

pytestmark = posix_only


@pytest.fixture
def root(tmp_path, monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "project").mkdir()
    return tmp_path / "project"


def python(folder, with_pytest=True):
    return str(environment(folder, {}, with_pytest) / "bin/python")


def put_on_the_path(monkeypatch, folder, **scripts):
    write_tree(folder, {name: Script(f"#!/bin/sh\n{text}\n") for name, text in scripts.items()})
    monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)


@pytest.mark.parametrize("name", ["env", ".env", "my café", ".pixi/envs/default"])
def test_an_environment_in_the_project_is_found_by_any_name(root, name):
    assert (python(root / name), f"the project's {name}") == python_for(root)


def test_the_activated_one_comes_before_a_stray_one_but_condas_base_does_not(root, monkeypatch):
    stray, active = python(root / "old"), python(root.parent / "conda")
    monkeypatch.setenv("CONDA_PREFIX", str(root.parent / "conda"))
    assert python_for(root).path == active
    (root.parent / "conda/condabin").mkdir()
    assert python_for(root).path == stray


@pytest.mark.parametrize(("tool", "mark"), [("poetry", "poetry.lock"), ("pipenv", "Pipfile")])
def test_a_tool_that_keeps_the_environment_elsewhere_is_asked(root, monkeypatch, tool, mark):
    kept = python(root.parent / "kept")
    answer = f"echo ${{VIRTUAL_ENV:-{root.parent / 'kept'}}}"
    put_on_the_path(monkeypatch, root.parent / "tools", **{tool: answer})
    monkeypatch.setenv("VIRTUAL_ENV", sys.prefix)
    assert python_for(root).path != kept
    write_tree(root, {mark: ""})
    assert python_for(root).path == kept


def test_condas_environment_is_found_by_its_name(root):
    kept = python(folder := root.parent / "envs/fares")
    write_tree(root.parent, {".conda/environments.txt": f"{root.parent}/envs/other\n{folder}\n"})
    write_tree(root, {"environment.yml": "name: fares\ndependencies: [pytest]\n"})
    assert python_for(root).path == kept


def test_the_python_on_the_path_is_found_behind_its_shim(root, monkeypatch):
    real = python(root.parent / "real")
    put_on_the_path(monkeypatch, root.parent / "shims", python=f'exec {real} "$@"')
    assert python_for(root) == (real, "the first on PATH")


def test_the_python_on_the_path_is_passed_over_if_it_lacks_what_a_kata_imports(root, monkeypatch):
    real = python(root.parent / "real")
    put_on_the_path(monkeypatch, root.parent / "shims", python=f'exec {real} "$@"')
    write_tree(root, {"hands.py": "from toolz import pipe"})
    assert python_for(root).why == "kata-dojo's own"


def test_one_without_pytest_is_passed_over_and_that_is_said(root):
    bare = python(root / "env", with_pytest=False)
    path, why = python_for(root)
    assert path == OWN.path
    assert "the project's env has no pytest" in why
    assert bare in why


def test_the_advice_for_an_environment_without_pip_needs_no_pip(root, monkeypatch):
    bare = python(root / "env", with_pytest=False)
    monkeypatch.setenv("PATH", str(root))
    with pytest.raises(UsageError, match=f"^{bare} has no pytest.* -m ensurepip && "):
        python_for(root, bare)
    put_on_the_path(monkeypatch, root.parent / "tools", uv="")
    assert install_command(bare, "six") == f"uv pip install --python {bare} six"


@pytest.mark.slow
def test_that_advice_brings_pip(root, monkeypatch):
    bare = python(root / "env", with_pytest=False)
    monkeypatch.setenv("PATH", str(root))
    subprocess.run(install_command(bare, "--help"), shell=True, check=True, capture_output=True)
    assert install_command(bare, "six") == f"{bare} -m pip install six"


@pytest.mark.parametrize("mark", ["pyvenv.cfg", "conda-meta/history"])
def test_an_environment_is_no_part_of_the_project(root, mark):
    write_tree(root, {"fares.py": "", f"any/{mark}": "", "any/lib/six.py": ""})
    assert files_in(root) == ["fares.py"]
    git("init", cwd=root)
    assert files_in(root) == ["fares.py"]


def test_a_script_named_main_is_not_installed():
    tree = {"app/__main__.py": "", "toolz/__init__.py": ""}
    assert installed(Project(), tree, tree) == ["."]
