"""The web desk offers pages and a JSON API, on the same library calls as the command line."""
