"""Two clones and a bare repository between them."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.branches import meant, only
from kata.dojo.practice.people import introduce
from kata.dojo.practice.undo import undo
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.pairing import catch_up, clone, handoff
from kata.dojo.shell.store.other_repositories import read_room
from tests.commands import KATA, git, run
from tests.practice import ADA, BO, CY, Practice, said
from tests.sample import CLUMSY, CODE, FIZZ, TESTS, THREE, TIDY, TWO


@pytest.fixture
def hub(tmp_path):
    git("init", "--quiet", "--bare", "the hub.git", cwd=tmp_path)
    return tmp_path / "the hub.git"


@pytest.fixture
def ada(practice, steps, hub):
    practice.start(steps, at="1", people=(ADA, BO), driver="Ada", remote=str(hub)).run(handoff)
    return practice


@pytest.fixture
def bo(ada, steps, hub, tmp_path):
    clone(str(hub), tmp_path / "bo", Library(steps))
    bo = Practice(tmp_path / "bo", ada.runner)
    bo.do(introduce, name="Bo")
    return bo


def test_two_clones_play_ping_pong_there_and_back(ada, bo):
    assert bo.state.driver == "Ada"
    ada.write(TESTS, TWO).run(handoff)
    bo.run(catch_up)
    assert (bo.read(TESTS), bo.state.driver) == (TWO, "Bo")
    bo.write(CODE, TIDY).check()
    bo.write(TESTS, THREE).check()
    bo.run(handoff)
    ada.run(catch_up)
    assert ada.state.driver == "Ada"
    ada.write(CODE, FIZZ).check()
    ada.run(handoff)
    bo.run(catch_up)
    assert [line.partition(":")[0] for line in bo.log("%an %s")] == [
        *["Ada start", "Ada red", "Bo green", "Bo red", "Ada green", "Ada handoff"]
    ]
    assert (bo.state.driver, bo.git("status", "--porcelain")) == ("Bo", "")


def test_a_second_handoff_does_not_pass_the_turn_again(ada):
    ada.write(CODE, TIDY).run(handoff)
    ada.run(handoff)
    assert (ada.state.driver, len(ada.log())) == ("Bo", 2)


def test_of_two_handing_over_at_once_one_wins_and_neither_loses_work(ada, bo):
    work = {ada: TIDY, bo: CLUMSY}
    with ThreadPoolExecutor() as both:
        racing = both.map(lambda p: run(*KATA, "handoff", cwd=p.write(CODE, work[p]).root), work)
        codes = [done.returncode for done in racing]
    assert sorted(codes) == [0, 1]
    winner, loser = (ada, bo) if codes[0] == 0 else (bo, ada)
    lost_commit = loser.git("rev-parse", "HEAD")
    assert f"your own changes to {CODE}. `kata undo` brings" in said(loser.run(catch_up))
    assert loser.read(CODE) == work[winner]
    assert lost_commit in loser.git("rev-list", "--all")
    loser.run(undo)
    loser.run(handoff)
    winner.run(catch_up)
    assert winner.read(CODE) == work[loser]


def test_join_with_nothing_new_leaves_my_work_alone(ada, bo):
    assert said(bo.write(CODE, TIDY).run(catch_up)) == "Nothing new has been handed over."
    assert bo.read(CODE) == TIDY


def test_a_newcomer_takes_a_place_in_the_rotation(bo):
    bo.do(introduce, name="Cy <cy@example.org>")
    assert [each.name for each in bo.state.people] == ["Ada", "Bo", "Cy"]


def test_a_remote_that_is_gone_is_named_and_the_work_is_committed(ada, hub):
    shutil.rmtree(hub)
    for command in (handoff, catch_up):
        with pytest.raises(UsageError, match=r"the hub\.git cannot be used") as refusal:
            ada.write(TESTS, TWO).run(command)
        assert not isinstance(refusal.value, AnswerIsNo)
    assert ada.log()[-1] == "red: two is two"


def test_joining_an_empty_remote_leaves_no_folder(steps, hub, tmp_path):
    with pytest.raises(UsageError, match="holds no practice yet"):
        clone(str(hub), tmp_path / "bo", Library(steps))
    assert not (tmp_path / "bo").exists()


@pytest.fixture
def cy(ada, steps, hub, tmp_path):
    """In a second practice, at the same remote."""
    return Practice(tmp_path / "cy", ada.runner).start(steps, at="1", people=(CY,), remote=str(hub))


def tips(hub):
    rows = git("for-each-ref", "--format=%(refname:short) %(objectname)", cwd=hub)
    return dict(map(str.split, rows.splitlines()))


def test_another_practice_at_the_same_remote_is_not_taken_or_overwritten(ada, bo, cy, hub):
    with pytest.raises(AnswerIsNo, match="holds another practice"):
        cy.run(catch_up)
    assert "--branch dojo/main" in said(cy.write(CODE, CLUMSY).run(handoff))
    ada.write(CODE, TIDY).run(handoff)
    bo.run(catch_up)
    assert said(cy.run(catch_up)) == "Nothing new has been handed over."
    assert (bo.read(CODE), cy.read(CODE)) == (TIDY, CLUMSY)
    assert list(tips(hub).items()) == [
        ("dojo/main", cy.git("rev-parse", "HEAD")),
        ("main", ada.git("rev-parse", "HEAD")),
    ]


def test_a_practice_on_a_branch_of_its_own_goes_there_and_back(cy, steps, hub, tmp_path):
    cy.run(handoff)
    with pytest.raises(UsageError, match=r"(?s)--branch NAME.*dojo/main  Cy  +start: fizz"):
        clone(str(hub), tmp_path / "di", Library(steps))
    assert not (tmp_path / "di").exists()
    clone(str(hub), tmp_path / "di", Library(steps), lambda found: only(meant(found, None, "cy")))
    di = Practice(tmp_path / "di", cy.runner)
    di.write(CODE, TIDY).run(handoff)
    with pytest.raises(AnswerIsNo, match="handed over first"):
        cy.write(CODE, CLUMSY).run(handoff)
    cy.run(catch_up)
    assert (cy.read(CODE), len(tips(hub))) == (TIDY, 2)


def test_practices_that_first_hand_over_at_once_get_a_branch_each(steps, hub, tmp_path, runner):
    everyone = [
        Practice(tmp_path / one.name, runner).start(steps, people=(one,), remote=str(hub))
        for one in (ADA, BO, CY)
    ]
    with ThreadPoolExecutor() as threads:
        done = list(threads.map(lambda each: run(*KATA, "handoff", cwd=each.root), everyone))
    assert [each.stderr for each in done] == ["", "", ""]
    assert sorted(tips(hub).values()) == sorted(each.git("rev-parse", "HEAD") for each in everyone)
    logs, faults = read_room([str(hub)])
    first_names = sorted(log.account.state.people[0].name for log in logs)
    assert (first_names, faults) == (["Ada", "Bo", "Cy"], [])


def test_a_remote_with_other_things_on_main_gets_the_practice_beside_them(practice, steps, hub):
    practice.start(steps, remote=str(hub))
    readme = practice.git("commit-tree", "-m", "README", practice.git("mktree"))
    practice.git("push", str(hub), f"{readme}:refs/heads/main")
    practice.run(handoff)
    assert tips(hub) == {"main": readme, "dojo/main": practice.git("rev-parse", "HEAD")}


def test_handoff_without_a_remote_says_how_to_add_one(practice, steps):
    with pytest.raises(UsageError, match="git remote add origin URL"):
        practice.start(steps).run(handoff)


def test_work_out_of_turn_is_credited_to_whoever_did_it_and_takes_no_turn(ada):
    ada.write(TESTS, TWO).run(handoff)
    ada.write(CODE, TIDY).run(handoff)
    assert (ada.log("%an")[-1], ada.state.driver) == ("Ada", "Bo")


def test_no_message_shows_the_password_in_a_remotes_address(practice, steps, hub):
    url = f"file://ada:secret@{hub}"  # Git ignores all that comes before the path.
    with pytest.raises(UsageError, match=r"^file:///.* holds no practice"):
        clone(url, hub.parent / "bo", Library(steps))
    assert f"kata join 'file://{hub}' DIR" in said(practice.start(steps, remote=url).run(handoff))
    shutil.rmtree(hub)
    with pytest.raises(UsageError, match=r"the remote file:///.* cannot be used"):
        practice.run(handoff)
