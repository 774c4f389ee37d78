import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.dojo.core.text import harmless
from kata.dojo.pages.render import changes, highlighted, inline, listing, markdown
from kata.dojo.pages.site import Speech, speeches

PIECES = ["def f", '"""', "'", "#", "<b>", "&amp;", "\n", "\r", "\r\n", "\x0c", "\x1b", " ", "\\"]
sources = st.lists(st.sampled_from(PIECES), max_size=20).map("".join)


def text_of(html):
    return unescape(re.sub("<[^>]*>", "", html))


@pytest.mark.parametrize(
    "words",
    [
        "<script>alert(1)</script>",
        "[go](javascript:alert(1))",
        "[go](JaVa&#115;cript:alert(1))",
        "<javascript:alert(1)>",
        "[go](data:text/html,x)",
        "[go](//example.invalid)",
        "![see](picture.png)",
    ],
)
def test_markup_and_unsafe_links_stay_text(words):
    assert re.findall(r"<(\w+)", markdown(words)) == ["p"]


def test_a_picture_becomes_a_link_to_it():
    html = markdown("![a cube](https://example.invalid/cube.png)")
    assert '<a href="https://example.invalid/cube.png">a cube</a>' in html
    assert "<img" not in html


def test_a_title_has_no_link_of_its_own():
    assert "<a" not in inline("[go](https://example.invalid) <https://example.invalid>")


def test_a_fenced_block_is_highlighted_if_its_language_is_known():
    assert '<span class="k">pass</span>' in markdown("```python\npass\n```")
    assert "&lt;b&gt;" in markdown("```no-such-language\n<b>\n```")


def test_every_line_of_a_long_string_is_coloured_as_one():
    assert highlighted('x = """a\nif\n"""\n')[1] == '<span class="s">if</span>'


@settings(max_examples=60)
@given(sources, st.sampled_from(["a.py", "a.toml", "a.md", "a.txt", ".gitignore"]))
def test_highlighting_loses_no_character_and_no_line(source, path):
    shown = [text_of(line.html) for line in listing({path: source}, path)]
    assert "\n".join(shown) == harmless(source).removesuffix("\n")


def test_a_diff_numbers_its_lines_and_leaves_out_distant_ones():
    before = "".join(f"line{number}\n" for number in range(1, 21))
    after = before.replace("line2\n", "two\n").replace("line19\n", "")
    [change] = changes({"a.txt": before}, {"a.txt": after})
    first, second = ([(line.number, line.change, line.html) for line in h] for h in change.hunks)
    assert first[:3] == [(1, "kept", "line1"), (2, "removed", "line2"), (2, "added", "two")]
    assert (len(first), second[0]) == (6, (16, "kept", "line16"))
    assert second[-2:] == [(19, "removed", "line19"), (19, "kept", "line20")]


def test_a_diff_says_which_files_come_and_go():
    found = changes({"a": "1\n", "b": "1\n"}, {"b": "2\n", "c": ""})
    assert [each.note for each in found] == ["removed", "", "new file"]


def test_a_speech_keeps_its_paragraphs_and_its_code():
    said = "Look.\n\n```\n**Driver:** quoted\n```\n\nSee?"
    assert speeches(f"Later.\n\n**Navigator:** {said}\n\n**Driver**: Yes.") == [
        Speech("", "Later."),
        Speech("Navigator", said),
        Speech("Driver", "Yes."),
    ]
