"""`make ordeals`, or `make ordeals ONLY="kills"`: long trials that CI does not run. Linux only."""

import os
import sys
from importlib import import_module

ORDEALS = ("fuzz", "kills", "disk", "medicine")

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
failed = False
for name in sys.argv[1:] or ORDEALS:
    for finding in import_module(f"tests.ordeals.{name}").undergo():
        print(finding, flush=True)
        failed |= finding.startswith("FAILED")
sys.exit(failed)
