"""What `kata replay` can show, and the tour of it in a terminal."""
