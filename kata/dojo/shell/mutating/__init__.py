"""Judging mutants: their runs, and the cache of what is known."""
