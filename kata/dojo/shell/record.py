"""`kata record`: a practice folder's work as new steps, or as a change to an old move."""

import re
import shlex
from collections.abc import Iterator, Sequence
from functools import cache

from kata.dojo.authoring.editing import (
    Draft,
    as_one_feature,
    extended,
    recordable,
    require_plain_text,
)
from kata.dojo.authoring.fold import Version, fold
from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.core.moves import Kind
from kata.dojo.core.project import KATA
from kata.dojo.core.tree import Link, Opaque, Tree, changed, graft, under
from kata.dojo.practice import positions as partner
from kata.dojo.practice.check import examples
from kata.dojo.practice.history import Entry
from kata.dojo.practice.situation import Commit
from kata.dojo.practice.state import Role
from kata.dojo.practice.store import SAVE
from kata.dojo.shell.authoring import FaultyMove, Prompts, publish, require_writable
from kata.dojo.shell.git import GitFailed, merge, version
from kata.dojo.shell.practising.session import GitSession
from kata.dojo.shell.store.committing import keep_point
from kata.dojo.shell.store.repository import Repository, entries
from kata.dojo.steps.formats import Card
from kata.dojo.steps.history import DOJO_MAIL, DOJO_NAME, CommitToWrite, fast_import
from kata.dojo.steps.model import Kata, Move, find, judges_learners


def record(session: GitSession, user: Prompts, mend: bool = False) -> list[str]:
    """Write the work into the steps folder, and say what came of it."""
    require_writable(session.library)
    _require_plain_files(session)
    edits = session.state.role is Role.EDITOR
    try:
        return [
            *(_amend(session, user, mend) if edits else _append(session, user)),
            *_left_out(session),
        ]
    except AnswerIsNo as no:  # A file that was left out may be the cause.
        raise AnswerIsNo(" ".join([str(no), *_left_out(session)])) from None


def _require_plain_files(session: GitSession) -> None:
    for path, text in under(session.work, *session.kata.about.folders).items():
        if isinstance(text, Link | Opaque):
            raise UsageError(f"{path} is a link, or too large, and a step holds only plain files.")
    require_plain_text(recordable(session.kata, session.work).items())


def _left_out(session: GitSession) -> Iterator[str]:
    """What the user has changed, and a step does not keep."""
    folders = session.kata.about.folders
    given = [entry for entry in session.situation.history if entry.kind in ("start", "mend")]
    for path in changed(
        session.repository.tree((given or session.situation.history)[-1].hash), session.work
    ):
        if path.endswith((".py", "pyproject.toml")) and not path.startswith((*folders, "aside/")):
            yield f"Left out {path}: a step holds only {' and '.join(folders)}."
    for path, _ in session.snapshot.left_out:
        if path.startswith(folders):
            yield f"Left out {path}: it is a secret by its name, or too large."
    for path, text in under(session.work, *folders).items():
        if "\r\n" in text and not path.endswith((".py", ".md")):
            yield f"{path} has CRLF line ends, which a step holds as LF."


# New steps at the end of the kata


def _append(session: GitSession, user: Prompts) -> list[str]:
    kata, card = session.kata, session.situation.card
    judge = cache(lambda files: session.runners.in_a_copy.run(dict(files)))
    sketches = fold(kata.tree, _versions(session), lambda tree, *_: judge(frozenset(tree.items())))
    standing = card and examples(card, session.work, session.run)
    solved = card if standing and standing.solved else None
    new = extended(kata, as_one_feature(sketches, solved) if solved and sketches else sketches)
    news = publish(session, [new], user, solved.name if solved and sketches else None)
    if new.steps and new.steps[-1].tag != session.state.step:
        state = partner.placed(session.state, new.moves[-1])
        state = state._replace(feature="") if solved else state
        tree = {**_pinned(new, card), **_with_later_steps(session, session.work)}
        session.commit(Commit(Entry("record", state.step).settled(session.run(tree)), state, tree))
    if standing and not solved:
        passed, total, _ = standing
        news.append(f"The card stays open: {passed} of {total} acceptance examples pass.")
    return [*(f"New step: `{step.tag}`" for step in new.steps[len(kata.steps) :]), *news]


