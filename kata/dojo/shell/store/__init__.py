"""What is kept in git: a practice's commits, its points and notes, and the katas' tags."""
