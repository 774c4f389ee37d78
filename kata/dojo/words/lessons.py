"""What a lesson says, in Markdown: its aims, the judgement of a test, and the ideas practised."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from toolz import groupby

from kata.dojo.core.testid import function_of
from kata.dojo.core.verdict import Failure, Place
from kata.dojo.lessons.judging import Ruling
from kata.dojo.practice.events import (
    Aims,
    Event,
    Idea,
    Judged,
    KataEnds,
    MovedBeside,
    Name,
    PassedBy,
    SafetyNetAsked,
    TestAsked,
)
from kata.dojo.practice.progress import IdeaState
from kata.dojo.practice.status import Status
from kata.dojo.steps.markdown import fenced

MOST_PLACES = 4
BOXES = {True: "[x]", False: "[ ]", None: "[?]"}
OR_SKIP = "`kata skip` gives the recorded test."


def of_a_lesson(event: Event) -> str:
    match event:
        case TestAsked(move, names, file):
            task = f"Write the test in `{file}`. `kata next` judges it. {OR_SKIP}"
            opening = f"**Your turn to write a test: {move.heading}**\n{move.dialogue}"
            return _paragraphs(opening, names_to_use(names), task)
        case SafetyNetAsked(names, file):
            return _paragraphs(
                "**Your turn to write tests.** Each aim is a mutant: a small mistake that no test "
                "would notice yet. Write tests that pass now, and would fail with the mistake.",
                names_to_use(names),
                f"Write them in `{file}`. `kata check` tries the mutants, `kata hint` shows one, "
                "and `kata skip` gives the recorded tests.",
            )
        case Judged():
            return _paragraphs(*_judged(event))
        case Aims():
            return _aims(event)
        case PassedBy(aims):
            return _passed_by(aims)
        case MovedBeside(path, place):
            return f"Your own tests from `{path}` are now in `{place}`, and still run."
        case KataEnds():
            return _paragraphs(*_ending(event))
    return ""


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(str.strip, texts)))


def names_to_use(names: Sequence[Name]) -> str:
    """
    >>> names_to_use([Name("card", "kata.poker", "card(word)"), Name("Card.suit", "", ".suit")])
    'Use `card(word)`, `.suit`, with `from kata.poker import card`.'
    """
    usages = ", ".join(dict.fromkeys(f"`{each.usage}`" for each in names))
    modules = groupby(lambda each: each.module, [each for each in names if each.module])
    imports = "".join(
        f", with `from {module} import {', '.join(each.name for each in some)}`"
        for module, some in modules.items()
    )
    return f"Use {usages}{imports}." if names else ""


# Aims


def aim_line(text: str, met: bool | None, places: Sequence[Place]) -> str:
    """
    >>> aim_line("No loop.", False, [Place("a.py", 3), Place("a.py", 7)])
    '- [ ] No loop. See `a.py:3, 7`.'
    """
    files = groupby(lambda place: place.path, places[:MOST_PLACES])
    where = [f"`{path}:{', '.join(str(p.line) for p in some)}`" for path, some in files.items()]
    more = " and more" if len(places) > MOST_PLACES else ""
    see = f" See {', '.join(where)}{more}." if where else ""
    return f"- {BOXES[met]} {text}{see}"


def _aims(aims: Aims) -> str:
    if not aims.checked:
        why = " ".join(filter(None, (move.no_aim for move in aims.stop)))
        return f"This stop has nothing to check, so it counts as seen. {why}".strip()
    lines = "\n".join(aim_line(aim.text, aim.met, aim.places) for aim in aims.checked)
    praise = "You have met every aim. `kata next` goes on." if aims.is_practised else ""
    return _paragraphs(f"**Aims:**\n{lines}", praise)


def _passed_by(aims: Aims) -> str:
    if aims.is_practised:
        return f"**Practised:** you met every aim of {aims.stop[-1].tag}."
    if not (left := [aim_line(aim.text, False, aim.places) for aim in aims.checked if not aim.met]):
        return ""
    opening = f"**Left undone in {aims.stop[-1].tag},** so it is only seen. `kata undo` goes back."
    return "\n".join([opening, *left])


# A learner's test


def _judged(event: Judged) -> Iterator[str]:
    (ruling, tests, failure, cheat), (move, names, file) = event
    if ruling is Ruling.MISSING:
        yield f"**There is no new test yet.** The behaviour to test: {move.heading}."
        yield f"Write a function whose name starts with `test_`, in `{file}`. {OR_SKIP}"
        yield names_to_use(names)
    elif failure and ruling is Ruling.BROKEN:
        yield f"**Your test is broken:** no code could pass it. {_nearest(failure, names)}"
        yield _shown(failure)
        yield f"{names_to_use(names)} Fix the test, then run `kata next`."
    elif failure:
        yield "**Your test is false:** the finished kata fails it. This is its answer:"
        yield _shown(failure)
        yield f"Correct what the test expects, then run `kata next`. {OR_SKIP}"
    elif ruling is Ruling.GREEN:
        yield (
            f"**Your test is already green:** your code passes `{function_of(tests[-1])}`, so it "
            f"asks for nothing new. Keep it, and add one that fails: {move.heading}. {OR_SKIP}"
        )
    elif cheat:
        place = f" in `{cheat.function}`" if cheat.function else ""
        yield f"**Your test is weak.** It is true, but this cheat{place} passes it:"
        yield fenced("python", cheat.lines.splitlines())
        yield "Add an `assert` that the cheat fails. Or run `kata next` to go on as it is."
    else:
        yield "**Your test is good:** it is true, and no cheat that was tried passes it."


def _shown(failure: Failure) -> str:
    is_assert = failure.message.startswith("assert")
    said = failure.message.splitlines()[:6] if is_assert else [failure.gist]
    place = [f"{failure.place}:"] if failure.place else []
    return fenced("", [*place, *failure.source.splitlines()[:4], *said])


def _nearest(failure: Failure, names: Sequence[Name]) -> str:
    quoted = re.findall(r"(?:name|attribute|named) '([\w.]+)'", failure.message)
    known = [part for each in names for part in (each.name.rpartition(".")[2], each.module)]
    near = get_close_matches(quoted[0], known, n=1) if quoted else []
    if not near:
        return ""
    return f"Import `{near[0]}` first." if near == quoted[:1] else f"Did you mean `{near[0]}`?"


# The status


def place_in_the_kata(status: Status) -> str:
    count = f"{status.done} of {status.total} steps done" if status.total else ""
    return " · ".join(filter(None, [status.step, count]))


def task_lines(status: Status, most_aims: int | None = None) -> list[str]:
    """If not every aim fits, those that are met make room."""
    aims = status.aims
    if most_aims and len(aims) > most_aims:
        aims = sorted(aims, key=lambda aim: bool(aim.met))[: most_aims - 1]
    lines = [f"**Task:** {status.task.text}"]
    if names := names_to_use(status.task.names):
        lines.append(f"**Names:** {names}")
    lines += [aim_line(*aim) for aim in aims]
    if more := len(status.aims) - len(aims):
        met = sum(bool(aim.met) for aim in status.aims)
        lines.append(f"- and {more} more. {met} of {len(status.aims)} are met.")
    return lines


def ideas_so_far(status: Status) -> str:
    named = groupby(lambda each: each.state, status.ideas)
    return "\n".join(
        f"**{title}:** {'; '.join(each.idea for each in named[state])}"
        for state, title in ((IdeaState.PRACTISED, "Practised"), (IdeaState.SEEN, "Seen"))
        if state in named
    )


# The end of a kata


def _ending(end: KataEnds) -> Iterator[str]:
    yield f"That was the last recorded test of {end.kata}. `kata retro` looks back."
    for state, title in ((IdeaState.PRACTISED, "Practised"), (IdeaState.SEEN, "Only seen")):
        steps = groupby(lambda idea: idea.after, [i for i in end.ideas if i.state == state])
        if lines := [_again(end, ideas) for ideas in steps.values()]:
            yield "\n".join([f"**{title},** with the command to try it again:", *lines])
    for card in end.cards[:1]:
        yield f"For a feature of your own: `kata start {end.kata} DIR --feature {card}`"
    if end.next_kata:
        yield f"The next kata: `kata start {end.next_kata} DIR --role solo`"


def _again(end: KataEnds, ideas: Sequence[Idea]) -> str:
    at = "" if ideas[0].after is None else f" --at {ideas[0].after}"
    command = f"kata start {end.kata} DIR{at} --role solo"
    return f"- {'; '.join(each.idea for each in ideas)}: `{command}`"
