"""Each command of `sudoku-press` has a file here, which parses options and calls the library."""
