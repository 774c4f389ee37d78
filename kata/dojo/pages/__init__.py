"""HTML: the replay as a static site, the mutation report, and a room's pages."""
