"""The desk's forms: their fields, what was typed into them, and where each mistake belongs."""
