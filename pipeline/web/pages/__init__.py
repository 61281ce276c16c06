"""Each part of the desk has its pages in a module of this folder."""
