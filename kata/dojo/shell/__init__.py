"""Every effect: processes, git, the disk and the clock. The rest of the dojo has none."""
