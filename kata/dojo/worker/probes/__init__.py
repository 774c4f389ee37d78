"""Pytest plugins that look into a run for the search. `options.Probe` names a module's `Probe`."""
