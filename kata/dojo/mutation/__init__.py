"""A tree in, many trees out, each with one mistake in it and each handed to the runner."""
