"""`kata watch`: a model, its update and its view, around one loop that owns the terminal."""
