"""Pytest plugins that look into a run for the search. `Probe` in `core/runner.py` picks one."""
