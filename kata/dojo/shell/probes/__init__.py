"""Pytest plugins that look into a run for `Options.probe`. Each module's is called `Probe`.

Like the worker, they run in the project's Python, and import only pytest and the standard library.
"""
