"""Two clones and a bare repository between them."""

import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from kata.dojo.core.errors import AnswerIsNo, UsageError
from kata.dojo.practice.pairing import introduce
from kata.dojo.practice.session import undo
from kata.dojo.shell.library import Library
from kata.dojo.shell.practising.pairing import catch_up, clone, handoff
from tests.commands import KATA, git, run
from tests.practice import ADA, BO, Practice, said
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


def test_another_practice_at_the_same_remote_is_not_taken_or_overwritten(ada, steps, hub, tmp_path):
    other = Practice(tmp_path / "other", ada.runner).start(steps, remote=str(hub))
    with pytest.raises(AnswerIsNo, match="nothing was pushed"):
        other.run(handoff)
    with pytest.raises(UsageError, match="holds another practice"):
        other.run(catch_up)


def test_handoff_without_a_remote_says_how_to_add_one(practice, steps):
    with pytest.raises(UsageError, match="git remote add origin URL"):
        practice.start(steps).run(handoff)


def test_work_out_of_turn_is_credited_to_whoever_did_it_and_takes_no_turn(ada):
    ada.write(TESTS, TWO).run(handoff)
    ada.write(CODE, TIDY).run(handoff)
    assert (ada.log("%an")[-1], ada.state.driver) == ("Ada", "Bo")
