"""The words of the recorded partner, in Markdown."""

from textwrap import shorten

from kata.dojo.core.moves import Kind
from kata.dojo.core.text import counted, some
from kata.dojo.practice import events as told
from kata.dojo.practice.events import Event


def of_the_partner(event: Event) -> str:
    match event:
        case told.StepOpens(step, part):
            opening = f"**{step.tag}: {step.title}.** {step.opening}"
            return f"**{part.name}**\n\n{opening}" if part else opening
        case told.PartEnds(part):
            return f"**End of part {part.number}.** {part.closing} `kata next` goes on."
        case told.KataEnds(kata, cards):
            ending = f"That was the last recorded test of {kata}. `kata retro` looks back."
            offers = (
                f"For a feature of your own: `kata start {kata} DIR --feature {c}`"
                for c in cards[:1]
            )
            return " ".join([ending, *offers])
        case told.RecordedTest(move, as_recorded=True):
            label = "Pinned" if move.kind is Kind.PIN else "The next test"
            return f"**{label}: {move.heading}**\n{move.dialogue}"
        case told.RecordedTest(move):
            there = "it passed at once" if move.kind is Kind.PIN else "it failed in another way"
            aside = f"\n\nIn the recording {there}, to these words:\n\n{move.dialogue}"
            return f"**The next test: {move.heading}**{aside if move.dialogue else ''}"
        case told.PassedAtOnce(headings):
            return f"Your code passed these at once: {'; '.join(headings)}."
        case told.TimeToTidy(move):
            return f"Green is the time to tidy. The recording does so now: {move.heading}."
        case told.Refactoring(moves):
            route = "\n".join(f"- {move.heading}" for move in moves)
            return (
                "**A stop to refactor.** Keep the tests green, and do what fits your design. "
                f"The recording takes this way:\n\n{route}\n\n`kata hint` helps, `kata compare` "
                "shows where it ends, and `kata skip` takes that. Then `kata next` goes on."
            )
        case told.TestsTidied(moves):
            headings = "; ".join(move.heading for move in moves)
            return f"The partner has refactored the tests: {headings}."
        case told.RecordedAnswer(move):
            return f"**The recorded answer: {move.heading}**\n{move.dialogue}"
        case told.SetAside(path, place):
            return f"The recorded `{path}` has replaced yours, which is now `{place}`."
        case told.NewNames(names):
            return f"The tests now import {some(names)}."
        case told.OwnFailure(path):
            return f"What fails is your own `{path}`, and the recording knows nothing of that."
        case told.StillParked(test):
            return f"`{test}` is parked. Bring it back, and make it pass."
        case told.Leap(lines, smaller):
            tests = "\n".join(f"- {move.heading}" for move in smaller[:5])
            return (
                f"**That is a leap:** my least answer is {lines} new lines. These smaller tests "
                f"lie on the way:\n\n{tests}\n\nWrite the first, or run `kata next` again to leap."
            )
        case told.NoAnswer():
            return _no_answer(event)
        case told.Hint(text, number, total, test, is_repeat):
            about = f" For `{test.rpartition('::')[2]}`:" if test else ""
            label = "That was the last hint." if is_repeat else f"Hint {number} of {total}."
            return f"**{label}**{about} {text}"
        case told.Comparison(mine, recorded, move):
            place = move.label if move else "the start"
            if mine == recorded:
                return f"Your code is the same as the recorded code at {place}."
            return f"Your code, and the recorded code at {place}:"
        case told.Revealed(tests, left, passed):
            last = tests[-1].rpartition("::")[2]
            before = f" Before it, {counted(passed, 'test')} passed at once." if passed else ""
            return f"**Revealed:** `{last}`.{before} {left:,} to go."
    return ""


def _no_answer(event: told.NoAnswer) -> str:
    known = f"I know {', '.join(f'`{name}`' for name in event.names)}."
    if event.wrong:
        return f"I do not know `{event.wrong}`. {known} Use those, or write the code yourself."
    if not (failure := event.failure):
        return "No recorded code passes these tests. The keyboard is yours."
    test = f"`{failure.test.rpartition('::')[2]}` fails on the finished kata too"
    if failure.error == "AssertionError":
        return f"{test}. Is it right? If so, no recorded code passes. The keyboard is yours."
    return f"{test}, with `{shorten(failure.gist, 120)}`. {known} The keyboard is yours."