def _pinned(kata: Kata, card: Card | None) -> Tree:
    """The card's acceptance examples, if they are among the kata's tests."""
    return under(kata.tree, card.test_path) if card else {}


def _versions(session: GitSession) -> list[Version]:
    """The work since it last stood at the kata's last step, with what is not yet committed."""
    kata = session.kata
    pinned = _pinned(kata, session.situation.card)  # An interrupted record may have pinned them.
    if session.state.has_a_recording:  # A learner is not given the tests of our wording.
        pinned = {path: text for path, text in kata.tree.items() if not judges_learners(path)}

    def as_step(tree: Tree) -> Tree:
        return recordable(kata, {**pinned, **_with_later_steps(session, tree)})

    versions = [Version(Entry("", ""), as_step(session.work))]
    for entry in reversed(session.situation.history):
        if versions[-1].tree == kata.tree:
            break
        versions.append(Version(entry, as_step(session.repository.tree(entry.hash))))
    if versions[-1].tree != kata.tree:
        raise UsageError(_not_at_the_end(session))
    return list(reversed(versions[:-1]))


def _with_later_steps(session: GitSession, tree: Tree) -> Tree:
    """A card may start before the kata's end, but it is recorded after that."""
    kata, state = session.kata, session.state
    if not (state.feature and kata.about.cards_at):
        return tree
    base, mine, merged = find(kata.steps, state.step).tree, recordable(kata, tree), dict(tree)
    for path in changed(*(under(each, *kata.about.folders) for each in (base, kata.tree))):
        text = merge(session.git, *(each.get(path, "") for each in (mine, base, kata.tree)))
        if text is None:
            raise UsageError(
                f"your change to {path} conflicts with the steps after {state.step}. Run "
                f"`kata start {state.kata} DIR --feature {state.feature} --at "
                f"{kata.steps[-1].number}`, and copy your new work there."
            )
        merged[path] = text
        if not text and path not in kata.tree:
            del merged[path]
    return merged


def _not_at_the_end(session: GitSession) -> str:
    name, steps = session.state.kata, session.kata.steps
    if session.state.role is Role.AUTHOR and steps:
        return (
            f"the steps of {name} have changed since this folder last matched them. Run "
            f"`kata start {name} DIR --at {steps[-1].number}`, and copy your new work there."
        )
    return (
        f"new steps go at the end, and this practice has never stood at the end of {name}. "
        "Use `kata edit` to change a step, or `kata new` for a new kata."
    )


# A change to an early move

RECORDED = "refs/kata/recorded"
HOW_TO_GO_ON = (
    "then run `kata record` again. `kata record --abort` gives up. No step file has changed."
)


