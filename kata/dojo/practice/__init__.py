"""A situation in, an outcome out. Read `check` first, and then `session`."""
