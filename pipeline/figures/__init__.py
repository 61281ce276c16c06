"""A puzzle is turned into a figure once, and the figure is then rendered in each medium."""
