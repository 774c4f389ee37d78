"""A situation in, an outcome out. `loop` is the place to start reading."""
