"""Reading and writing the files that people keep puzzles in."""
