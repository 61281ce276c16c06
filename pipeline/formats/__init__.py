"""Reads and writes the files that people keep puzzles in."""