class Rebase:
    """Carries a change through the later moves, by git's own rebase in the practice folder.

    While one is under way, the local notes say where it began and whether it met a conflict.
    """

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.todo = repository.private / "todo"
        self.git = repository.git.with_env(
            GIT_EDITOR="true",
            GIT_SEQUENCE_EDITOR=f"cp {shlex.quote(self.todo.as_posix())}",
            GIT_AUTHOR_NAME=DOJO_NAME,
            GIT_AUTHOR_EMAIL=DOJO_MAIL,
        )

    @property
    def onto(self) -> str | None:
        return self.repository.recall().get("rebase_onto")

    @property
    def has_moved_the_folder(self) -> bool:
        """False after `git rebase --abort`, whatever the user has done since."""
        if not self.onto:
            return False
        return self.repository.is_mid_merge() or any("Carried" in e.facts for e in self._made())

    @property
    def awaits_the_user(self) -> bool:
        return bool(self.repository.recall().get("rebase_conflict")) and self.has_moved_the_folder

    def begin(self, moves: Sequence[Move]) -> None:
        """HEAD is the first of these moves, as changed. Put the others on top of it."""
        commits = [
            CommitToWrite(f"{move.label}\n\nKata-Carried: {number}\n", move.tree)
            for number, move in enumerate(moves)
        ]
        self.git.raw("fast-import", "--quiet", "--force", stdin=fast_import(RECORDED, commits))
        _, *later = entries(self.git, RECORDED)
        self.todo.write_text("".join(["noop\n", *(f"pick {each.hash}\n" for each in later)]))
        branch = self.git.branch()
        self.repository.remember(rebase_onto=self.git.commit_of("HEAD"), rebase_branch=branch)
        # An older git stops at a move that has become empty.
        keep = ["--empty=keep"] if version() >= (2, 26) else []
        self._rebase("--interactive", *keep, "--no-autosquash", "--no-autostash", "HEAD")

    def go_on(self) -> None:
        snapshot = self.repository.snapshot().tree
        files = self.git.tree(snapshot).items()
        if marked := [path for path, text in files if re.search("(?m)^(<{7}|>{7}) ", text)]:
            raise AnswerIsNo(
                f"{', '.join(marked)} still has conflict markers. Resolve them, {HOW_TO_GO_ON}"
            )
        if self.repository.is_mid_merge():  # Otherwise the user has finished it with git.
            keep_point(self.repository, snapshot, SAVE, "a conflict resolved")
            self.git("read-tree", "--reset", snapshot)
            self.git.ask("update-index", "-q", "--refresh")
            self._rebase("--continue")

    def trees(self, count: int) -> list[Tree]:
        """The tree of each move that `begin` was given."""
        trees = [self.git.tree(self.onto or "HEAD")]
        commits = by_move(self._made())
        for number in range(1, count):
            trees.append(self.git.tree(commits[number]) if number in commits else trees[-1])
        return trees

    def end(self) -> None:
        """Put the folder back at the changed move. `kata undo` can still reach what it held."""
        if (onto := self.onto) and self.has_moved_the_folder:
            snapshot = self.repository.snapshot().tree
            keep_point(self.repository, snapshot, SAVE, "a later move, during a record")
            if self.git.ask("rebase", "--abort") is None:
                self.git.ask("rebase", "--quit")
            self.git("read-tree", snapshot)  # So that files which only later moves have go too.
            self.git("checkout", "--force", "--quiet", *self._branch(), onto)
        self.repository.remember(rebase_onto=None, rebase_conflict=None)

    def _branch(self) -> list[str]:
        branch = self.repository.recall().get("rebase_branch")
        return ["-B", branch] if branch else ["--detach"]

    def _made(self) -> list[Entry]:
        return entries(self.git, f"{self.onto}..HEAD")

    def _rebase(self, *words: str) -> None:
        self.repository.remember(rebase_conflict=None)
        try:
            self.git("rebase", *words)
        except GitFailed as failure:
            if not (files := self.git.items("diff", "--name-only", "-z", "--diff-filter=U")):
                raise UsageError(f"the change could not be carried on: {failure.said}") from None
            self.repository.remember(rebase_conflict=True)
            move = self.git("log", "-1", "--format=%s", "REBASE_HEAD")
            resolve = f"Resolve {', '.join(files)}"
            raise AnswerIsNo(
                f"your change conflicts with {move}. {resolve}, {HOW_TO_GO_ON}"
            ) from None


def by_move(made: Sequence[Entry]) -> dict[int, str]:
    """Which commit ends which move. A commit of the user's own stands for a move that has none.

    >>> mine, third = Entry("", "resolved", hash="a"), Entry("", "", "", {"Carried": "2"}, hash="b")
    >>> by_move([mine, third])
    {1: 'a', 2: 'b'}
    """
    carried = {entry.number("Carried") for entry in made}
    commits, number = {}, 0
    for entry in made:
        if entry.number("Carried"):
            number = entry.number("Carried")
        elif number + 1 not in carried:
            number += 1
        commits[number] = entry.hash
    return commits


def _amend(session: GitSession, user: Prompts, mend: bool) -> list[str]:
    """The change is kept as a draft until every move verifies."""
    rebase = Rebase(session.repository)
    try:
        draft = _carried(session, rebase, _current_draft(session, rebase))
    finally:
        if not rebase.awaits_the_user:
            rebase.end()
    names = dict.fromkeys([*draft.trees, session.state.kata])
    try:
        news = publish(session, [draft.applied(_recorded(session, name)) for name in names], user)
    except FaultyMove as faulty:
        raise _advice(session, faulty, mend or bool(_first_mend(session, draft))) from None
    session.repository.remember(draft=None)
    return news


