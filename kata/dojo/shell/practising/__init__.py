"""The shell around `kata.dojo.practice`: it reads a situation, and applies an outcome."""
