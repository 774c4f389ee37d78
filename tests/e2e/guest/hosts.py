"""Somebody's repository, and what its owner does there."""

from kata.dojo.core.tree import Script
from kata.dojo.shell.disk import write_tree
from tests.commands import git, kata, read_folder
from tests.projects import ME


class Host:
    def __init__(self, root):
        self.root = root

    def kata(self, *words, code=0, **env):
        """All that the command says, on one line."""
        done = kata(*words, cwd=self.root, code=code, env=env)
        return " ".join((done.stdout + done.stderr).split())

    def git(self, *words):
        return git(*ME, *words, cwd=self.root)

    def write(self, files):
        write_tree(self.root, files)
        return self

    def read(self, path):
        return (self.root / path).read_text()

    def commit(self, files):
        self.write(files).git("add", "--force", "--", *files)
        self.git("commit", "--message=By hand")
        return self

    def commit_on(self, branch, files):
        here = self.git("symbolic-ref", "--short", "HEAD")
        self.git("checkout", branch)
        self.commit(files).git("checkout", here)

    def hook(self, name, script):
        return self.write({f".git/hooks/{name}": Script(f"#!/bin/sh\n{script}\n")})

    def bare(self, name):
        self.git("init", "--bare", hub := self.root.parent / f"{name}.git")
        return Host(hub)

    def remote(self, name="origin"):
        hub = self.bare(name)
        self.git("remote", "add", name, hub.root)
        return hub

    def committed(self):
        return set(self.git("ls-tree", "-r", "--name-only", "HEAD").splitlines())

    def branches(self):
        return self.git("for-each-ref", "--format=%(refname:short)", "refs/heads").split()

    def everything(self):
        """What a command that is refused must leave as it was."""
        branches = self.git("for-each-ref", "refs/heads"), self.git("symbolic-ref", "HEAD")
        return branches, self.git("ls-files", "--stage", "-v"), read_folder(self.root)