def _recorded(session: GitSession, name: str) -> Kata:
    return session.library.holder(name).kata(name)


def _first_mend(session: GitSession, draft: Draft) -> str | None:
    """The commit with which the folder left the draft's first change, if it has."""
    mends = (entry.hash for entry in session.situation.history if entry.kind == "mend")
    return next((each for each in mends if session.git.is_ancestor(draft.home, each)), None)


def _current_draft(session: GitSession, rebase: Rebase) -> Draft | None:
    if not session.notes.get("draft"):
        return None
    draft = Draft(*session.notes["draft"])
    if stale := [name for name in draft.trees if not draft.fits(_recorded(session, name))]:
        rebase.end()
        give_up(session.again())
        raise AnswerIsNo(
            f"the steps of {stale[0]} have changed since this record began, so it was given up. "
            "The folder is back at your change: run `kata record` again."
        )
    return draft


def _carried(session: GitSession, rebase: Rebase, draft: Draft | None) -> Draft:
    """The draft, with the folder's change carried through the moves that follow it."""
    kata, at = draft.applied(session.kata) if draft else session.kata, session.situation.position
    if draft and rebase.awaits_the_user:
        rebase.go_on()
    elif recordable(kata, session.work) == kata.moves[at].tree:
        return draft or Draft("")
    else:
        _require_current(session, kata, kata.moves[at])
        session.commit(Commit(Entry("edit", kata.moves[at].tag), session.state))
        draft = (draft or Draft(session.git("rev-parse", "HEAD"))).revised(session.kata, at, [])
        session.repository.remember(draft=draft)
        rebase.begin(kata.moves[at:])
    trees = [recordable(kata, tree) for tree in rebase.trees(len(kata.moves) - at)]
    draft = draft.revised(session.kata, at, trees)
    session.repository.remember(draft=draft)
    return draft


def _require_current(session: GitSession, kata: Kata, edited: Move) -> None:
    trees = (
        recordable(kata, session.repository.tree(entry.hash)) for entry in session.situation.history
    )
    if edited.tree not in trees:
        raise UsageError(
            f"{edited.label} has changed since this folder was made. "
            "Run `kata edit` again, and copy your change there."
        )


def _advice(session: GitSession, faulty: FaultyMove, mend: bool) -> AnswerIsNo:
    """What to do about a faulty move. With `mend`, the folder also goes to that move."""
    move, here = faulty.move, session.kata.moves[session.situation.position]
    if move.label == here.label:
        changes_a_test = any(map(KATA.is_test, changed(move.before, move.tree)))
        if move.kind is Kind.GREEN and changes_a_test:
            return AnswerIsNo(f"{faulty} `kata edit --move N` opens the move with the test.")
        return faulty
    if not mend:
        return AnswerIsNo(
            f"{faulty} Rework your change, or mend that move too: `kata record --mend`."
        )
    session = session.again()
    tree = graft(session.work, move.tree, "kata/", "tests/", "pyproject.toml")
    state = partner.placed(session.state._replace(kata=move.tag.partition("/")[0]), move)
    session.commit(Commit(Entry("mend", move.label).settled(session.run(tree)), state, tree))
    return AnswerIsNo(
        f"{move.label}: {faulty.fault}. The folder is now at that move. Mend it, {HOW_TO_GO_ON}"
    )


def give_up(session: GitSession) -> None:
    """Drop the draft. If the folder has gone on to mend later moves, bring it back."""
    if not session.notes.get("draft"):
        raise UsageError("no record is under way here, so there is nothing to abort.")
    if left := _first_mend(session, Draft(*session.notes["draft"])):
        tree = session.repository.tree(f"{left}~")
        session.commit(Commit(Entry("edit", "given up"), session.state, tree))
    session.repository.remember(draft=None)
