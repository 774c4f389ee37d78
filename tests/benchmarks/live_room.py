"""A full room: 200 simulated pairs move every two seconds for five minutes, and a coach watches.

`python -m tests.benchmarks.live_room PAIRS SECONDS` tries another size.
"""

import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from statistics import median

import psutil

from tests.benchmarks.measure import Figure
from tests.browser import chromium
from tests.commands import eventually
from tests.serving import SimulatedPair, kept, served

PAIRS, SECONDS, PAUSE = 200, 300, 2
KINDS = ("red", "green", "refactor")
PROJECTOR = {"width": 1920, "height": 1080}
# For each pair, when each of its commits was first drawn: in the frame after it came.
NOTE_WHEN_SHOWN = """() => {
  window.shown = {};
  const look = () => {
    for (const { dataset } of document.querySelectorAll("[data-commits]")) {
      const times = (shown[dataset.name] ??= []);
      while (times.length < Number(dataset.commits)) times.push(Date.now() / 1000);
    }
  };
  const options = { subtree: true, childList: true, attributeFilter: ["data-commits"] };
  new MutationObserver(() => requestAnimationFrame(look)).observe(document.body, options);
}"""


def files_of(number):
    """One function changes in a file of a kata's size."""
    path = "tests/poker/test_hands.py" if number % 3 == 0 else "kata/poker/hands.py"
    values = [number if each == number % 30 else 0 for each in range(30)]
    functions = (f"def f{at}(hand):\n    return len(hand) + {n}\n" for at, n in enumerate(values))
    return {path: "\n\n".join(functions)}


def play(pair, address, times):
    """A delay counts from when a move was due, so a slow answer counts against the next too."""
    for number, due in enumerate(times):
        time.sleep(max(due - time.time(), 0))
        if number:
            pair.move(KINDS[(number - 1) % 3], f"move {number}", files_of(number - 1))
        with suppress(OSError):  # It goes with the next.
            pair.send(address)


def figures(count=PAIRS, seconds=SECONDS):
    pairs = [SimulatedPair(f"Pair {number}", kata="poker") for number in range(count)]
    with tempfile.TemporaryDirectory() as data:
        with served(data, kata="poker") as room, chromium() as browser:
            page = browser.new_page(viewport=PROJECTOR)
            page.goto(room.coach)
            page.evaluate(NOTE_WHEN_SHOWN)
            starts = (time.time() + 1 + PAUSE * number / count for number in range(count))
            due = [[start + at for at in range(0, seconds + 1, PAUSE)] for start in starts]
            server, megabytes = psutil.Process(room.process.pid), 0
            with ThreadPoolExecutor(count) as threads:
                playing = [
                    threads.submit(play, pair, room.pairs, times)
                    for pair, times in zip(pairs, due, strict=True)
                ]
                while wait(playing, timeout=0.5).not_done:
                    megabytes = max(megabytes, server.memory_info().rss / 2**20)
            for each in playing:
                each.result()
            made = sum(map(len, due))
            eventually(lambda: page.evaluate("Object.values(shown).flat().length") == made, 20)
            shown, drawn = page.evaluate("shown"), page.locator(".track a").count()
            processor = sum(server.cpu_times()[:2])
        wrong = lost_or_doubled(pairs, data) + abs(made - count - drawn)
    delays = [
        seen - time_due
        for pair, times in zip(pairs, due, strict=True)
        for time_due, seen in zip(times, shown.get(pair.names[0], []), strict=False)
    ]
    size = f"{count} pairs, {made:,} moves in {seconds} s"
    spread = f"median {median(delays):.2f} s, longest {max(delays):.2f} s"
    quick = 100 * sum(delay <= 1 for delay in delays) / made
    yield Figure("live room: moves lost or doubled", wrong, "", at_most=0, detail=size)
    yield Figure("live room: moves shown within a second", quick, "%", at_least=95, detail=spread)
    detail = f"{processor:.0f} processor seconds"
    yield Figure("live room: the server's memory", megabytes, "MB", at_most=300, detail=detail)


def lost_or_doubled(pairs, data):
    balance = Counter((pair.key, move["message"]) for pair in pairs for move in pair.moves)
    with kept(data) as room:
        for pair in pairs:
            moves = room.moves(room.number_of(pair.key))
            balance.subtract((pair.key, move.record.message) for move in moves)
    return sum(map(abs, balance.values()))


if __name__ == "__main__":
    print(*figures(*map(int, sys.argv[1:])), sep="\n")
