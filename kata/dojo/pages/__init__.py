"""HTML: the replay as a static site, and the mutation report."""
