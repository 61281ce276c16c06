"""The bitmaps answer any filter without reading the puzzles. `docs/database.md` describes them.

An index serves one or two conditions, and costs every puzzle that is stored a write at a random
place. Here each property of a puzzle is a few bits, at the puzzle's row number, so that all the
conditions of a filter are combined by arithmetic on long integers.
"""
