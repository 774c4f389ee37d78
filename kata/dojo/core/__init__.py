"""The values that every part shares: trees, projects and verdicts, and the rules of colour."""
