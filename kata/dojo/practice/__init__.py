"""A situation in, an outcome out. `check` is the place to start reading."""
