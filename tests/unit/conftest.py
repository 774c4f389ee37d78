"""A unit test works with plain values. One that starts a process fails."""

import sys

import pytest

STARTS_A_PROCESS = {
    "os.exec",
    "os.fork",
    "os.forkpty",
    "os.posix_spawn",
    "os.spawn",
    "os.system",
    "subprocess.Popen",
}
running = []  # An audit hook cannot be removed, so it asks whether a unit test is running.


def forbid_processes(event, arguments):
    if running and event in STARTS_A_PROCESS:
        pytest.fail(f"A unit test may start no process ({event}). Move it to tests/shell.")


sys.addaudithook(forbid_processes)


@pytest.fixture(autouse=True)
def _no_process(request):
    # These are shared, so another tier may have started their process already.
    if "runner" in request.fixturenames:
        pytest.fail("A unit test may not use the runner. Move it to tests/shell.")
    running.append(request.node)
    yield
    running.clear()
