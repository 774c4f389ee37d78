"""The commands: all reading of input and all printing."""
