"""The library's front door. The command line and the desk call this folder and nothing behind it.

`pipeline` itself exports the part that is public. This file imports nothing, so that solving a grid
does not wait for the SQL and PDF libraries to load.
"""
