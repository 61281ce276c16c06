"""Reads a finished book back out of its PDF and checks it. It shares no code with the layout."""
