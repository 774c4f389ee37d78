"""What is kept in git: a practice's commits, its undo points and notes, and the katas' tags."""
