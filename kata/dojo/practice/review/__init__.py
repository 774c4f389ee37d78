"""The partner reads the learner's code: where it is wrong, and where it is impure."""
