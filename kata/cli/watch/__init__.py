"""`kata watch`: its keys, its model with the update and the view, and the loop that runs them."""
