"""The `sudoku-press` program: one file a command, each a thin wrapper on a library call."""
