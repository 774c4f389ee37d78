"""The worker's use of pytest's private names. CI runs this on the oldest pytest and the newest."""

import re

from kata.dojo.worker import internals
from tests.commands import ROOT

WORKER = ROOT / "kata/dojo/worker"


def test_this_pytest_has_every_private_name_that_the_worker_uses():
    assert internals.ARE_PRESENT, [name for name, found in internals._FOUND.items() if not found]


def test_only_one_file_names_pytests_private_package():
    files = WORKER.rglob("*.py")
    naming = [file for file in files if re.search(r"\b_pytest\b", file.read_text(encoding="utf-8"))]
    assert naming == [WORKER / "internals.py"]
