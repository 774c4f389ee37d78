"""A practice folder: whose turn it is, what comes next, undo and hand-over."""
