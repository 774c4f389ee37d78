"""Every way to join six squares, and the walk against a slow one that shares no code with it."""

from functools import cache
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.cube import Pose, flat, fold, folded, trail, walk

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
SIZES = [1, 2, 3, 5]


def at_origin(squares):
    top, left = map(min, zip(*squares, strict=True))
    return frozenset((row - top, column - left) for row, column in squares)


@cache
def placements(count=6):
    """All the shapes of `count` squares joined side to side, in every orientation."""
    if count == 1:
        return [frozenset({(0, 0)})]
    grown = {
        at_origin(shape | {(row + down, column + right)})
        for shape in placements(count - 1)
        for (row, column), (down, right) in product(shape, STEPS)
    }
    return sorted((shape for shape in grown if len(shape) == count), key=sorted)


def minus(vector):
    return tuple(-part for part in vector)


@cache
def rolled(shape):
    """Roll a die over the shape: for each square, where its right, down and out point in space."""
    frames = {min(shape): ((1, 0, 0), (0, 1, 0), (0, 0, 1))}
    for _ in shape:
        for (row, column), (right, down, out) in list(frames.items()):
            onward = {
                (row, column + 1): (minus(out), down, right),
                (row, column - 1): (out, down, minus(right)),
                (row + 1, column): (right, minus(out), down),
                (row - 1, column): (right, out, minus(down)),
            }
            frames = {square: onward[square] for square in shape & set(onward)} | frames
    return frames


@cache
def nets():
    """The placements on which a rolling die shows all six of its faces."""
    return [shape for shape in placements() if len({f[2] for f in rolled(shape).values()}) == 6]


def non_nets():
    return [shape for shape in placements() if shape not in nets()]


def orientations(shape):
    for rows, columns in product([1, -1], repeat=2):
        yield at_origin({(rows * row, columns * column) for row, column in shape})
        yield at_origin({(columns * column, rows * row) for row, column in shape})


def open_board(shape, size):
    height = max(row for row, _ in shape) + 1
    return [
        "".join(("." if (row, column) in shape else " ") * size for column in range(6)).rstrip()
        for row in range(height)
        for _ in range(size)
    ]


def tiles(board):
    return {
        (r, c): tile for r, row in enumerate(board) for c, tile in enumerate(row) if tile != " "
    }


def poses(board):
    return [Pose(*place, facing) for place in tiles(board) for facing in range(4)]


def ahead(pose, distance=1):
    down, right = STEPS[pose.facing]
    return Pose(pose.row + distance * down, pose.column + distance * right, pose.facing)


def back(pose):
    return pose._replace(facing=(pose.facing + 2) % 4)


def edges(board):
    ground = tiles(board)
    return [pose for pose in poses(board) if ahead(pose)[:2] not in ground]


def steps(board, past_edge):
    """Where one step leads, from every pose."""
    inland = {pose: ahead(pose) for pose in poses(board)}
    return inland | {pose: past_edge(pose) for pose in edges(board)}


def in_space(shape, size):
    """What lies past an edge of a real cube: the pose that looks at the same point of it."""

    def looks_at(pose):
        (face_row, row), (face_column, column) = divmod(pose.row, size), divmod(pose.column, size)
        down, right = STEPS[pose.facing]
        x, y = 2 * column + 1 - size + right, 2 * row + 1 - size + down
        axes = zip(*rolled(shape)[face_row, face_column], strict=True)
        return tuple(x * across + y * along + size * out for across, along, out in axes)

    points = {pose: looks_at(pose) for pose in edges(open_board(shape, size))}

    def past_edge(pose):
        [other] = [other for other in points if other != pose and points[other] == points[pose]]
        return back(other)

    return past_edge


def by_backing_up(board):
    ground = tiles(board)

    def past_edge(pose):
        while ahead(pose, -1)[:2] in ground:
            pose = ahead(pose, -1)
        return pose

    return past_edge


def plod(board, moves, past_edge):
    """The rules as they are written, a tile at a time: the last pose, and the drawn trail."""
    ground, step = tiles(board), steps(board, past_edge)
    visited = [Pose(0, board[0].index("."), 0)]
    for distance, turn in moves:
        for _ in range(distance):
            if ground[step[visited[-1]][:2]] != "#":
                visited.append(step[visited[-1]])
        facing = (visited[-1].facing + turn.count("R") - turn.count("L")) % 4
        visited.append(visited[-1]._replace(facing=facing))
    drawn = [list(row) for row in board]
    for row, column, facing in visited:
        drawn[row][column] = ">v<^"[facing]
    return visited[-1], ["".join(row) for row in drawn]


