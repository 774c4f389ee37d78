"""The tool: steps, the runner, mutation, practice and pages. It knows no kata by name."""
