"""The values that every part shares: trees, projects and verdicts, and the kinds of move."""