def written(moves):
    return "".join(f"{distance}{turn}" for distance, turn in moves)


MOVES = st.lists(st.tuples(st.integers(0, 50), st.sampled_from(["L", "R", "LL"])), max_size=12)


def test_six_squares_have_216_placements_of_which_64_are_the_11_nets():
    assert (len(placements()), len(nets()), len(non_nets())) == (216, 64, 152)
    assert len({frozenset(orientations(net)) for net in nets()}) == 11


@pytest.mark.parametrize("size", SIZES)
def test_a_lap_of_an_open_cube_comes_home_from_every_pose_and_no_sooner(size):
    for net in nets():
        board = open_board(net, size)
        step = steps(board, folded(board))
        while step:
            lap = [next(iter(step))]
            for _ in range(4 * size):
                lap.append(step.pop(lap[-1]))
            assert lap[-1] == lap[0], board


@pytest.mark.parametrize("size", SIZES)
def test_a_step_over_an_edge_and_back_undoes_itself(size):
    for net in nets():
        board = open_board(net, size)
        past_edge = folded(board)
        there_and_back = [back(past_edge(back(past_edge(pose)))) for pose in edges(board)]
        assert there_and_back == edges(board), board
        assert len(there_and_back) == 14 * size


@pytest.mark.parametrize("size", SIZES)
def test_every_edge_leads_where_it_does_on_a_cube_in_space(size):
    for net in nets():
        board = open_board(net, size)
        rim = edges(board)
        assert list(map(folded(board), rim)) == list(map(in_space(net, size), rim)), board


def test_a_trillion_laps_of_any_net_come_home():
    for net in nets():
        board = open_board(net, 3)
        assert walk(board, f"R{12 * 10**12}", folded) == Pose(0, board[0].index("."), 1), board


@pytest.mark.parametrize("size", [1, 2, 3])
def test_the_other_152_placements_do_not_fold_but_can_be_walked_flat(size):
    moves = [(7, "R"), (11, "L"), (5, "L"), (13, "L"), (3, "R")]
    for shape in non_nets():
        board = open_board(shape, size)
        with pytest.raises(ValueError, match="the six faces do not close up into a cube"):
            folded(board)
        assert walk(board, written(moves)) == plod(board, moves, by_backing_up(board))[0], board


def test_faces_in_separate_pieces_do_not_fold():
    for count in (3, 4, 5):
        for one, other in product(placements(count), placements(6 - count)):
            board = [*open_board(one, 1), "", *open_board(other, 1)]
            with pytest.raises(ValueError, match="do not close up"):
                fold(board)


def test_every_lost_indent_is_refused_and_named_once_a_face_has_two_rows():
    indented = [board for net in nets() if (board := open_board(net, 2))[0].startswith(" ")]
    assert indented
    for top, *rest in indented:
        with pytest.raises(ValueError, match=r"out of line.*indent"):
            fold([top.lstrip(), *rest])


@settings(max_examples=60)
@given(st.integers(0, 63), st.integers(1, 4), st.sets(st.integers(1, 95), max_size=8), MOVES)
def test_a_walk_on_a_walled_cube_is_the_slow_walk_in_space(number, size, walls, moves):
    net = nets()[number]
    rows = [list(row) for row in open_board(net, size)]
    for index, (row, column) in enumerate(tiles(rows)):
        rows[row][column] = "#" if index in walls else "."
    board, path = ["".join(row) for row in rows], written(moves)
    slow = plod(board, moves, in_space(net, size))
    assert (walk(board, path, folded), trail(board, path, folded)) == slow


@settings(max_examples=60)
@given(st.lists(st.text(".# ", max_size=6), min_size=1, max_size=6), MOVES)
def test_a_walk_on_a_flat_board_of_any_shape_is_the_slow_walk(rows, moves):
    board, path = [f"{rows[0]}.", *rows[1:]], written(moves)
    slow = plod(board, moves, by_backing_up(board))
    assert (walk(board, path, flat), trail(board, path, flat)) == slow
