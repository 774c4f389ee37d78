"""Values as words and colours in a terminal."""
