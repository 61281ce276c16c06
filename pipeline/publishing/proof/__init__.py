"""Reads a finished book back out of its PDF and checks it, with no code from the typesetting."""
