"""What `kata watch` shows: one calm screen, or a line for each verdict when piped."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from rich.console import RenderableType
from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from kata.cli.views import screen as views
from kata.dojo.core.verdict import Run


class Board(NamedTuple):
    run: Run | None = None
    body: Sequence[RenderableType] = ()  # The first failure, or what the last command said.
    scroll: int = 0
    busy: str = ""


class Plain:
    def __init__(self) -> None:
        self.screen = views.Screen()
        self._shown: tuple[Run | None, str] = (None, "")

    def show(self, board: Board, place: str, turn: str, keys: Mapping[str, str]) -> None:
        driver = turn.partition(" · ")[0]
        if board.run and board.run is not self._shown[0]:
            self.screen.show(views.outcome(board.run))
        if driver != self._shown[1]:
            self.screen.show(views.plain(driver))
        self._shown = board.run, driver

    def scrolled(self, board: Board, lines: int) -> Board:
        return board

    def ring(self) -> None:
        self.screen.bell()


class Dashboard(Plain):
    """The terminal's other screen, which goes away again on leaving the `with`."""

    def __init__(self) -> None:
        super().__init__()
        self._drawn_from: object = None
        self._hidden = 0  # Lines of the body that do not fit.

    def __enter__(self) -> Self:
        self.screen.set_alt_screen(True)
        self.screen.show_cursor(False)
        return self

    def __exit__(self, *_: object) -> None:
        self.screen.show_cursor(True)
        self.screen.set_alt_screen(False)

    def scrolled(self, board: Board, lines: int) -> Board:
        return board._replace(scroll=max(0, min(board.scroll + lines, self._hidden)))

    def show(self, board: Board, place: str, turn: str, keys: Mapping[str, str]) -> None:
        if self._drawn_from == (facts := (board, place, turn, keys, self.screen.size)):
            return
        width = min(self.screen.width, views.WIDEST)
        top = [_ends(place, turn, width), Text("─" * width, "dim"), _verdict(board), Text()]
        bottom = _key_rows(keys, width)
        room = max(self.screen.height - len(top) - len(bottom) - 1, 1)
        body = [row for part in board.body if part for row in (*self.screen.lines(part), Text())]
        self._hidden = max(len(body) - 1 - room, 0)
        shown = [*body[board.scroll :], *[Text()] * room][:room]
        more = " more: ↓ ↑ or space " if self._hidden else ""
        self._draw([*top, *shown, Text(f"──{more}".ljust(width, "─"), "dim"), *bottom])
        self._drawn_from = facts

    def _draw(self, rows: list[Text]) -> None:
        with self.screen:  # One write, so nothing flickers.
            for number, row in enumerate(rows[: self.screen.height]):
                self.screen.control(
                    Control.move_to(0, number), Control((ControlType.ERASE_IN_LINE, 2))
                )
                self.screen.print(row, end="", no_wrap=True, overflow="ellipsis")


def _ends(left: str, right: str, width: int) -> Text:
    place, turn = views.plain(left, "dim"), views.plain(right, "bold")
    place.truncate(max(width - turn.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text(" ").join([place, turn])


def _verdict(board: Board) -> Text:
    if board.busy or not board.run:
        return Text(f"{board.busy or 'running'} …", "dim")
    return views.verdict_line(board.run)


def _key_rows(keys: Mapping[str, str], width: int) -> list[Text]:
    rows = [Text()]
    for key, name in keys.items():
        item = Text.assemble((key, "bold"), (f" {name}  ", "dim"))
        if rows[-1].cell_len + item.cell_len - 2 > width:
            rows.append(Text())
        rows[-1].append_text(item)
    for row in rows:
        row.rstrip()
    return rows
