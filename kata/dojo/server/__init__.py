"""`kata serve`: the site over HTTP, and a room that keeps what its pairs report."""
