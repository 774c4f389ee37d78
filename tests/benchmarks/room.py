"""The review's page, for eight practices whose files grow with every move."""

from tests.benchmarks.growth import growth
from tests.rooms import write_room


def room(folder, moves):
    return "retro", "--html", folder / "room.html", *write_room(folder, moves)


def figures():
    yield from growth("retro --html, 10x the moves", room, (100, 1000))
