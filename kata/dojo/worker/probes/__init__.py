"""Pytest plugins that look into a run for `options.Probe`. Each module's is called `Probe`."""
