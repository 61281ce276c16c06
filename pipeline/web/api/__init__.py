"""The routes of the JSON API, a module for each subject. Their docstrings are shown to its users.

`fields.toml` describes their parameters and fields, and has their examples.
"""
