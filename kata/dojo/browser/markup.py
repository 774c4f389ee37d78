"""A practice's words as HTML, in the site's own markup. The learner's text stays text.

The words name the terminal's commands. Here each becomes a button or a link, where it can.
"""

import re
from collections.abc import Iterator

from kata.dojo.core.errors import UsageError
from kata.dojo.core.tree import Tree, as_sources
from kata.dojo.pages.render import changes, inline, markdown, render
from kata.dojo.practice.commands import COMMANDS
from kata.dojo.practice.events import Aims, Comparison, Diff, Event
from kata.dojo.steps.markdown import fenced
from kata.dojo.steps.model import Given, written
from kata.dojo.words.messages import message

MENTION = re.compile(r"<code>kata ([a-z][^<\n]*)</code>")
START = re.compile(r"start (\w+) DIR(?: --at (\d+))? --role (\w+)")
BUTTONS = {key.name: key.name for key in COMMANDS.values()} | {"review --land": "land"}
SPEAKER = re.compile(r"(?<=[^\n])\n(?=\*\*\w+:\*\*)")


def prose(text: str) -> str:
    """Each speaker of a dialogue starts a paragraph.

    >>> print(prose("`kata next` <b>"), end="")
    <p><button type="button" class="command" data-command="next">Next</button> &lt;b&gt;</p>
    """
    html = str(markdown(SPEAKER.sub("\n\n", text))).replace("<li>[ ] ", "<li>")
    return MENTION.sub(_mentioned, html)


def phrase(text: str) -> str:
    return MENTION.sub(_mentioned, str(inline(text)))


def _mentioned(mention: re.Match[str]) -> str:
    if mention[1] in BUTTONS:
        return _button(BUTTONS[mention[1]], BUTTONS[mention[1]].title())
    if start := START.fullmatch(mention[1]):
        kata, at, role = start.groups()
        query = f"at={at}&amp;role={role}" if at else f"role={role}"
        place = f"{kata}, after step {at}" if at else kata
        return f'<a href="../{kata}/play.html?{query}">{place}</a>'
    return f"{mention[0]} (in a terminal, after a {_button('download', 'Download')})"


def _button(command: str, label: str) -> str:
    return f'<button type="button" class="command" data-command="{command}">{label}</button>'


def told(event: Event) -> str:
    """Empty for a run, and for the list of aims: the page has places of their own for those."""
    if isinstance(event, Aims) and event.checked:
        return ""
    return prose(message(event)) + "".join(_drawn(event))


def _drawn(event: Event) -> Iterator[str]:
    match event:
        case Diff(before, after):
            yield _diff(as_sources(before), as_sources(after))
        case Comparison(pairs):
            for mine, recorded in pairs:
                note = f"− yours: {mine.path or 'nothing'}, + recorded"  # noqa: RUF001
                yield _diff({recorded.path: mine.text}, {recorded.path: recorded.text}, note)


def _diff(before: Tree, after: Tree, note: str = "") -> str:
    files = [each._replace(note=note or each.note) for each in changes(before, after)]
    return render("changes.html", files=files) if files else ""


def introduction(given: Given) -> str:
    return prose(f"**{given.title}**\n\n{written(given.words)}")


def refusal(why: UsageError) -> str:
    """
    >>> refusal(UsageError("there is no step '<x>'."))
    "<p>There is no step '&lt;x&gt;'.</p>\\n"
    """
    return prose(str(why)[:1].upper() + str(why)[1:])


def how_to_go_on(kata: str) -> str:
    commands = fenced("", [f"kata join {kata}.zip my-{kata}", f"cd my-{kata}", "kata watch"])
    return prose(f"The zip has your files and every move. To go on in a terminal:\n\n{commands}")
