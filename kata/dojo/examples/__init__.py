"""The search for counter-examples: tests on which two versions of the code disagree."""
