"""The data that every other part shares. Nothing here solves, reads or stores anything."""
