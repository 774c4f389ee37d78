"""The commands: flags in, words out."""
