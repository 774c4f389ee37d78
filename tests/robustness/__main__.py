"""`make robustness`, or with ONLY="kills" a part: long trials that CI does not run. Linux only."""

import os
import sys
from importlib import import_module

TRIALS = ("fuzz", "kills", "disk", "self_mutation")

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
failed = False
for name in sys.argv[1:] or TRIALS:
    for finding in import_module(f"tests.robustness.{name}").undergo():
        print(finding, flush=True)
        failed |= finding.startswith("FAILED")
sys.exit(failed)
