"""An edit that is not published yet: new trees for the moves of one kata or more."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

from kata.dojo.core.tree import Tree, graft, under
from kata.dojo.steps.history import to_commits, to_steps
from kata.dojo.steps.model import Kata


class Draft(NamedTuple):
    home: str  # The commit with the first change.
    trees: Mapping[str, Sequence[Tree]] = {}  # By kata: its own files, at each of its moves.
    made_from: Mapping[str, str] = {}  # By kata: the fingerprint of its recorded moves.

    def applied(self, kata: Kata) -> Kata:
        """The kata with the draft's trees, and its words as they are now."""
        if (trees := self.trees.get(kata.about.name)) is None:
            return kata
        start, *commits = to_commits(kata)
        redone = (
            commit._replace(tree=graft(kata.start, tree, *kata.about.folders))
            for commit, tree in zip(commits, trees, strict=True)
        )
        return kata._replace(steps=to_steps([start, *redone]))

    def fits(self, recorded: Kata) -> bool:
        """Is the kata as the draft found it, or as a record that was cut short left it?"""
        name = recorded.about.name
        is_published = own_trees(recorded) == self.trees[name]
        return is_published or fingerprint(recorded) == self.made_from[name]

    def revised(self, recorded: Kata, at: int, trees: Sequence[Tree]) -> "Draft":
        """With these trees for the kata's moves from this one on."""
        name, owned = recorded.about.name, own_trees(self.applied(recorded))
        owned[at : at + len(trees)] = [under(tree, *recorded.about.folders) for tree in trees]
        made_from = {**self.made_from, name: fingerprint(recorded)}
        return self._replace(trees={**self.trees, name: owned}, made_from=made_from)


def own_trees(kata: Kata) -> list[Tree]:
    return [under(move.tree, *kata.about.folders) for move in kata.moves]


def fingerprint(kata: Kata) -> str:
    """It changes with the kata's code and tests, and not with its words."""
    return sha256(json.dumps(own_trees(kata), sort_keys=True).encode()).hexdigest()
