"""From a practice folder back to step files."""
