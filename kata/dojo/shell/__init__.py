"""The effects that the pure packages leave to it: processes, git, the disk and the clock."""
