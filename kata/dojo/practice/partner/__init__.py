"""The partner: a recorded kata, or a suite whose tests come one at a time."""
