"""`kata run cube`, through the real command."""

import json
import subprocess

import pytest

from tests.commands import EXAMPLES, KATA, kata

EXAMPLE = EXAMPLES / "cube.txt"
TEXT = EXAMPLE.read_text(encoding="utf-8")
ANSWERS = "Part 1: 6032\nPart 2: 5031\n"
STRIP = " ......\n\n2\n"
NO_CUBE = (
    "kata: part 2 needs a cube, but the six faces do not close up into a cube."
    " Mend the board, or use --part 1 for the flat walk alone.\n"
)


def cube(*words, **options):
    return kata("run", "cube", *words, **options)


def test_the_example_gives_both_answers():
    done = cube(EXAMPLE)
    assert (done.stdout, done.stderr) == (ANSWERS, "")


@pytest.mark.parametrize(("part", "answer"), [(1, "6032\n"), (2, "5031\n")])
def test_one_part_is_printed_alone(part, answer):
    assert cube("--part", part, stdin=TEXT).stdout == answer


def test_json_stays_json_when_the_working_is_shown():
    done = cube(EXAMPLE, "--json", "--explain")
    assert json.loads(done.stdout) == {"part1": 6032, "part2": 5031}
    assert "1000 x 6 + 4 x 8 + 0 = 6032" in done.stderr
    assert "1000 x 5 + 4 x 7 + 3 = 5031" in done.stderr


@pytest.mark.parametrize(
    "saved",
    [TEXT.replace("\n", "  \r\n").encode("utf-16"), f"\n{TEXT.rstrip()}".encode("utf-8-sig")],
    ids=["UTF-16, CRLF, trailing spaces", "marked UTF-8, empty first line, no last newline"],
)
def test_the_way_a_file_was_saved_makes_no_difference(saved):
    assert cube(stdin=saved).stdout == ANSWERS


def test_explain_shows_the_glued_edges_and_the_trail():
    assert cube("--explain", "--part", 2, stdin=" .\n....\n .\n\n2R1\n").stdout.split("\n") == [
        "Faces of the cube",
        "  A",
        "B C D E",
        "  F",
        "",
        "Glued edges",
        "A right  - D top",
        "A bottom - C top     (touch on the board)",
        "A left   - B top",
        "A top    - E top",
        "B right  - C left    (touch on the board)",
        "B bottom - F left",
        "B left   - E right",
        "C right  - D left    (touch on the board)",
        "C bottom - F top     (touch on the board)",
        "D right  - E left    (touch on the board)",
        "D bottom - F right",
        "E bottom - F bottom",
        "",
        "Trail for part 2",
        " >",
        ".^v.",
        " ^",
        "Ends at row 2, column 2, facing up",
        "1000 x 2 + 4 x 2 + 3 = 2011",
        "",
        "2011",
        "",
    ]


def test_a_walk_of_a_trillion_tiles_ends_where_its_last_lap_does():
    board = "   ...\n" * 3 + "............\n" * 3 + "   ...\n" * 3
    # A flat lap is 3 tiles and a folded one 12. The 4 left over end on the face to the right.
    assert cube(stdin=f"{board}\n{10**12}").stdout == "Part 1: 1020\nPart 2: 5037\n"


def test_a_board_that_does_not_fold_still_gets_part_1():
    done = cube(stdin=STRIP, code=2)
    assert (done.stdout, done.stderr) == ("Part 1: 1016\n", NO_CUBE)


def test_part_1_comes_before_the_refusal_in_a_shared_stream():
    done = subprocess.run(
        [*KATA, "run", "cube"],
        input=STRIP,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.stdout == f"Part 1: 1016\n{NO_CUBE}"


def test_part_1_alone_needs_no_cube():
    done = cube("--part", 1, "--json", stdin=STRIP)
    assert (json.loads(done.stdout), done.stderr) == ({"part1": 1016}, "")


def test_a_refused_part_2_is_null_in_json():
    done = cube("--json", "--explain", stdin=STRIP, code=2)
    assert json.loads(done.stdout) == {"part1": 1016, "part2": None}
    assert done.stderr.startswith("Trail for part 1\n >>>...\n")


def test_a_refused_part_2_alone_prints_nothing():
    done = cube("--part", 2, "--json", stdin=STRIP, code=2)
    assert (done.stdout, done.stderr) == ("", NO_CUBE)


def test_a_lost_first_indent_is_named():
    assert "often loses its first line's indent" in cube(stdin=TEXT.lstrip(), code=2).stderr


@pytest.mark.parametrize(
    ("notes", "message"),
    [
        ("", "line 1: there is no board"),
        ("..\n.\x1b\n\n1", r"line 2: '\x1b' is not a tile"),
        ("..\n..\n", "line 2: the board must be followed by an empty line and a path"),
        ("#\n.\n\n1", "line 1: the top row has no open tile"),
        ("..\n\n1R\u0663", "line 3: '\u0663' is not a move"),
        (b"..\n\xff\n\n1", "line 2: byte 0xff is not text"),
    ],
    ids=["empty", "strange tile", "no path", "no start", "strange digit", "not text"],
)
def test_bad_notes_get_one_message_and_no_answer(notes, message):
    done = cube(stdin=notes, code=2)
    assert message in done.stderr
    assert (done.stdout, done.stderr.count("\n")) == ("", 1)
