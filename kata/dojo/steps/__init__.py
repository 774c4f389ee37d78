"""Step files <-> trees <-> git history."""
